"""Running the night from a page: what can be tapped in it, and what that does."""

import json
import re

import pytest

from rules.report import Line
from tests.archive.files import exported, imported
from tests.journal.desk import Editor, Taps, links_in, write

MARKER = "Xyzzy"
NOISES = "## Noises\n\n|d6|What|\n|-|-|\n| 1–3 | Drips |\n| 4, 5 | 1d4 rats |\n| 6+ | [[Loot]] |"


def lines(entry):
    return [part.text for part in entry.report.parts if isinstance(part, Line)]


def test_dice_are_found_in_prose_and_nothing_else_is(cast):
    text = (
        "2d6*10 and 3d6 × 1,000 coins, d20+2, 4d6kh3, (1d4-1), d%, `dice: 2d8|form`. 1d6 - 2 left. "
        "Room D4, 3d, d1, d20s, x2d6, v1.2d4, `say 1d6`, [1d6](https://example.com/d6)\n```\n1d6\n```"
    )
    assert Taps(cast.ana, write(cast.rm, "Hoard", text), "page").words("dice") == [
        *("2d6*10", "3d6 × 1,000", "d20+2", "4d6kh3", "1d4-1", "d%", "2d8", "1d6 - 2")
    ]


def test_a_tap_rolls_in_secret_for_the_rm_and_openly_for_a_player(cast, faces):
    page = write(cast.rm, "Hoard", "2d6 × 1,000")
    for person, more, audience in (
        (cast.rm, {}, "secret"),
        (cast.rm, {"openly": "on"}, "public"),
        (cast.ana, {}, "public"),
    ):
        faces(2, 3)
        told = Taps(person, page).press("2d6 × 1,000", **more)
        assert (cast.last.report.verdict, cast.last.audience) == ("5000", audience)
        assert "5000" in told["HX-Trigger"]


@pytest.mark.parametrize(
    ("die", "rows", "rolled", "result"),
    [
        ("d6", ["1-2", "3 to 5", "6"], [4], "B"),
        ("**D6** roll", ["1.", "2.", "3."], [3], "C"),
        ("`dice: 1d20`", ["5 or less", "6—19", "20"], [2], "A"),
        ("d%", ["01–50", "51–95", "96–00"], [100], "C"),
        ("2d6+3", ["≤6", "7-11", "12+"], [6, 6], "C"),
        ("d66", ["11-26", "31-46", "51-66"], [3, 1], "B"),
        ("d3", ["", "", ""], [2], "B"),
        ("d6", ["1", "2", "3"], [6], "The table has no row for 6."),
    ],
)
def test_a_table_is_read_as_people_number_it(cast, faces, die, rows, rolled, result):
    body = "".join(f"|{number}|{word}|\n" for number, word in zip(rows, "ABC", strict=True))
    taps = Taps(cast.ana, write(cast.rm, "Road", f"|{die}|Met|\n|-|-|\n{body}^met"))
    faces(*rolled)
    taps.press(*taps.words("die"))
    assert (cast.last.report.title, lines(cast.last)) == ("Ana rolls on Met", [result])


def test_a_folded_table_and_one_of_several_columns(cast, faces):
    folded = "|d4|Name|Job|d4|Name|Job|\n|-|-|-|-|-|-|\n|1|Al|x|3|Cy|Cook|\n|2|Bo|y|4|Di|z|"
    taps = Taps(cast.rm, write(cast.rm, "Folk", f"{folded}\n\n|Sword|1d8|\n|-|-|\n|1|a|"))
    assert taps.words("die") == ["d4"]
    faces(3)
    taps.press("Roll d4 on Name")
    assert lines(cast.last) == ["Name: Cy", "Job: Cook"]


