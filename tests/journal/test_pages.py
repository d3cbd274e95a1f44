import pytest

from campaigns.game import GAMES
from tests.cast import Cast, text_of
from tests.journal.desk import Editor, write

MARKER = "Xyzzy"


@pytest.mark.parametrize("game", GAMES)
def test_a_player_writes_a_page_and_another_finds_it(db, game):
    cast = Cast(game)
    page = write(cast.ana, "The Öde", "A **dry** plain.")
    assert "<strong>dry</strong>" in cast.ben.read("page", page)
    assert "The Öde" in cast.ben.read("journal", q="PLAIN öde")
    assert "The Öde" not in cast.ben.read("journal", q="plain wet")
    assert "The Öde" not in cast.ben.read("journal", kind="quest")


def test_links_lead_to_pages_and_characters_and_back(cast):
    town = write(cast.rm, "Harrow Gate")
    diary = write(cast.ana, "Diary", "[[harrow  GATE]], [[Harrow Gate|the town]] and [[Ilva]]")
    text = cast.ana.read("page", diary)
    assert text.count(f'href="{town.get_absolute_url()}"') == 2
    assert ">the town</a>" in text
    assert cast.ana.url("profile", cast.mage) in text
    assert "Diary" in cast.ben.read("page", town)
    profile = cast.ana.read("profile", cast.mage)
    assert "Diary" in profile
    assert "Open the sheet" not in profile


def test_a_page_begun_from_an_unwritten_link_can_take_another_title(cast):
    assert 'value="Ford"' in cast.rm.read("page-new", title="Ford")
    assert write(cast.rm, "The ford", **{"initial-title": "Ford"}).title == "The ford"


@pytest.mark.parametrize(
    "text",
    [
        "<script>alert(1)</script>",
        "[x](javascript:alert(1))",
        '[[a" onclick="alert(1)|<script>alert(1)</script>]]',
        "![x](https://example.com/a.png)",
        "| a |\n|--:|\n| b |",
    ],
)
def test_text_can_run_and_load_nothing(cast, text):
    html = cast.rm.post("page-preview", text=text).content.decode()
    assert html.startswith(("<p>", "<table>"))
    for danger in ("<script", 'href="javascript', ' onclick="', "<img", "style="):
        assert danger not in html


def test_a_refused_page_keeps_what_was_typed(cast):
    assert "Kept" in cast.ana.is_refused("page-new", title="a|b", body="Kept")
    assert "over 150,000 characters" in cast.ana.is_refused("page-new", body="x" * 150_001)
    assert "10,000 lines" in cast.ana.is_refused("page-new", body="x\n" * 10_001)
    assert "Null characters" in cast.ana.is_refused("page-new", body="\0")
    assert cast.ana.get("journal", q="\0", kind="x", page="y").status_code == 200


def test_an_archived_campaign_takes_no_pages(cast):
    cast.rm.does("campaign-archive")
    assert "archived" in cast.rm.is_refused(
        "page-new", title="A", kind="note", state="open", audience="public"
    )


