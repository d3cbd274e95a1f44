import pytest

from campaigns.game import GAMES
from campaigns.log.changes import as_json
from rules.talishar.items import Creature
from tests.cast import Cast
from tests.characters.shelves import as_sent


def item(cast, name):
    return cast.campaign.items.get(name=name)


@pytest.mark.parametrize("game", GAMES)
def test_every_list_of_a_new_campaign_is_stocked_and_opens_for_editing(db, game):
    cast = Cast(game)
    for kind in GAMES[game].kinds:
        assert f"New {kind.singular}" in cast.rm.read("item-new", kind.slug)
        first = cast.campaign.items.filter(kind=kind.slug).first()
        if kind.slug != "ability":
            assert first.name in cast.rm.read("catalogue", kind.slug)
            assert first.name in cast.rm.read("item-edit", kind.slug, first)
    assert cast.ana.get("catalogue", kind.slug).status_code == 403


def test_an_edit_reaches_sheets_only_when_asked(cast):
    sword = item(cast, "Short sword")
    cast.rm.does("item-edit", "weapon", sword, **{"results-0-amount": 4})
    assert cast.sheet(cast.fighter).weapons["short sword"].terms == "3 damage a success"
    cast.rm.does("item-edit", "weapon", sword, **{"results-0-amount": 5, "copies": "on"})
    assert cast.sheet(cast.fighter).weapons["short sword"].terms == "5 damage a success"


def test_a_thing_is_given_to_everyone_at_once(cast):
    cast.rm.does("give", item=item(cast, "Rope").key, to=[cast.fighter.key, cast.mage.key])
    assert all("rope" in cast.sheet(c).gear for c in (cast.fighter, cast.mage))
    assert "Brann and Ilva each receive Rope" in cast.ana.read("table")


def test_what_is_most_often_given_is_offered_first(cast):
    groups = [group for group, _ in cast.rm.get("give").context["form"].fields["item"].choices]
    assert groups[:3] == ["Gear", "Weapons", "Armour"]


def test_the_only_character_is_chosen_already(cast):
    assert not cast.rm.get("give").context["form"]["to"].value()
    cast.rm.does("sheet-retire", cast.mage)
    assert cast.rm.get("give").context["form"]["to"].value() == [cast.fighter.key]


def test_several_things_are_given_at_once_in_any_number(cast):
    rope, dagger = item(cast, "Rope").key, item(cast, "Dagger").key
    cast.rm.does(
        "give", item=[rope, dagger], to=cast.fighter.key, **{f"item:{rope}": 3, f"item:{dagger}": 2}
    )
    assert [w.name for w in cast.sheet(cast.fighter).weapons.values()].count("Dagger") == 2
    assert cast.sheet(cast.fighter).gear["rope"].quantity == 3
    assert "Brann receives Rope × 3" in cast.ana.read("table")


def test_a_secret_item_is_not_offered_to_players(cast):
    cast.rm.does("item-new", "gear", name="The cursed crown", quantity=1, secret="on")
    assert "crown" not in cast.ana.read("sheet-add", cast.fighter, "gear")


def test_a_creature_that_names_an_unknown_power_is_refused_at_once(cast):
    hag = as_sent(as_json(Creature(name="Hag"))) | {"powers": ["fire dart", "evil eye"]}
    assert "no longer among" in cast.rm.is_refused("item-new", "creature", **hag)


def test_a_creature_is_made_to_a_power_level(cast):
    response = cast.rm.post("talishar-creature", name="Wight", power=6, attributes=13)
    form = cast.rm.client.get(response.url).context["form"]
    assert [form[name].value() for name in ("name", "melee", "physical")] == ["Wight", "6", "13"]


def test_a_secret_thing_is_given_in_private(cast):
    cast.campaign.items.filter(name="Rope").update(secret=True)
    cast.rm.does("give", item=item(cast, "Rope").key, to=[cast.fighter.key])
    assert "Brann receives Rope" in cast.ana.read("table")
    assert "receives" not in cast.ben.read("table")