class TestRows:
    @pytest.fixture
    def barrow(self, cast):
        write(cast.rm, "Loot", f"|d2|Find|\n|-|-|\n|1|{MARKER}|\n|2|2d6*10 coins|", "secret")
        return write(cast.rm, "Barrow", NOISES)

    def test_they_roll_dice_and_other_tables_in_secret_until_revealed(self, cast, faces, barrow):
        faces(4, 3)
        Taps(cast.rm, barrow).press("Roll d6 on Noises")
        assert lines(cast.last) == ["3 (1d4) rats"]
        faces(6, 2, 1, 5)
        Taps(cast.rm, barrow).press("Roll d6 on Noises")
        assert lines(cast.last) == ["Loot", "60 (2d6*10) coins"]
        assert "coins" not in cast.ana.read("history")
        cast.rm.does("reveal", cast.last)
        assert "60 (2d6*10) coins" in cast.ana.read("history")

    def test_a_player_rolls_on_no_hidden_table(self, cast, faces, barrow):
        faces(6)
        Taps(cast.ana, barrow).press("Roll d6 on Noises")
        assert lines(cast.last) == ["Loot"]
        page = write(cast.rm, "Inn", secret=NOISES)
        values = json.loads(Taps(cast.rm, page)["Roll d6 on Noises"]["hx-vals"])
        assert cast.ana.post("page-table", page, **values).status_code == 403
        cast.ana.is_refused("page-table", page, **values | {"part": "body"})

    def test_a_players_roll_on_a_private_page_stays_private(self, cast):
        Taps(cast.ana, write(cast.ana, "Diary", NOISES, "private")).press("Roll d6 on Noises")
        assert "Noises" in cast.ana.read("table")
        assert "Noises" not in cast.ben.read("table")

    def test_a_table_that_leads_to_itself_comes_to_an_end(self, cast):
        page = write(cast.rm, "Loop", "# Again\n|d2|x|\n|-|-|\n|1-2|" + "[[#Again]] 1d6 " * 9 + "|")
        Taps(cast.rm, page).press("Roll d2 on Again")
        assert 5 < len(list(cast.last.report.rolls)) <= 41
        assert "were not rolled" in lines(cast.last)[-1]

    def test_one_roll_reads_only_so_much_of_other_pages(self, cast, monkeypatch):
        monkeypatch.setattr("journal.random_tables.MOST_READ", 3000)
        for name in "AB":
            write(cast.rm, name, f"|d2|x|\n|-|-|\n|1-2|From {name}|")
        page = write(cast.rm, "Road", "|d2|Met|\n|-|-|\n|1-2|[[A]] [[A]] [[B]]|")
        Taps(cast.rm, page).press("Roll d2 on Met")
        *rolled, last = lines(cast.last)
        assert rolled == ["A A B", "From A", "From A"]
        assert "were not rolled" in last

    def test_a_row_tells_no_new_title_of_a_hidden_page_and_no_comment(self, cast):
        lair = write(cast.rm, "Lair", audience="secret")
        page = write(cast.rm, "Road", f"|d2|Met|\n|-|-|\n|1-2|[[Lair|A cave]] %%{MARKER}%%|")
        assert Editor(cast.rm, lair).save(title=MARKER)
        for person in (cast.ana, cast.rm):
            Taps(person, page).press("Roll d2 on Met", openly="on")
            assert lines(cast.last) == ["A cave"]

    def test_an_edit_elsewhere_leaves_it_and_one_to_it_is_noticed(self, cast, barrow):
        taps = Taps(cast.rm, barrow)
        assert Editor(cast.rm, barrow).save(body=f"|d2|a|\n|-|-|\n|1-2|b|\n\n{NOISES}")
        taps.press("Roll d6 on Noises")
        assert cast.last.report.title == "Rae rolls on Noises"
        assert Editor(cast.rm, barrow).save(body=NOISES.replace("Drips", "Wind"))
        assert b"edited meanwhile" in taps.press("Roll d6 on Noises").content


def test_a_passage_is_read_aloud_without_its_page_or_its_comments(cast):
    write(cast.rm, f"{MARKER} door", audience="secret")
    text = f"> [!quote] {MARKER}\n> A **cold** [[{MARKER} door|door]]. %%{MARKER}%%"
    text += "\n>\n> It is ajar."
    inner = write(cast.rm, f"{MARKER} hall", "", "secret", secret=f"{text}\n\n{MARKER}")
    page = write(cast.rm, MARKER, f"![[{inner.title}]]", "secret")
    Taps(cast.rm, page).press("A cold door.")
    assert lines(cast.last) == ["A cold door.", "It is ajar."]
    sent = cast.ana.read("table")
    assert "It is ajar." in sent
    assert [secret for secret in (MARKER, page.key, inner.key) if secret in sent] == []
    cast.rm.does("withdraw", cast.last)
    assert "It is ajar." not in cast.ana.read("table")


def test_checks_are_found_as_adventures_write_them(cast):
    phrases = {
        "Climbing check at 2": {"track": "skill:climbing", "task": "2"},
        "climbing at task level 3": {"track": "skill:climbing", "task": "3"},
        "Perception check (+1)": {"track": "perception", "task": "+1"},
        "roll for Perception": {"track": "perception"},
        "Physical roll −2": {"track": "physical", "task": "-2"},
        "Mental check": {"track": "mental"},
    }
    text = " and ".join(phrases) + " 3 times. Check the door, and roll up the rug."
    page = write(cast.rm, "Cliff", text)
    taps = Taps(cast.rm, page)
    assert {words: taps.query(words) for words in taps.words("deed")} == phrases
    assert "Ask them" in cast.rm.read("call", **taps.query("Climbing check at 2"))
    assert Taps(cast.ana, page).found == []


def test_a_word_for_how_hard_a_check_is_goes_into_the_call(cast):
    taps = Taps(cast.rm, write(cast.rm, "Cliff", "It takes a Hard Climbing check."))
    assert taps.query("Climbing check") == {"track": "skill:climbing", "degree": "hard"}