class TestSecrets:
    def test_nothing_hidden_reaches_a_player(self, cast):
        hidden = write(cast.rm, f"{MARKER} lair", f"{MARKER} [[Inn]] [[Brann]]", "secret")
        others = write(cast.ben, f"{MARKER} diary", "[[Inn]]", "private")
        npc = cast.add(cast.rm, f"{MARKER} agent", cast.fighter.sheet, npc=True)
        body = f"Ask [[{MARKER} agent|the cook]] about [[{MARKER} lair|the cellar]]."
        inn = write(cast.rm, "Inn", body, secret=f"{MARKER} [[Road]]", shared="on")
        road = write(cast.rm, "Road")
        cast.rm.does("page-show", inn)

        reads = [(name,) for name in ("journal", "page-new", "table", "updates", "history")]
        reads += [(name, inn) for name in ("page", "page-edit", "handout", "handout-glimpse")]
        reads += [("handout", hidden), ("profile", cast.fighter), ("page", road)]
        sent = "".join(cast.ana.read(*read) for read in reads) + cast.ana.read("journal", q="cook")
        assert "Ask the cook about the cellar." in sent
        for secret in (MARKER, others.key, npc.key, hidden.get_absolute_url()):
            assert secret not in sent
        assert "No page has" in cast.ana.read("journal", q=MARKER)
        assert "Mentioned in" not in cast.ana.read("page", road)
        assert "Mentioned in" in cast.rm.read("page", road)
        assert MARKER in cast.rm.read("page", inn)
        assert MARKER not in cast.rm.read("handout", inn)

    def test_hidden_and_missing_answer_alike(self, cast):
        hidden = write(cast.rm, "Lair", audience="secret")
        npc = cast.add(cast.rm, "Agent", cast.fighter.sheet, npc=True)
        for route in ("page", "page-edit", "page-delete"):
            assert cast.ana.get(route, hidden).status_code == 404
        assert cast.ana.post("page-show", hidden).status_code == 404
        assert cast.ana.get("profile", npc).status_code == 404
        assert cast.ana.post("page-preview", text="[[Lair]]").content == b"<p>Lair</p>\n"
        assert write(cast.ana, "Lair") != hidden
        assert Cast("talishar", "2").rm.get("page", hidden).status_code == 404

    def test_a_players_edit_keeps_what_they_cannot_see(self, cast):
        write(cast.rm, "Lair", audience="secret")
        inn = write(cast.rm, "Inn", "[[Lair|A cellar]]", secret="Trap", shared="on")
        editor = Editor(cast.ana, inn)
        assert editor.save(body=editor.text() + " smells.", secret="", audience="private")
        assert (inn.body, inn.secret) == ("[[Lair|A cellar]] smells.", "Trap")
        assert inn.audience == "public"

    def test_the_rms_part_does_not_move_the_date_that_players_see(self, cast):
        page = write(cast.rm, "Inn")
        edited = page.edited
        assert Editor(cast.rm, page).save(secret="Trap")
        assert (page.secret, page.edited) == ("Trap", edited)

    def test_deleting_their_page_leaves_the_rms_part(self, cast):
        noted, plain = write(cast.ana, "Noted", "Mine"), write(cast.ana, "Plain")
        assert Editor(cast.rm, noted).save(secret="Trap")
        for page in (noted, plain):
            cast.ana.does("page-delete", page)
            assert cast.ana.get("page", page).status_code == 404
        assert "Trap" in cast.rm.read("page", noted)
        assert cast.rm.get("page", plain).status_code == 404
        assert "Trap" not in cast.ana.read("journal-deleted")

    def test_only_owners_edit_a_closed_page_or_delete_or_show_one(self, cast):
        closed, shared = write(cast.ana, "Closed"), write(cast.ana, "Shared", shared="on")
        assert cast.ben.post("page-edit", closed, title="Mine").status_code == 403
        assert cast.ben.post("page-delete", shared).status_code == 403
        assert cast.ben.post("page-show", shared).status_code == 403
        assert cast.ben.get("handouts").status_code == 403


class TestHandouts:
    def test_showing_a_hidden_page_opens_it_to_everyone(self, cast):
        page = write(cast.rm, "Letter", "Come at once.", "secret")
        assert "Hidden until you show it" in cast.rm.read("handouts")
        cast.rm.does("page-show", page)
        assert cast.ben.url("handout", page) in cast.ben.read("table")
        assert "Come at once." in cast.ben.read("handout", page)

    def test_a_page_for_chosen_players_is_shown_to_them_alone(self, cast):
        page = write(cast.rm, MARKER, audience="private", readers=[cast.ana.member.key])
        cast.rm.does("page-show", page)
        assert MARKER in cast.ana.read("table")
        assert MARKER not in cast.ben.read("table") + cast.ben.read("handout", page)

    def test_a_players_private_page_is_marked_and_showing_it_asks_first(self, cast):
        page = write(cast.ana, "Diary", MARKER, "private")
        assert "Private to Ana" in cast.rm.read("handouts")
        assert "lets every player read it" in text_of(cast.rm.post("page-show", page))
        assert cast.ben.get("page", page).status_code == 404
        cast.rm.does("page-show", page, confirmed="yes")
        assert MARKER in cast.ben.read("page", page)

    def test_a_folder_is_revealed_but_for_what_is_private(self, cast):
        hidden = [
            write(cast.rm, "A", "", "secret", folder=f) for f in ("Town", "Town/Inn", "Towns")
        ]
        diary = write(cast.ana, "Diary", "", "private", folder="Town")
        assert "Reveal 2 pages to everyone" in cast.rm.read("folder-reveal", folder="Town")
        cast.rm.does("folder-reveal", query="folder=Town")
        statuses = [cast.ben.get("page", page).status_code for page in (*hidden, diary)]
        assert statuses == [200, 200, 404, 404]

    def test_one_shown_by_mistake_is_taken_back(self, cast):
        page = write(cast.rm, MARKER, MARKER, "secret")
        cast.rm.does("page-show", page)
        cast.rm.does("withdraw", cast.last)
        assert Editor(cast.rm, page).save(audience="secret")
        sent = cast.ana.read("table") + cast.ana.read("history")
        assert page.key not in sent
        assert MARKER not in sent + cast.ana.read("handout", page)
        assert "withdrawn" not in cast.ana.read("history", q=MARKER)
