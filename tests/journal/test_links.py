"""A link holds its target's key."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from nights.models import Night
from tests.archive.files import exported, imported
from tests.journal.desk import Editor, links_in, write

MARKER = "Xyzzy"


def urls(person, page, route="page"):
    return [url for _, url in links_in(person, page, route)]


@pytest.mark.parametrize("written_first", [False, True])
def test_a_rename_breaks_no_link_and_a_new_page_of_the_old_name_steals_none(cast, written_first):
    town = None if written_first else write(cast.rm, "Town")
    diary = write(cast.ana, "Diary", "To [[town]], [[Town|home]] or [there](Town.md).")
    town = town or write(cast.rm, "Town")
    assert Editor(cast.rm, town).save(title="Harrowgate")
    usurper = write(cast.ben, "Town")

    url = town.get_absolute_url()
    assert links_in(cast.ana, diary) == [("town", url), ("home", url), ("there", url)]
    assert "Diary" in cast.ben.read("page", town)
    assert "Diary" not in cast.ben.read("page", usurper)
    editor = Editor(cast.ana, diary)
    assert editor.text() == "To [[Harrowgate|town]], [[Harrowgate|home]] or [there](Harrowgate)."
    assert editor.save(body=editor.text() + " Not [[Town]].")
    assert urls(cast.ana, diary) == [url, url, url, usurper.get_absolute_url()]


def test_an_editor_that_was_open_through_a_rename_keeps_the_link(cast):
    town, diary = write(cast.rm, "Town"), write(cast.ana, "Diary", "To [[Town]].")
    editor = Editor(cast.ana, diary)
    assert Editor(cast.rm, town).save(title="Harrowgate")
    write(cast.rm, "Town")
    assert editor.save(body="Off to [[Town]].")
    assert urls(cast.ana, diary) == [town.get_absolute_url()]


def test_two_pages_can_swap_their_titles(cast):
    one, two = write(cast.rm, "One"), write(cast.rm, "Two")
    diary = write(cast.rm, "Diary", "[[One]] [[Two]]")
    assert Editor(cast.rm, one).save(title="Two")
    assert Editor(cast.rm, two).save(title="One")
    editor = Editor(cast.rm, diary)
    assert editor.save(body=editor.text() + ".")
    assert urls(cast.rm, diary) == [one.get_absolute_url(), two.get_absolute_url()]


def test_links_follow_a_characters_rename_and_its_undo(cast):
    diary = write(cast.ana, "Diary", "[[Brann]], soon to be [[Brannoch]]")
    profile = cast.ana.url("profile", cast.fighter)
    cast.ana.does("sheet-name", cast.fighter, name="Brannoch")
    renamed = cast.last
    write(cast.ben, "Brann")
    assert urls(cast.ana, diary) == [profile, profile]
    cast.rm.does("undo", renamed)
    assert urls(cast.ana, diary) == [profile, profile]
    assert "Diary" in cast.ben.read("profile", cast.fighter)


def test_links_to_an_npc_hold_in_every_part_and_tell_no_player_its_new_name(cast):
    ahead = write(cast.rm, "Ahead", "[[Élodie]]")
    npc = cast.add(cast.rm, "Élodie", cast.fighter.sheet, npc=True)
    row = "|A|B|\n|-|-|\n|[[elodie]]|[[character:Élodie\\|her]]|"
    inn = write(cast.rm, "Inn", row, secret="[[ÉLODIE]]", shared="on")
    cast.rm.does("sheet-name", npc, name=MARKER)
    cast.add(cast.rm, "Élodie", cast.fighter.sheet, npc=True)
    for person in (cast.rm, cast.ana):
        editor = Editor(person, inn)
        assert editor.save(body=f"More.\n\n{editor.text()}")
    assert urls(cast.rm, inn) + urls(cast.rm, ahead) == [cast.rm.url("profile", npc)] * 4
    routes = ("page", "page-edit", "page-revisions")
    assert MARKER not in "".join(cast.ana.read(route, inn) for route in routes)


def test_a_recaps_links_hold(cast):
    town = write(cast.ana, "Town")
    cast.rm.does("night-begin")
    cast.rm.does("night-end", night := Night.objects.get(), recap="We left [[Town]].")
    assert Editor(cast.ana, town).save(title="Harrowgate")
    write(cast.ben, "Town")
    editor = Editor(cast.rm, night, "night-edit")
    assert urls(cast.ben, night, "night") == [town.get_absolute_url()]
    assert editor.save(recap=editor.text("recap") + " It rained.")
    assert urls(cast.ben, night, "night") == [town.get_absolute_url()]


def test_links_hold_through_an_archive(cast):
    town, diary = write(cast.rm, "Town"), write(cast.rm, "Diary", "[[Town]]")
    assert Editor(cast.rm, town).save(title="Harrowgate")
    write(cast.rm, "Town")
    rm = imported(cast.rm, exported(cast.rm))
    assert urls(rm, diary) == [rm.url("page", town)]
    assert "Renamed from <del>Town</del>" in rm.read("page-revisions", town)
    assert "Harrowgate" in rm.read("journal", q="harrowgate")


@pytest.mark.parametrize(
    ("title", "typed", "heading"),
    [
        ("Widow’s Walk", "[[widow's  WALK]]", ""),
        ("Élodie", "[[elodie]]", ""),
        ("Room #3", "[[Room #3]]", ""),
        ("Room #3", "[[Room #3#The Traps]]", "#at-the-traps"),
        ("Either/Or", "[[Either/Or]]", ""),
        ("Act 1: Rain", "[[Act 1: Rain]]", ""),
        ("Inn", "[[Town/Inn|x]]", ""),
        ("Inn", "[[/World/Town/Inn.md#Rooms#Attic]]", "#at-attic"),
        ("Inn", "[[Inn#^a1b2]]", "#at-a1b2"),
        ("Old inn", "[x](../World/Town/Old%20inn.md#Back%20room)", "#at-back-room"),
        ("Old inn (shut)", "[x](<Old inn (shut).md>)", ""),
    ],
)
def test_a_page_is_found_however_its_link_is_spelled(cast, title, typed, heading):
    page = write(cast.rm, title, folder="World/Town")
    diary = write(cast.ana, "Diary", typed, folder="Notes")
    assert urls(cast.ana, diary) == [page.get_absolute_url() + heading]
    assert Editor(cast.rm, page).save(title="Other", folder="Elsewhere")
    assert urls(cast.ana, diary) == [page.get_absolute_url() + heading]
    editor = Editor(cast.ana, diary)
    assert editor.save(body=editor.text() + ".")
    assert urls(cast.ana, diary) == [page.get_absolute_url() + heading]


def test_of_two_pages_with_one_name_the_nearer_is_meant(cast):
    north, south = (write(cast.rm, "Inn", folder=folder) for folder in ("North", "South"))
    diary = write(cast.rm, "Diary", "[[Inn]] [[North/Inn]]", folder="South")
    assert urls(cast.rm, diary) == [south.get_absolute_url(), north.get_absolute_url()]


def test_what_is_written_in_code_is_no_link(cast):
    town = write(cast.rm, "Town")
    text = "`[[Town]]`\n\n```\n[[Town]] %%shown%%\n```\n\n    [[Town]]\n\n\\[[Town]]"
    diary = write(cast.rm, "Diary", text)
    assert Editor(cast.rm, town).save(title="Harrowgate")
    assert Editor(cast.rm, diary).text() == text
    assert cast.ana.read("page", diary).count("[[Town]]") == 4
    assert "Diary" not in cast.rm.read("page", town)


@pytest.mark.parametrize(
    "link", ["[[Lair]]", "[[Lair|Lair]]", "[[Lair\\|Lair]]", "[Lair](Lair.md)"]
)
def test_a_hidden_pages_link_leaves_its_row_whole_and_its_title_hidden(cast, link):
    lair = write(cast.rm, "Lair", audience="secret")
    inn = write(cast.rm, "Inn", f"| A | B |\n| - | - |\n| {link} | Far |", shared="on")
    assert Editor(cast.rm, lair).save(title=MARKER)
    for person in (cast.rm, cast.ana):
        editor = Editor(person, inn)
        assert editor.save(body=f"More.\n\n{editor.text()}")
        assert "<td>Lair</td> <td>Far</td>" in cast.ana.read("page", inn)
    outer = write(cast.rm, "Town", "![[Inn]]")
    whole = [cast.ana.read(route, p) for route in ("page-beside", "handout") for p in (inn, outer)]
    assert all("<td>Lair</td> <td>Far</td>" in each for each in whole)
    reads = [cast.ana.read(route, inn) for route in ("page", "page-edit", "page-revisions")]
    reads += [cast.ana.read(route, q="lair") for route in ("journal", "search", "page-links")]
    assert MARKER not in "".join([*whole, *reads])
    assert "Nothing has" in cast.ana.read("search", q=MARKER)
    assert urls(cast.rm, inn) == [lair.get_absolute_url()]


@pytest.mark.parametrize("shape", ["[[{}]]", "`[[{}|x]]`", "    [[{}|x]]", "![[{}]]", "[]({})"])
def test_no_edit_of_a_masked_link_shows_its_target(cast, shape):
    write(cast.rm, MARKER, audience="secret")
    editor = Editor(cast.ana, inn := write(cast.rm, "Inn", f"[[{MARKER}|A cellar]]", shared="on"))
    mask = editor.text()[2:].partition("|")[0]
    assert editor.save(body="Look:\n\n" + shape.format(mask))
    assert MARKER not in cast.ana.read("page", inn) + cast.ana.read("page-edit", inn)


def test_a_players_link_to_a_hidden_page_works_once_it_is_revealed(cast):
    lair, diary = write(cast.rm, "Lair", audience="secret"), write(cast.ana, "Diary", "[[Lair]]")
    assert urls(cast.ana, diary) == []
    assert Editor(cast.rm, lair).save(title="Crypt", audience="public")
    assert urls(cast.ana, diary) == [lair.get_absolute_url()]


def test_a_deleted_pages_links_come_back_with_it_or_pass_to_its_successor(cast):
    town, diary = write(cast.rm, "Town"), write(cast.ana, "Diary", "[[Town]]")
    cast.rm.does("page-delete", town)
    assert urls(cast.ana, diary) == []
    successor = write(cast.rm, "Town")
    assert urls(cast.ana, diary) == [successor.get_absolute_url()]
    assert "Diary" in cast.ana.read("page", successor)
    cast.rm.does("page-undelete", town)
    assert urls(cast.ana, diary) == [town.get_absolute_url()]


def test_reading_and_renaming_ask_no_more_as_links_multiply(cast):
    hub = write(cast.rm, "Hub 0")

    def queries(count):
        for number in range(count):
            write(cast.rm, f"Spoke {count} {number}", f"[[{hub.title}]]")
        body = " ".join(f"[[Spoke {count} {number}]] [[No {number}]]" for number in range(count))
        assert Editor(cast.rm, hub).save(body=body)
        with CaptureQueriesContext(connection) as asked:
            cast.ana.read("page", hub)
            cast.rm.read("page-beside", hub)
            cast.ana.read("search", q="spoke")
            assert Editor(cast.rm, hub).save(title=f"Hub {count}")
        return len(asked)

    assert queries(2) == queries(12)


def test_two_brackets_offer_what_the_writer_can_see_spelled_to_reach_it(cast):
    for folder in ("North", "South"):
        write(cast.rm, "Ilva’s inn", folder=folder)
    write(cast.rm, f"Ilva {MARKER}", audience="secret")
    offered = cast.ana.read("page-links", q="ILVA")
    for spelling in ("Ilva", "Ilva’s inn", "South/Ilva’s inn"):
        assert f'data-spelling="{spelling}"' in offered
    assert MARKER not in offered