def test_links_act_and_hold_through_a_rename(cast):
    cast.rm.does("fight-new", name=f"{MARKER} ambush")
    items = {each.name: each for each in cast.campaign.items.all()}
    text = f"[[{MARKER} ambush|They attack]], with a [[Goblin]]. [[dagger]]. [[Climbing]] at 4."
    page = write(cast.rm, "Road", text)
    cast.campaign.items.filter(name="Dagger").update(name="Dirk")
    taps = Taps(cast.rm, page)
    assert taps.query("dagger") == {"item": items["Dagger"].key}
    assert taps.query("Climbing at 4") == {"track": "skill:climbing", "task": "4"}
    assert taps["Goblin"]["href"] == cast.rm.url("item", "creature", items["Goblin"])
    for route in ("page-beside", "page", "handout"):
        assert MARKER not in cast.ana.read(route, page)
    assert "/fights/" not in cast.rm.read("handout", page).partition('class="writing"')[2]
    taps.press("They attack")
    cast.rm.does("fight-end", cast.fight)
    Taps(cast.rm, page).press("They attack")
    assert cast.fight.name == f"{MARKER} ambush"
    offered = cast.rm.read("page-links", q="gob") + cast.rm.read("page-links", q="fight:")
    assert 'data-spelling="Goblin"' in offered
    assert f'data-spelling="{MARKER} ambush"' in offered
    assert "Goblin" not in cast.ana.read("page-links", q="gob")


def test_a_link_shows_a_scene_and_then_opens_it_for_players(cast):
    page = write(cast.rm, "Barrow", "[[scene:Barrow|The map]]")
    cast.rm.does("scene-new", name="Barrow", columns=4, rows=4)
    scene = cast.campaign.scenes.get()
    assert 'data-spelling="scene:Barrow"' in cast.rm.read("page-links", q="bar")
    cast.rm.does("scene-edit", scene, name=MARKER)
    sent = [cast.ana.read("page-beside", page), cast.ana.read("page-links", q="scene:")]
    assert not re.search(f"{MARKER}|{scene.key}", "".join(sent))
    assert "Nothing has" in cast.ana.read("search", q=MARKER)
    rm = imported(cast.rm, exported(cast.rm))
    assert Taps(rm, page)["The map"]["hx-post"] == rm.url("scene-show", scene)
    Taps(cast.rm, page).press("The map")
    assert cast.campaign.scene == scene.key
    assert links_in(cast.ana, page) == [("The map", scene.get_absolute_url())]
    assert scene.get_absolute_url() in cast.ana.read("search", q=MARKER)


def test_links_follow_a_fights_rename_and_its_undo(cast):
    page = write(cast.rm, "Road", "[[Goblin fight]], or [[The ford]]")
    cast.rm.does("fight-new", name="Goblin fight", creature="goblin")
    fight, before = cast.campaign.encounters.get(), cast.ana.get("updates").content

    def state():
        taps = Taps(cast.rm, page)
        started = {taps[words]["hx-post"] for words in ("Goblin fight", "The ford")}
        return cast.campaign.encounters.get().name, started

    assert "required" in cast.rm.is_refused("fight-rename", fight, name=" ")
    cast.rm.does("fight-rename", fight, name="The ford")
    assert state() == ("The ford", {cast.rm.url("fight-start", fight)})
    cast.rm.does("undo", cast.last)
    assert state() == ("Goblin fight", {cast.rm.url("fight-start", fight)})
    assert cast.ana.get("updates").content == before


def test_a_link_written_ahead_of_its_item_holds_through_a_rename(cast):
    page = write(cast.rm, "Hoard", "[[Moon key]]")
    cast.rm.does("item-new", "gear", name="Moon key", quantity=1)
    item = cast.campaign.items.get(name="Moon key")
    cast.rm.does("item-edit", "gear", item, name="Sun key", quantity=1)
    assert Taps(cast.rm, page).query("Moon key") == {"item": item.key}


def test_a_page_of_nothing_but_dice_has_a_bounded_number_of_buttons(cast):
    page = write(cast.rm, "Dice", "d6 " * 3000)
    assert len(Taps(cast.ana, page).found) == 1000


def test_preparation_is_in_the_history_and_in_nobodys_log(cast):
    after = cast.last.key
    goblin = cast.campaign.items.get(name="Goblin")
    cast.rm.does("fight-new", name=f"{MARKER} ambush", creature="goblin", number=2)
    cast.add(cast.rm, f"{MARKER} the spy", cast.fighter.sheet, npc=True)
    cast.rm.does("item-edit", "creature", goblin, verb="remove")
    cast.rm.does("page-pin", write(cast.rm, MARKER, audience="secret"))
    for person in (cast.rm, cast.ana):
        sent = person.get("updates", after=after).json().get("cards", [])
        assert [card for card in sent if not card.get("revised")] == []
        assert person.get("older").json()["cards"][-1].count(f"entry-{after}") == 1
    assert f"{MARKER} ambush” is prepared" in cast.rm.read("history")
