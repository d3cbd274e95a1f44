"""Who gets a turn, what the turn bar offers, and what outlasts a fight."""

import re

import pytest
from msgspec import structs

from campaigns.game import GAMES
from play.combat import forecasts
from play.combat.lineup import Lineup
from rules.clock import DAY
from rules.talishar.strain import allowance_left
from talishar_site.benchmark.sweep.forms import Filled
from tests.cast import text_of
from tests.play.games import CASTS
from tests.play.test_effects import give, pass_turns

FOES = {"talishar": "goblin", "talislanta": "toll robber", "terrisi": "bandit"}


def bar(person):
    return person.read("table").partition('id="prompts"')[2].partition("<section")[0]


def offered(person):
    buttons = re.findall(r"<(?:a|button)\b[^>]*>(.*?)</(?:a|button)>", bar(person))
    return [re.sub("<[^>]*>", "", each).strip() for each in buttons]


def test_the_turn_bar_holds_the_whole_turn(skirmish):
    cast = skirmish
    give(cast, "Healing potion", cast.mage)
    cast.rm.does("talishar-wound", cast.goblins[0], where="physical", amount=40)
    cast.rm.does("effects", who=cast.mage.key, effect="inspired")
    pass_turns(cast, 2)
    uses = ["Quarterstaff", "Fire dart", "Barkskin", "Witchlight", "Healing potion"]
    assert offered(cast.ben) == ["Flee", "Pass", "Goblin 2", *uses]
    assert "Physical <b>12</b>/12" in bar(cast.ben)
    assert "Inspired" in bar(cast.ben)


def test_a_declaration_binds_unless_the_rm_overrules(skirmish, faces):
    cast = skirmish
    pass_turns(cast, 4)
    cast.ben.does("combatant-declare", cast.fight, cast.mage, action="power:barkskin")
    faces(1, 5, 9, 20)
    cast.rm.does("round-new")
    assert offered(cast.ben) == ["Flee", "Pass", "Barkskin"]
    blow = {"action": "weapon:quarterstaff", "targets": cast.fighter.key}
    assert "declared Barkskin" in cast.ben.is_refused("talishar-attack", cast.mage, **blow)
    faces(1, 1, 1)
    cast.rm.does("talishar-attack", cast.mage, overrule="", **blow)
    assert "Overruled by the RM: Ilva declared Barkskin" in cast.ben.read("table")


def test_a_weapon_with_no_ammunition_cannot_be_declared(skirmish):
    give(skirmish, "Crossbow", skirmish.fighter)
    pass_turns(skirmish, 4)
    assert "Crossbow" not in offered(skirmish.ana)
    give(skirmish, "Bolts", skirmish.fighter)
    assert "Crossbow" in offered(skirmish.ana)


def test_a_power_is_repeated_at_the_level_at_which_it_was_used(skirmish, faces):
    cast, blow = skirmish, {"action": "power:fire dart", "targets": skirmish.fighter.key}
    cast.rm.does("combatant", cast.fight, cast.fighter, side="foes")
    pass_turns(cast, 3)
    faces(1)
    cast.ben.does("talishar-attack", cast.mage, level=1, **blow)
    faces(1, 5, 9, 20)
    cast.rm.does("round-new")
    assert "Fire dart at level 1 on Brann" in offered(cast.ben)
    faces(1)
    cast.ben.does("talishar-attack", cast.mage, **Filled(bar(cast.ben)).values)
    assert allowance_left(cast.sheet(cast.mage), "magic") == 1


@pytest.mark.parametrize("leaves", ["flee", "removed"])
def test_leaving_and_coming_back_gives_no_second_turn(skirmish, faces, leaves):
    cast = skirmish
    if leaves == "flee":
        cast.ana.does("flee", cast.fighter)
    else:
        pass_turns(cast, 1)
        cast.rm.does("combatant-remove", cast.fight, cast.fighter)
    assert cast.fighter.key not in cast.fight.fight.order
    faces(4)
    cast.rm.does("fight-add", cast.fight, others=cast.fighter.key)
    pass_turns(cast, 3)
    assert "Round 1 is over" in bar(cast.rm)


