"""With "players edit their own numbers" off, no route lets a player change one."""

import pytest
from msgspec import structs

from campaigns.game import GAMES
from tests.characters.shelves import record_as_sent
from tests.play.games import CASTS


def locked(game):
    cast = CASTS[game]()
    cast.rm.does("settings", name="The Salt Road")
    assert not cast.campaign.players_edit_numbers
    cast.hero = cast.campaign.characters.get(player=cast.ana.member)
    return cast


@pytest.mark.parametrize("game", GAMES)
def test_only_sections_of_words_open_and_plain_gear_stays_theirs(db, game):
    cast = locked(game)
    before = cast.sheet(cast.hero)
    for section in GAMES[game].sections:
        if not section.words:
            for route in ("sheet-edit", "sheet-add"):
                assert cast.ana.post(route, cast.hero, section.field).status_code == 403
    assert cast.sheet(cast.hero) == before
    race = GAMES[game].sections[0]
    link = cast.ana.url("sheet-edit", cast.hero, race.field)
    assert (link in cast.ana.read("sheet", cast.hero)) == bool(race.words)

    cast.ana.does("sheet-edit", cast.hero, "gear", name="A feather", quantity=2)
    [key] = cast.sheet(cast.hero).gear.keys() - before.gear.keys()
    cast.ana.does("sheet-edit", cast.hero, "gear", query=f"item={key}", verb="remove")
    assert cast.sheet(cast.hero) == before


def test_priced_and_cursed_things_are_the_gms(db):
    cast = locked("terrisi")
    ana, hero = cast.ana, cast.hero
    cast.rm.does("sheet-add", hero, "gear", item="black mirror")
    before, mirror = cast.sheet(hero), "item=black mirror"
    cleansed = record_as_sent(before.gear["black mirror"]) | {"curse": ""}

    ana.is_refused("sheet-add", hero, "gear", item="torch")
    ana.is_refused("sheet-edit", hero, "gear", name="Crown", quantity=1, price=900)
    assert "the GM edits those" in ana.is_refused(
        "sheet-edit", hero, "gear", query=mirror, **cleansed
    )
    ana.is_refused("sheet-edit", hero, "gear", query=mirror, verb="remove")
    ana.is_refused("sheet-edit", hero, "gear", query=mirror, name="Black mirror", quantity=0)
    assert cast.sheet(hero) == before


def test_an_occupation_is_theirs_and_a_class_is_not(db):
    cast = locked("terrisi")
    identity = cast.sheet(cast.hero).identity

    assert "Race and class</label>" not in cast.ana.read("sheet-edit", cast.hero, "identity")
    cast.ana.is_refused("sheet-edit", cast.hero, "identity", character_class="")
    cast.ana.does("sheet-edit", cast.hero, "identity", occupation="Tinker")
    assert cast.sheet(cast.hero).identity == structs.replace(identity, occupation="Tinker")


def test_a_pencil_is_offered_only_for_what_may_be_edited(db):
    cast = locked("terrisi")
    cast.rm.does("sheet-add", cast.hero, "gear", item="black mirror")
    cast.ana.does("sheet-edit", cast.hero, "gear", name="A pebble", quantity=1)
    sheet = cast.ana.read("sheet", cast.hero)
    assert "Edit A pebble" in sheet
    assert "Edit Black mirror" not in sheet
    assert "Edit Black mirror" in cast.rm.read("sheet", cast.hero)
