"""Effects that last, by the examples in our rulings."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from rules import ticking, turns
from rules.clock import DAY, HOUR, WEEK
from rules.effects import adjustment, lay
from rules.forecasting import forecast
from rules.outcome import Outcome
from rules.refusal import Objection
from rules.report import Line
from rules.talishar import arms, checks, combat, rest
from rules.talishar.items import TalisharEffect, Weapon
from rules.talishar.system import SYSTEM
from rules.talishar.tactics import TACTICS
from rules.talishar.traits import trait
from rules.talislanta import combat as talislanta_combat
from rules.talislanta import rolls as talislanta_rolls
from rules.talislanta.items import TalislantaEffect
from rules.talislanta.sheet import HitPoints
from rules.talislanta.system import SYSTEM as TALISLANTA
from rules.terrisi import arms as terrisi_arms
from rules.terrisi import checks as terrisi_checks
from rules.terrisi.items import TerrisiEffect
from rules.terrisi.system import SYSTEM as TERRISI
from rules.things import Ref
from tests.rules.talishar.cast import (
    LEATHER,
    SWORD,
    fight_between,
    level,
    lines,
    person,
    rolling,
    seeded,
)
from tests.rules.talislanta import cast as talislanta
from tests.rules.terrisi import cast as terrisi
from tests.rules.things import blow, refs

POISONED = TalisharEffect(name="Poisoned", damage=2)
STUNNED = TalisharEffect(name="Stunned", length=1, stops=True)
BLESSED = TalisharEffect(name="Blessed", checks=1)
FEVERED = TalisharEffect(name="Fevered", lasts="hours", length=6, damage=1, every="hour")


def bearing(actor, *effects, clock=0, hidden=False):
    outcome = Outcome("")
    for effect in effects:
        lay(outcome, outcome.latest(actor), effect, clock, hidden=hidden)
    return outcome.latest(actor)


class Bout:
    """A and B, with Physical 30 each, take turns as the table has them do."""

    def __init__(self):
        self.fight, self.actors = fight_between(
            [person("A", physical=30)], [person("B", physical=30)]
        )
        self.turns = []

    def round(self, first="a"):
        self.actors |= ticking.round_ends(SYSTEM, self.fight, self.actors).actors
        with rolling(*(20 if key == first else 1 for key in self.fight.order)) as context:
            self.fight, _ = turns.new_round(SYSTEM, context, self.fight, self.actors)
        self.settle()

    def turn(self):
        self.turns.append(key := self.fight.current(self.actors))
        self.fight = self.fight.after_turn(key, self.actors)
        self.settle()

    def finish(self):
        while self.fight.current(self.actors):
            self.turn()

    def lay(self, key, effect):
        self.actors[key] = bearing(self.actors[key], effect)

    def settle(self):
        self.fight, outcome = ticking.turn_moves(SYSTEM, self.fight, self.actors)
        self.actors |= outcome.actors

    def lost(self, key):
        return 30 - self.actors[key].sheet.attributes["physical"].current

    def losses_by_round(self, key, rounds):
        self.finish()
        losses = [self.lost(key)]
        for _ in range(rounds - 1):
            self.round()
            self.finish()
            losses.append(self.lost(key) - sum(losses))
        return losses


def test_poison_on_one_who_has_yet_to_act_starts_this_round():
    bout = Bout()
    bout.round()
    bout.lay("b", POISONED)
    assert bout.losses_by_round("b", 5) == [2, 2, 2, 0, 0]


@pytest.mark.parametrize("acted", [True, False])
def test_a_turn_that_is_over_or_under_way_does_not_count(acted):
    bout = Bout()
    bout.round()
    if acted:
        bout.turn()
    bout.lay("a", POISONED)
    assert bout.losses_by_round("a", 5) == [0, 2, 2, 2, 0]


def test_stunned_after_acting_loses_one_turn_even_on_winning_the_initiative():
    bout = Bout()
    bout.round(first="b")
    bout.turn()
    bout.lay("b", STUNNED)
    for _ in range(2):
        bout.finish()
        bout.round(first="b")
    bout.finish()
    assert bout.turns == ["b", "a", "a", "b", "a"]


@given(st.integers(1, 6), st.lists(st.tuples(st.sampled_from("ab"), st.integers(0, 2)), min_size=7))
def test_every_round_counts_once_in_any_order_even_if_it_is_cut_short(length, rounds):
    bout = Bout()
    bout.lay("b", structs.replace(POISONED, length=length))
    for first, taken in rounds:
        bout.round(first)
        for _ in range(taken):
            bout.turn()
            bout.settle()
    assert bout.lost("b") == 2 * length
    assert not bout.actors["b"].sheet.effects


def test_hourly_damage_stops_when_its_time_is_up():
    ann = bearing(person(), FEVERED, clock=22 * HOUR)
    outcome = ticking.pass_time(SYSTEM, seeded(clock=22 * HOUR), [ann], WEEK)
    assert level(outcome, ann) == 4
    assert lines(outcome) == [
        "Ann loses 6 Physical (Fevered).",
        "Fevered ends for Ann on Day 2, 04:00.",
    ]


@given(st.lists(st.integers(1, 3 * HOUR), max_size=12))
def test_the_clock_gives_the_same_in_any_steps(steps):
    ann, clock = bearing(person(), FEVERED), 0
    for seconds in steps:
        ann = ticking.pass_time(SYSTEM, seeded(clock=clock), [ann], seconds).latest(ann)
        clock += seconds
    assert ann.sheet.attributes["physical"].current == 10 - min(6, clock // HOUR)
    assert bool(ann.sheet.effects) == (clock < 6 * HOUR)


def test_damage_over_time_stops_at_a_mortal_wound():
    ann = bearing(person(), structs.replace(FEVERED, length=99))
    outcome = ticking.pass_time(SYSTEM, seeded(), [ann], WEEK)
    assert level(outcome, ann) == -5
    assert SYSTEM.condition(outcome.latest(ann).sheet).question


def test_rounds_end_unplayed_if_the_clock_moves_first():
    ann = bearing(person(), POISONED)
    outcome = ticking.pass_time(SYSTEM, seeded(), [ann], HOUR)
    assert outcome.latest(ann).sheet == person().sheet


def test_a_rest_heals_what_fell_due_in_it_and_ends_what_lasts_until_one():
    tired, cursed = (
        TalisharEffect(name="Tired", lasts="rest"),
        TalisharEffect(name="Cursed", lasts="removed"),
    )
    ann = bearing(person(), structs.replace(FEVERED, length=1), tired, cursed)
    outcome = rest.rest(seeded(), [ann])
    assert level(outcome, ann) == 10
    assert list(outcome.latest(ann).sheet.effects) == ["cursed"]


@pytest.mark.parametrize(("run_out", "left"), [(True, 4), (False, 10)])
def test_rounds_left_at_the_end_of_a_fight(run_out, left):
    ann = bearing(person(), POISONED, TalisharEffect(name="Afraid", lasts="fight"), FEVERED)
    outcome = ticking.fight_ends(SYSTEM.body, [ann], run_out=run_out)
    assert level(outcome, ann) == left
    assert list(outcome.latest(ann).sheet.effects) == ["fevered"]


@pytest.mark.parametrize("lengths", [(1, 3), (3, 1)])
def test_the_same_effect_keeps_the_later_end_and_different_ones_add(lengths):
    blessings = (structs.replace(BLESSED, length=length) for length in lengths)
    ann = bearing(person(), *blessings, TalisharEffect(name="Inspired", checks=2))
    assert adjustment(ann.sheet, "checks") == (3, "Blessed +1, Inspired +2")
    assert ann.sheet.effects["blessed"].left(0) == "3 rounds"


def test_a_modifier_is_on_each_die_of_the_rolls_that_it_names():
    sure = TalisharEffect(name="Sure-footed", checks=3, rolls=refs("Climbing"))
    sheet = bearing(person(climbing=1, swords=1), sure).sheet
    chances = [
        checks.challenge(seeded().house, sheet, trait(sheet, track), 1).chance
        for track in ("skill:climbing", "skill:swords")
    ]
    assert chances == pytest.approx([5 / 6, 1 / 2])


def test_a_blows_arithmetic_names_effects_but_not_hidden_ones():
    ann = bearing(person("Ann", SWORD, swords=1), TalisharEffect(name="Enraged", attack=2))
    bob = bearing(person("Bob", LEATHER), TalisharEffect(name="Hexed", defence=-1), hidden=True)
    with rolling(4, 4) as context:
        outcome = combat.attack(context, ann, arms.strike(ann.sheet, "weapon:sword"), [bob])
    assert [roll.arithmetic for roll in outcome.report().rolls] == [
        "5 × 1 success + 2 = 7 damage (Enraged +2)",
        "Leather: 2 × 1 success − 1 = 1 stopped (something −1)",
    ]
    assert level(outcome, bob) == 4


def test_a_hidden_effect_hurts_and_ends_unnamed():
    ann = bearing(person(), FEVERED, hidden=True)
    seen = ticking.pass_time(SYSTEM, seeded(), [ann], DAY).report().as_seen_with([ann.key])
    assert [p.text for p in seen.parts if isinstance(p, Line)] == ["Ann loses 6 Physical."]


@pytest.mark.parametrize(("defence", "laid"), [(1, ["poisoned"]), (4, [])])
def test_a_weapons_effect_lands_only_if_damage_gets_through(defence, laid):
    fang = Weapon(name="Fang", skill=Ref(name="Daggers"), results=blow(2, "Poisoned"))
    ann, bob = person("Ann", fang, daggers=1), person("Bob", LEATHER)
    with rolling(4, defence) as context:
        context.effects = {"poisoned": POISONED}
        outcome = combat.attack(context, ann, arms.strike(ann.sheet, "weapon:fang"), [bob])
    assert list(outcome.latest(bob).sheet.effects) == laid


def test_one_who_cannot_act_is_refused():
    ann = bearing(person(), STUNNED)
    with pytest.raises(Objection, match="cannot act while Stunned"):
        checks.check(seeded(), ann, trait(ann.sheet, "physical"), 10)


def test_the_forecast_counts_effects():
    def chance(*effects):
        ann = bearing(person("Ann", SWORD, swords=3), *effects)
        fight, actors = fight_between([ann], [person("Bob", SWORD, swords=3, kind="npc")])
        return forecast(TACTICS, seeded().house, fight, actors, fights=200).win.chance

    assert chance() == pytest.approx(0.5, abs=0.12)
    assert chance(structs.replace(STUNNED, length=40)) == 0
    assert chance(structs.replace(POISONED, damage=10)) == 0


def test_in_talislanta_a_modifier_adds_to_the_total_or_to_protection():
    ann = bearing(talislanta.person("Ann", "Sabre", long_blades=2), talislanta.BOOK["Blessed"])
    bob = bearing(talislanta.person("Bob"), TalislantaEffect(name="Hasted", defence=1))
    bob = bearing(bob, talislanta.BOOK["Warded"])
    ask = talislanta_combat.ask_to_hit(ann.sheet, talislanta.BOOK["Sabre"], bob)
    assert talislanta_rolls.attempt(ann, ask, bob).modifier == 2 + 2 - 1
    with talislanta.rolling(8, damage="at once") as context:
        outcome = talislanta_combat.attack(context, ann, [bob], "weapon:sabre")
    assert talislanta.hp(outcome, bob) == 20 - (8 - 3)


def test_in_terrisi_a_modifier_is_dice_points_or_the_number_that_enemies_need():
    weak = TerrisiEffect(name="Weak", checks=-20, percent=15, defence=9)
    sheet, house = bearing(terrisi.person(), weak).sheet, terrisi.at().house
    assert terrisi_checks.challenge(sheet, terrisi_checks.Ask()).dice == 1
    climbing = terrisi_checks.Ask(kind="skill", skill=Ref(name="Climbing"))
    assert terrisi_checks.challenge(sheet, climbing).chance == 0.15
    assert terrisi_arms.strike(house, terrisi.person().sheet, "unarmed").against(sheet).target == 6


def test_in_terrisi_ticks_and_midnights_fall_in_order():
    """Healing at midnight finds nothing to heal, if the fever only bites at one."""
    fever = TerrisiEffect(name="Fever", lasts="hours", length=1, damage=2, every="hour")
    for start, lost in ((DAY - 2 * HOUR, 1), (DAY - HOUR // 2, 2)):
        ann = bearing(terrisi.person(), fever, clock=start)
        context = terrisi.at(clock=start, healing="daily")
        outcome = ticking.pass_time(TERRISI, context, [ann], 4 * HOUR)
        assert outcome.latest(ann).sheet.wounds_lost("chest") == lost


@pytest.mark.parametrize(("skill", "chance"), [(2, 2.8), (4, 28.0), (7, 71.1), (10, 91.5)])
def test_the_odds_of_an_attack_in_a_new_terrisi_campaign(skill, chance):
    house, sheet = TERRISI.presets[TERRISI.first_preset], terrisi.person(weapon_skill=skill).sheet
    pool = terrisi_arms.strike(house, sheet, "unarmed").against(sheet)
    assert (pool.target, round(100 * pool.chance, 1)) == (4, chance)


@pytest.mark.parametrize(
    ("first", "again", "left"),
    [
        (("rounds", 20), ("minutes", 1), "20 rounds"),
        (("minutes", 1), ("rounds", 20), "20 rounds"),
        (("rounds", 9), ("minutes", 1), "1 minute"),
        (("days", 5), ("rest", 1), "5 days"),
        (("hours", 1), ("rest", 1), "until a rest"),
    ],
)
def test_the_later_end_is_kept_between_kinds_of_duration(first, again, left):
    """In Talislanta a round is six seconds."""
    laid = (TalislantaEffect(name="Ill", lasts=lasts, length=n) for lasts, n in (first, again))
    assert bearing(talislanta.person(), *laid).sheet.effects["ill"].left(0) == left


def test_a_year_passes_with_any_number_of_daily_effects():
    aches = [
        TalislantaEffect(name=f"Ache {n}", lasts="removed", damage=1, every="day") for n in range(2)
    ]
    sturdy = HitPoints(current=1000, full=1000)
    people = (talislanta.changed(talislanta.person(f"P{n}"), hit_points=sturdy) for n in range(15))
    party = [bearing(actor, *aches) for actor in people]
    outcome = ticking.pass_time(TALISLANTA, talislanta.at(), party, 365 * DAY)
    assert {talislanta.hp(outcome, actor) for actor in party} == {1000 - 2 * 365}