def test_the_retired_get_no_more_turns(skirmish):
    skirmish.rm.does("sheet-retire", skirmish.fighter)
    assert "Goblin 1's turn" in bar(skirmish.rm)
    skirmish.rm.does("undo", skirmish.last)
    assert "Brann's turn" in bar(skirmish.rm)


def test_attacking_one_who_was_just_removed(skirmish):
    goblin = skirmish.goblins[0]
    skirmish.rm.does("combatant-remove", skirmish.fight, goblin)
    told = skirmish.ana.is_refused(
        "talishar-attack", skirmish.fighter, action="unarmed", targets=goblin.key
    )
    assert "They have left the fight." in told
    assert goblin.key not in told


def test_a_creatures_allowance_returns_while_its_fight_is_paused(cast):
    cast.rm.does("fight-new", creature="goblin shaman", verb="start")
    shaman, fight = cast.named("Goblin shaman"), cast.fight
    full = allowance_left(shaman.sheet, "psionic")
    blow = {"action": "power:mind spike", "targets": cast.fighter.key, "level": 1}
    cast.rm.does("talishar-attack", shaman, overrule="", **blow)
    assert allowance_left(cast.sheet(shaman), "psionic") == full - 1
    cast.rm.does("fight-pause", fight)
    cast.rm.does("clock", preset=DAY)
    assert allowance_left(cast.sheet(shaman), "psionic") == full


def test_ending_a_paused_fight_leaves_the_running_one_untouched(skirmish):
    cast, paused = skirmish, skirmish.fight
    cast.rm.does("fight-pause", paused)
    cast.rm.does("fight-new", creature="wolf", verb="start")
    cast.rm.does("talishar-power", cast.mage, action="power:barkskin", overrule="")
    cast.rm.does("effects", who=cast.mage.key, effect="poisoned")
    before = cast.sheet(cast.mage), cast.fight.state()
    cast.rm.does("fight-end", paused)
    assert (cast.sheet(cast.mage), cast.fight.state()) == before


@pytest.mark.parametrize("game", GAMES)
def test_a_forecast_counts_the_rounds_still_to_come(db, monkeypatch, game):
    monkeypatch.setattr("rules.forecasting.MAX_ROUNDS", 2)
    monkeypatch.setattr("rules.forecasting.STEP", 10_000)  # So that few fights are played.
    cast = CASTS[game]()
    cast.rm.does("fight-new", creature=FOES[game], verb="start")
    cast.rm.does("round-new")
    assert "The party wins" in cast.rm.read("fight-forecast", cast.fight)
    first, fourth = Lineup.load(cast.fight), Lineup.load(cast.fight)
    fourth.fight = structs.replace(fourth.fight, round=4)
    assert 1 <= forecasts.forecast(fourth).rounds == forecasts.forecast(first).rounds <= 3


def test_a_player_and_the_rm_see_that_a_declaration_is_made(cast):
    cast.rm.does("fight-new", creature="goblin", verb="start")
    assert "Ilva declares<" in cast.ben.read("table")
    cast.ben.does("combatant-declare", cast.fight, cast.mage, action="power:barkskin")
    assert "Ilva has declared<" in cast.ben.read("table")
    assert "Declared: Ilva. " in cast.rm.read("table")


def test_a_creature_that_is_looked_up_can_be_fought(cast):
    wolf = cast.campaign.items.get(name="Wolf")
    cast.rm.does("item-edit", "creature", wolf, name="Warg")
    for title in ("New fight", "Add to the fight"):
        link = re.search(
            r'href="([^"]*\?creature=[^"]*)', cast.rm.read("item-edit", "creature", wolf)
        )
        form = text_of(cast.rm.client.get(link[1]))
        assert title in form
        assert re.search(r"selected>\s*Warg|checked[^>]*>\s*Warg", form)
        cast.rm.post("fight-new", creature="goblin", verb="start")
