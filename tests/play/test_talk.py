import pytest


def test_chat_is_text_and_not_markup(cast):
    cast.ana.does("say", text="<script>alert(1)</script>")
    page = cast.ben.get("table").content.decode()
    assert "&lt;script&gt;alert(1)" in page
    assert "<script>alert" not in page


def test_dice_typed_in_the_chat_are_rolled(cast, faces):
    faces(6, 3, 4, 1)
    cast.ana.does("say", text="/R 3d6!!>=8 for luck")
    assert (cast.last.report.title, cast.last.report.verdict) == (
        "Ana rolls 3d6!!>=8: for luck",
        "1 success",
    )


@pytest.mark.parametrize(
    ("text", "hint"),
    [("5d6>4", "Write >= or <="), ("  ", "Type a message"), ("a" * 2001, "at most 2000")],
)
def test_a_mistake_gets_a_hint(cast, text, hint):
    assert hint in cast.ana.is_refused("say", text=text)


def test_a_whisper_reaches_its_recipient_and_the_rm(cast):
    cast.rm.does("say", text="A glint in the reeds", to=cast.ana.member.key)
    assert "A glint" in cast.ana.read("table")
    assert "A glint" not in cast.ben.read("table")


def test_only_the_rm_speaks_as_an_npc(cast):
    cast.rm.does("say", text="Halt", speaker="The guard")
    assert cast.last.report.title == "The guard"
    cast.ana.does("say", text="Halt", speaker="The guard")
    assert cast.last.report.title == "Ana"


def test_a_withdrawn_message_leaves_every_screen(cast):
    cast.rm.does("say", text="The innkeeper did it")
    message = cast.last
    assert cast.ana.post("withdraw", message).status_code == 403
    cast.rm.does("withdraw", message)
    assert "innkeeper" not in cast.ana.read("table")
    [revised] = cast.ana.get("updates", after=message.key).json()["cards"]
    assert revised["revised"]
    assert "A message was withdrawn" in revised["html"]


def test_older_history_comes_a_page_at_a_time(cast):
    for n in range(40):
        cast.ana.does("say", text=f"line {n}.")
    first = cast.ben.get("older").json()
    second = cast.ben.get("older", before=first["before"]).json()
    said = "".join(second["cards"] + first["cards"])
    assert [said.count(f"line {n}.") for n in range(40)] == [1] * 40
    assert said.index("line 9.") < said.index("line 10.")
    assert second["before"] == ""


def test_the_rm_can_look_as_a_player_and_a_player_cannot(cast):
    cast.rm.does("say", text="Only for me", to="secret")
    as_ana = {"as": cast.ana.member.key}
    assert "Only for me" in cast.rm.read("table")
    assert "Only for me" not in cast.rm.read("table", **as_ana)
    assert "Only for me" not in cast.rm.read("updates", **as_ana)
    assert cast.ben.get("table", **as_ana).status_code == 403
    assert cast.ben.get("updates", **as_ana).status_code == 404
