"""The navigation, and long lists."""

import re

import pytest


def links(person, page, label):
    menu = re.search(rf'aria-label="{label}">(.*?)</nav>', person.read(page))[1]
    return [
        text + "*" * bool(here)
        for here, text in re.findall(r'"( aria-current="\w+")?>(\w[^<]*)</a>', menu)
    ]


def test_a_player_is_offered_only_what_players_need(cast):
    assert links(cast.ana, "scenes", "Site") == [
        "Table",
        "Characters",
        "Journal*",
        "Nights",
        "Campaign",
    ]
    assert links(cast.ana, "scenes", "In this section") == ["Pages", "Scenes*"]
    assert "Prepare*" in links(cast.rm, "scenes", "Site")
    assert links(cast.rm, "luck", "In this section") == ["Nights", "Calendar", "History", "Luck*"]


def listed(person, *route, **query):
    return person.get(*route, **query).context["listing"].rows


def test_the_catalogue_filters_on_any_column_and_sorts_numbers_as_numbers(cast):
    found = listed(cast.rm, "catalogue", "weapon", q="SWÖRDS  short")
    assert [row.item.name for row in found] == ["Short sword"]
    rows = listed(cast.rm, "catalogue", "weapon", sort="damage")
    damage = [row.record.damage[0].amount for row in rows]
    assert damage == sorted(damage) != sorted(damage, reverse=True)
    assert "Nothing here matches “zzz”" in cast.rm.read("catalogue", "weapon", q="zzz")


@pytest.mark.parametrize(
    ("query", "names"),
    [({}, ["bog 9", "Bog 10", "Crypt"]), ({"sort": "newest", "q": "BOG"}, ["bog 9", "Bog 10"])],
)
def test_fights_sort_as_a_person_would(cast, query, names):
    for name in ("Crypt", "Bog 10", "bog 9"):
        cast.rm.does("fight-new", name=name)
    assert [fight.name for fight in listed(cast.rm, "fights", **query)] == names
