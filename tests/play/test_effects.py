"""Effects at the table: their entries, their secrets, and undoing them."""

import re

import pytest

from campaigns.game import GAMES
from characters.models import Item
from rules.clock import MONTH
from tests.play.games import CASTS


def physical(cast, character):
    return cast.sheet(character).attributes["physical"].current


def chips(person):
    order = person.read("table").partition('id="order"')[2].partition('aria-label="Log"')[0]
    found = re.findall(r'<span class="effect[ "][^>]*>(.*?)(?:</small>)?</span>(?= <)', order)
    return [" ".join(re.sub("<[^>]*>", " ", chip).split()) for chip in found]


def give(cast, name, character):
    cast.rm.does("give", item=cast.campaign.items.get(name=name).key, to=character.key)


def pass_turns(cast, number):
    for _ in range(number):
        fight = cast.fight.fight
        cast.rm.does("end-turn", fight.current(fight.order))


def test_a_tick_is_in_the_entry_that_moved_the_turn_and_is_undone_with_it(skirmish):
    cast, mage = skirmish, skirmish.mage
    cast.rm.does("effects", who=mage.key, effect="poisoned", length=1)
    pass_turns(cast, 2)
    length = cast.campaign.length
    pass_turns(cast, 2)
    assert (physical(cast, mage), cast.sheet(mage).effects) == (10, {})
    assert cast.campaign.length == length + 2

    cast.rm.does("undo", cast.campaign.entries.get(number=length + 1), through=cast.last.key)
    assert (physical(cast, mage), chips(cast.ben)) == (12, ["Poisoned 1 round"])
    pass_turns(cast, 2)
    assert physical(cast, mage) == 10


def test_a_blessing_outlives_its_casters_place_in_the_fight(skirmish, faces):
    cast = skirmish
    give(cast, "Blessing", cast.mage)
    pass_turns(cast, 3)
    faces(6)
    cast.ben.does(
        "talishar-power", cast.mage, action="power:blessing", targets=cast.fighter.key, level=1
    )
    cast.rm.does("combatant-remove", cast.fight, cast.mage)
    for left in ("2 rounds", "1 round", "this turn"):
        faces(20, 10, 1)
        cast.rm.does("round-new")
        assert chips(cast.ana) == [f"Blessed {left}"]
    pass_turns(cast, 1)
    assert chips(cast.ana) == []


def test_stunning_whoever_is_up_passes_the_turn_and_the_creatures_skip_the_stunned(skirmish, faces):
    cast = skirmish
    cast.rm.does("effects", who=[each.key for each in cast.goblins], effect="stunned")
    cast.rm.does("effects", who=cast.fighter.key, effect="stunned")
    assert "Your turn" in cast.ben.read("table")
    assert "Goblin 2 loses the turn: Stunned." in cast.ana.read("table")


def test_players_see_only_the_name_of_a_creatures_effect_and_nothing_of_a_hidden_one(skirmish):
    cast = skirmish
    cast.rm.does("effects", who=cast.goblins[0].key, effect="bleeding")
    before = cast.ana.get("updates").content
    cast.rm.does("effects", who=cast.fighter.key, effect="inspired", hidden="on")
    assert cast.ana.get("updates").content == before
    assert chips(cast.ana) == ["Bleeding"]
    odds = cast.ana.read("talishar-check", cast.fighter)
    assert "something +2" in odds
    seen = [odds, cast.ana.read("sheet", cast.fighter), cast.ana.read("history")]
    assert not any("Inspired" in page for page in seen)
    assert "Inspired" in cast.rm.read("sheet", cast.fighter)


def test_a_month_is_one_entry_and_one_undo(cast):
    cast.rm.does("effects", who=cast.fighter.key, effect="fevered")
    before, length = cast.sheet(cast.fighter), cast.campaign.length
    cast.rm.does("clock", preset=MONTH)
    assert (physical(cast, cast.fighter), cast.campaign.length) == (6, length + 1)
    cast.rm.does("undo", cast.last)
    assert cast.sheet(cast.fighter) == before


@pytest.mark.parametrize(("choice", "left"), [("run", 6), ("end", 12)])
def test_ending_a_fight_asks_about_the_rounds_that_are_left(skirmish, choice, left):
    cast = skirmish
    cast.rm.does("effects", who=cast.mage.key, effect="poisoned")
    asked = cast.rm.is_refused("fight-end", cast.fight)
    assert "Effects on Ilva have rounds left" in asked
    assert "Ilva: Poisoned, 2 poison damage a round, for 3 rounds." in asked
    cast.rm.does("fight-end", cast.fight, effects=choice)
    assert (physical(cast, cast.mage), cast.sheet(cast.mage).effects) == (left, {})


