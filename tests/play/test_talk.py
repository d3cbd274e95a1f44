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
    [("5d6>4", "Write >= or <="), ("  ", "Type a message"), ("a" * 2001, "2000 is the most")],
)
def test_a_mistake_gets_a_hint(cast, text, hint):
    assert hint in cast.ana.is_refused("say", text=text)


def test_a_whisper_reaches_its_recipient_and_the_rm(cast):
    cast.rm.does("say", text="A glint in the reeds", to=cast.ana.member.key)
    assert "A glint" in cast.ana.read("table")
    assert "A glint" not in cast.ben.read("table")


@pytest.mark.parametrize(
    ("text", "readers"),
    [
        ("/w rm I take the gem", "Rae Ana"),
        ("/W GM: I take the gem", "Rae Ana"),
        ("／w gm I take the gem", "Rae Ana"),  # noqa: RUF001
        ("/gm I take the gem", "Rae Ana"),
        ("/whisper @bén I take the gem", "Rae Ana Ben"),
        ('/w "Ilva" I take the gem', "Rae Ana Ben"),
        ("/w gm !r d20 the gem", "Rae Ana"),
        ("/gmroll 1d20 the gem", "Rae Ana"),
        ("/grd20 the gem", "Rae Ana"),
        ("/blindroll 1d20 the gem", "Rae"),
        ("!roll 1d20 the gem", "Rae Ana Ben"),
        ("/me takes the gem", "Rae Ana Ben"),
    ],
)
def test_a_command_chooses_who_reads(cast, text, readers):
    cast.ana.does("say", text=text)
    people = (cast.rm, cast.ana, cast.ben)
    assert [p.member.name for p in people if "the gem" in p.read("table")] == readers.split()
    assert (cast.last.audience == "public") == text.startswith(("!roll", "/me"))
    assert any(cast.last.report.rolls) == ("d20" in text)


def test_no_command_makes_a_private_message_public(cast):
    for text in ("/r d20", "/publicroll d20", "/ooc hello", "/me waves"):
        cast.ana.does("say", text=text, to="private")
        assert cast.last.audience == "private"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("/wisper rm I take the gem", "/wisper is not a command"),
        ("/talktomyself", "is not a command"),
        ("!check stealth", "is not a command"),
        ('/as "The guard" Halt', "is not a command"),
        ("/w Bob I take the gem", "Name one person after /w"),
        ("/w [Ben, Rae] hello", "Name one person after /w"),
        ("/w ben", "Type what to say"),
        ("/gmroll", "Start with the dice"),
    ],
)
def test_a_command_that_is_not_understood_sends_nothing(cast, text, hint):
    assert hint in cast.ana.is_refused("say", text=text)


def test_a_name_that_fits_two_people_is_refused(cast):
    cast.add(cast.ana, "Ben", cast.fighter.sheet)
    assert "fits Ana and Ben" in cast.rm.is_refused("say", text="/w ben It is a trap")


def test_a_whisper_to_someone_who_has_gone_is_refused(cast):
    cast.rm.does("member-remove", cast.ben.member)
    assert "Choose who sees it" in cast.ana.is_refused("say", text="Psst", to=cast.ben.member.key)
    unticked = cast.ana.client.post(cast.ana.url("say"), {"text": "Psst"})
    assert (unticked.status_code, "Choose who sees it" in unticked.text) == (422, True)


@pytest.mark.parametrize(
    ("data", "says"),
    [
        ({"text": "D4 is the room"}, "Says it to everyone."),
        ({"text": "/say 2d6"}, "Says it to everyone."),
        ({"text": "/w ben 2 of them"}, "Whispers it to Ben."),
        ({"text": "/gmroll 4d6d1"}, "Rolls 4d6dl1 (drop the lowest 1), for the RM alone."),
        (
            {"text": "3d6!!", "faces": "6 2 1 4"},
            "Rolls 3d6!! (explode on 6), for everyone. Read as d6: 6 then 2 · d6: 1 · d6: 4.",
        ),
        ({"text": "2d6", "faces": "1 2 3"}, "You typed 3 faces, but this roll uses 2."),
    ],
)
def test_the_box_says_what_a_message_would_be(cast, data, says):
    length = cast.campaign.length
    assert cast.rm.post("say-preview", **data).json()["says"] == says
    assert cast.campaign.length == length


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


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ('/as "Goblin shaman" /w Brann boo', "only at the very start"),
        ("/me /W Ana nods", "only at the very start"),
        ("/r d20 # sneak /gmroll", "only at the very start"),
        ("The door opens.\n /w Ana it is trapped", "only at the very start"),
        ("The door opens. %% It is trapped. %%", "cannot hide a comment"),
        ("/w Brann, Ilva both of you", "for one person"),
        ("/w Ana and Ben listen", "for one person"),
        ("/w Ana Ben listen", "for one person"),
        ("/w @Ana + @Ilva listen", "for one person"),
        ('/w "Ana" "Ben" listen', "for one person"),
        ("w/ Ana listen", "Did you mean /w?"),
        ("W/ana listen", "Did you mean /w?"),
        ("w/ Anna listen", "Did you mean /w?"),
        ("w Brann listen", "Did you mean /w?"),
        ("?w gm listen", "Did you mean /w?"),
        ("The door opens.\nwhisper Ana it is trapped", "Did you mean /whisper?"),
        ("gm/ listen", "Did you mean /gm?"),
        ("gmroll d20", "Did you mean /gmroll?"),
    ],
)
def test_what_may_be_meant_for_fewer_or_more_is_refused(cast, text, hint):
    assert hint in cast.rm.is_refused("say", text=text)


@pytest.mark.parametrize(
    "text",
    ["I hit it /w my axe", "/say /w Ana is how", "/say w/ Ana", "w/o a sound", "Tell Ana no"],
)
def test_talk_of_whispers_is_talk(cast, text):
    cast.rm.does("say", text=text)
    assert text.removeprefix("/say ") in cast.ben.read("table")


@pytest.mark.parametrize("text", ["/w gm Ben hides", "/w Ben Ilva hides", '/w "Rae": Ben hides'])
def test_a_whisper_can_open_with_the_name_of_whom_it_is_about(cast, text):
    cast.ana.does("say", text=text)
    assert cast.last.audience == "private"


def test_a_whisper_can_have_a_voice_and_open_with_anothers_name(cast):
    cast.rm.does("say", text="/w Brann: /as Ghost Ilva lies")
    assert (cast.last.report.title, cast.last.report.parts[0].text) == (
        "Ghost, to Ana",
        "Ilva lies",
    )
    cast.rm.does("say", text="/w Brann: Ilva lies")
    assert "Ilva lies" not in cast.ben.read("table")


def test_avraes_repeated_roll_is_several_rolls(cast, faces):
    faces(20, 11, 3)
    cast.ana.does("say", text="!rr 3 d20")
    assert cast.last.report.verdict == "20, 11, 3"
