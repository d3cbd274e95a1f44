"""Turns of several actions, and what the turn bar offers in them."""

import re

import pytest

from play.live.panels.turn import turn_row
from play.table import TableState
from rules import effects
from rules.abilities.results import Damage
from rules.counters import Charges
from tests.monsters.fights import begin, change, feats, hero_of, lead_with

only_talishar = pytest.mark.parametrize("mould", ["talishar"], indirect=True)


def bar(cast, person):
    table = TableState(cast.campaign)
    return turn_row(table.viewer(person.member), table).facts[-1]


def current(cast):
    return TableState(cast.campaign).current


def bear(cast, character, **fields):
    effect = cast.campaign.system.body.effect(name="Charm", lasts="removed", **fields)
    change(character, effects={effect.key: effects.Borne(effect=effect)})


def ability_of(character, **fields):
    return type(character.sheet.unarmed)(**{"results": (Damage(amount=1),)} | fields)


def test_a_routine_is_one_card_with_one_tick_and_one_undo(cast, boss):
    cast.rm.does("fight-new", creature=boss.thing, verb="start")
    bear(cast, copy := cast.named(boss.name), damage=1)
    lead_with(cast, copy)
    began, logged = [c.data for c in cast.campaign.characters.all()], cast.campaign.length

    for _ in range(2):  # A second press does nothing.
        cast.rm.does("play-routine", copy)
    assert cast.campaign.length == logged + 1
    assert current(cast) != copy.key
    titles = [step.title for step in cast.last.report.steps]
    assert sum(title.startswith(copy.name) for title in titles) == 2
    parts = (part for entry in cast.campaign.entries.all() for part in entry.report.parts)
    ticks = [p for p in parts if "(Charm)" in getattr(p, "text", "")]
    assert len(ticks) == 1

    cast.rm.does("undo", cast.last)
    assert [c.data for c in cast.campaign.characters.all()] == began
    assert current(cast) == copy.key


def test_its_actions_are_played_by_hand_with_no_overrule(cast, boss):
    copy, (area, blow), hero = begin(cast, boss), feats(boss), hero_of(cast)
    assert bar(cast, cast.rm).action == "action 1 of 2"
    assert area in [each.key for each in bar(cast, cast.rm).things]

    cast.rm.does("use", copy, query=f"thing={area}", target="nobody")
    assert bar(cast, cast.rm).action == "action 2 of 2"
    assert area not in [each.key for each in bar(cast, cast.rm).things]
    assert "End turn" in cast.rm.read("table")

    cast.rm.does(f"{cast.campaign.game}-attack", copy, action=blow, targets=hero.key)
    assert current(cast) != copy.key


def test_an_effect_gives_a_player_another_action_and_repeat_minds_the_cost(cast, boss):
    hero = hero_of(cast)
    once = ability_of(hero, name="Lunge", counter=Charges(value=1, most=1))
    change(hero, abilities={"lunge": once, "jab": ability_of(hero, name="Jab")})
    bear(cast, hero, actions=2)
    copy, attack = begin(cast, boss, first=hero), f"{cast.campaign.game}-attack"
    assert {"ability:lunge", "ability:jab"} <= {each.key for each in bar(cast, cast.ana).attacks}

    cast.ana.does(attack, hero, action="ability:jab", targets=copy.key)
    assert bar(cast, cast.ana).repeat.action == "ability:jab"
    cast.ana.does(attack, hero, action="ability:lunge", targets=copy.key)
    turn = bar(cast, cast.ana)
    assert (turn.action, turn.repeat) == ("action 3 of 3", None)
    assert "ability:lunge" not in [each.key for each in turn.attacks]
    cast.ana.does("end-turn", hero)
    assert current(cast) != hero.key


@only_talishar
def test_a_target_that_falls_is_replaced(cast, boss, faces):
    copy = begin(cast, boss)
    smite = ability_of(copy, name="Smite", roll="none", results=(Damage(amount=13),))
    change(copy, abilities={"smite": smite}, gear={})
    faces(1)  # It picks the first. Then only one is left.
    cast.rm.does("play-routine", copy)
    assert not any(each.condition.able for each in cast.campaign.characters.party())


@only_talishar
def test_a_declared_ability_binds_the_first_action(cast, boss):
    copy, (area, blow) = begin(cast, boss), feats(boss)
    cast.rm.does("combatant-declare", cast.fight, copy, action=area)
    assert (bar(cast, cast.rm).declared, bar(cast, cast.rm).foes) == ("Toll", ())

    cast.rm.does("combatant-declare", cast.fight, copy, action=blow)
    assert area not in [each.key for each in bar(cast, cast.rm).things]
    assert "declared" in cast.rm.is_refused("use", copy, query=f"thing={area}", target="nobody")


def test_a_companions_player_plays_its_routine(cast, boss):
    cast.rm.does("fight-new", creature=boss.thing, number=2, verb="start")
    copy = cast.named(f"{boss.name} 1")
    cast.rm.does("companions", who=copy.key, player=cast.ana.member.key)
    lead_with(cast, copy)
    assert bar(cast, cast.ana).has_routine
    assert cast.ben.post("play-routine", copy).status_code == 404
    cast.ana.does("play-routine", copy)
    assert cast.last.report.title.startswith(copy.name)
    assert current(cast) != copy.key


@only_talishar
def test_the_forecast_names_what_it_leaves_out(cast, boss):
    cast.rm.does("fight-new", creature=boss.thing, number=2)
    page = cast.rm.read("fight-forecast", cast.campaign.encounters.get())
    lines = re.findall(r"<li>(.*?)</li>", page)
    assert lines == [f"{boss.name}: traits in words.", "Ilva: Barkskin."]


@only_talishar
def test_a_folded_card_still_says_who_was_hurt_by_a_save(cast, boss):
    cast.rm.does("play-routine", begin(cast, boss))
    card = cast.ana.read("table").rpartition(f"{boss.name} acts")[2].partition("</article>")[0]
    assert re.search(r"Brann loses \d Mental \(Toll\)", card.partition("<details>")[0])