def test_conditions_and_wards_are_chips_that_can_be_lifted(skirmish):
    cast = skirmish
    cast.rm.does("combatant", cast.fight, cast.mage, conditions="soaked", side="party")
    pass_turns(cast, 3)
    cast.ben.does("talishar-power", cast.mage, action="power:barkskin")
    assert chips(cast.ben) == ["soaked until the fight ends", "Barkskin until the fight ends"]
    for key in ("mark:soaked", "ward:barkskin"):
        cast.rm.does("effect-lift", cast.mage, lifted=key)
    assert chips(cast.ben) == []


def test_a_renamed_effect_is_still_laid_and_lifted(cast, faces):
    for name in ("Blessing", "Antidote"):
        give(cast, name, cast.mage)
    cast.rm.does("effects", who=cast.mage.key, effect="poisoned")
    for old, new in (("Blessed", "Lucky"), ("Poisoned", "Envenomed")):
        cast.rm.does("item-edit", "effect", cast.campaign.items.get(name=old), name=new)
    faces(6, 6, 6)
    cast.ben.does("talishar-power", cast.mage, action="power:blessing")
    cast.ben.does("use", cast.mage, query="thing=gear:antidote")
    assert chips(cast.ben) == ["Lucky 3 rounds"]


def test_a_potion_s_dialog_speaks_of_the_chosen_friend(cast):
    give(cast, "Healing potion", cast.mage)
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=1)
    npc = cast.add(cast.rm, "Wat", cast.sheet(cast.mage), npc=True)
    asked = {"thing": "gear:healing potion", "preview": ""}
    told = cast.ben.read("use", cast.mage, target=cast.fighter.key, **asked)
    assert ("Brann is hurt." in told, "unhurt" in told) == (True, False)
    assert "Wat" not in cast.ben.read("use", cast.mage, target=npc.key, **asked)


def test_someone_unhurt_is_told_so_before_drinking_a_potion(cast):
    give(cast, "Healing potion", cast.mage)
    assert "Ilva is unhurt" in cast.ben.read("use", cast.mage, thing="gear:healing potion")
    cast.rm.does("talishar-wound", cast.mage, where="physical", amount=1)
    assert "unhurt" not in cast.ben.read("use", cast.mage, thing="gear:healing potion")


@pytest.mark.parametrize("game", GAMES)
def test_an_older_campaign_gets_the_usual_effects_and_potions_in_one_press(db, game):
    cast = CASTS[game]()
    whole = set(cast.campaign.items.values_list("kind", "name"))
    Item.objects.filter(kind="effect").delete()
    Item.objects.filter(name__in=["Healing potion", "Antidote"]).delete()
    assert "Add the usual ones" in cast.rm.read("effects")
    cast.rm.does("effects-usual")
    assert "Add the usual ones" not in cast.rm.read("effects")
    assert set(cast.campaign.items.values_list("kind", "name")) == whole
    assert "has them all" in cast.rm.is_refused("effects-usual")


def test_a_power_says_what_its_effect_does_unless_that_is_a_secret(cast):
    give(cast, "Blessing", cast.mage)
    terms = "Blessed, 3 rounds: +1 to rolls, +1 to attacks, +1 to defence."
    assert terms in cast.ben.read("talishar-power", cast.mage, action="power:blessing")
    Item.objects.filter(name="Blessed").update(secret=True)
    assert terms not in cast.ben.read("talishar-power", cast.mage, action="power:blessing")


def set_physical(person, character, level):
    person.does("sheet-edit", character, "attributes", query="item=physical", current=level)


def test_felling_whoever_is_up_by_an_edit_begins_the_next_turn(skirmish):
    cast, goblin = skirmish, skirmish.goblins[0]
    cast.rm.does("effects", who=goblin.key, effect="poisoned")
    full = physical(cast, goblin)
    set_physical(cast.ana, cast.fighter, 0)
    edit = cast.campaign.entries.filter(kind="edit").latest("number")
    assert physical(cast, goblin) == full - 2
    assert cast.last.audience == "public"
    assert "s sheet: Physical" in cast.ana.read("table")
    assert "s sheet: Physical" not in cast.ben.read("table")

    cast.rm.does("undo", edit, through=cast.last.key)
    assert physical(cast, goblin) == full
    assert "Your turn" in cast.ana.read("table")


def test_waking_someone_by_an_edit_begins_their_turn(skirmish):
    cast, goblin = skirmish, skirmish.goblins[0]
    set_physical(cast.rm, goblin, 0)
    cast.rm.does("effects", who=goblin.key, effect="poisoned")
    set_physical(cast.rm, cast.fighter, 0)
    set_physical(cast.rm, goblin, 5)
    assert physical(cast, goblin) == 3


def test_an_edit_that_passes_the_turn_with_no_tick_is_one_entry_that_its_player_can_undo(skirmish):
    cast = skirmish
    length, before = cast.campaign.length, cast.fight.fight
    set_physical(cast.ana, cast.fighter, 0)
    assert cast.campaign.length == length + 1
    assert cast.fight.fight.is_under_way(cast.goblins[0].key)
    cast.ana.does("undo", cast.last)
    assert cast.fight.fight == before
