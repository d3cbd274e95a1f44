"""The worked examples of the rulings on abilities, and their neighbours."""

import pytest
from msgspec import structs

from rules import forecasting, ticking, turns
from rules.abilities import using
from rules.abilities.model import Cost, Targets
from rules.abilities.results import Count, Damage, Healing, Inflict, Ward
from rules.belongings import add, give
from rules.clock import DAY, HOUR
from rules.counters import Charges, Counter
from rules.effects import Worn, adjustment
from rules.refusal import Objection
from rules.resistances import Resistances
from rules.sheets import actions_a_turn
from rules.talishar import arms, combat
from rules.talishar.items import Armour, Power, Weapon
from rules.things import Ref
from tests.rules.abilities.arena import (
    Faces,
    bearing,
    changed,
    every_game,
    fight_between,
    natured,
    read_by,
)
from tests.rules.talishar.cast import person, rolling
from tests.rules.things import blow, formula, refs

FIRE, SILVER = refs("Fire", "Silver")
# Dice with which an attack hits, and the chest is where it lands.
HITS = {"talishar": 6, "talislanta": 20, "terrisi": 6}
CHEST = 2


def hitting(arena, **house):
    return arena.context(Faces(CHEST), Faces(HITS[arena.game]), **house)


@pytest.mark.parametrize(
    ("further", "kinds", "protection", "expected"),
    [
        ((), {}, 2, 13),
        ((), {"resists": ["Silver"]}, 2, 6),
        ((), {"weak_to": ["Silver"]}, 2, 26),
        ((), {"resists": ["Silver"], "weak_to": ["Silver"]}, 2, 13),
        ((), {"immune_to": ["Silver"], "weak_to": ["Silver"]}, 2, 0),
        ((Damage(amount=3, kind=FIRE),), {"weak_to": ["Fire"]}, 2, 19),
        ((Damage(amount=3, kind=FIRE),), {"weak_to": ["Fire"]}, 9, 4),
    ],
)
def test_talishars_own_example(arena, further, kinds, protection, expected):
    sword = Weapon(name="Sword", level=3, results=(Damage(amount=5, kind=SILVER), *further))
    ann = person("Ann", sword, swords=3, physical=12)
    mail = Armour(name="Mail", level=2, protection=protection)
    bo = natured(person("Bo", mail, defense=2, physical=60), **kinds)
    with rolling(4, 5, 6, 4, 4) as context:
        outcome = combat.attack(context, ann, arms.strike(ann.sheet, "weapon:sword"), [bo])
    assert arena.lost(bo, outcome) == expected


def test_a_power_grows_with_the_level_at_which_it_is_used(arena):
    power = Power(name="Bolt", base_level=5, results=blow("2 * level"))
    ann, bo = person("Ann", power, magic=4, mental=12), person("Bo", physical=30)
    with rolling(4, 1, 6) as context:
        outcome = combat.attack(context, ann, arms.strike(ann.sheet, "power:bolt", 3), [bo])
    assert arena.lost(bo, outcome) == 14


@every_game
def test_a_burst_is_rolled_once_for_all(arena):
    burst = arena.ability(
        roll="none", targets=Targets(shape="circle"), results=blow("2d4", kind=FIRE)
    )
    three = [arena.fighter("Bo"), arena.fighter("Cy"), arena.fighter("Di", resists=["Fire"])]
    outcome = arena.use(arena.context(Faces(2, 3, 1)), arena.fighter("Ann", burst), three)
    assert [arena.lost(each, outcome) for each in three] == [5, 5, 2]
    assert [roll.arithmetic for roll in outcome.report().rolls] == ["2d4 = 5"]


@every_game
def test_only_a_holder_is_told_why_a_blow_did_more(arena):
    ann = arena.fighter("Ann", arena.ability(results=blow(1, kind=FIRE)))
    troll = arena.fighter("Troll", weak_to=["Fire"], kind="creature")
    outcome = arena.use(hitting(arena), ann, [troll])
    assert "It does more than expected to Troll." in read_by(outcome, ann)
    assert "weak" not in " ".join(read_by(outcome, ann))
    assert "Troll is weak to fire." in read_by(outcome, troll)


@every_game
@pytest.mark.parametrize(("armoured", "expected"), [(False, 4), (True, 2)])
def test_protection_counts_against_anything_else_only_if_it_says_so(arena, armoured, expected):
    ann = arena.fighter("Ann", arena.ability(roll="none", results=blow(4, armoured=armoured)))
    bo = arena.fighter("Bo", armour=2)
    assert arena.lost(bo, arena.use(arena.context(Faces(6, 1)), ann, [bo])) == expected


@every_game
def test_results_come_in_order(arena):
    oiled = arena.system.body.effect(name="Oiled", resistances=Resistances(weak_to=(FIRE,)))
    results = (Damage(amount=1, kind=FIRE), Inflict(effect=oiled.ref), Damage(amount=1, kind=FIRE))
    ann, bo = arena.fighter("Ann", arena.ability(roll="none", results=results)), arena.fighter("Bo")
    context = arena.context(Faces(1))
    context.effects = {"oiled": oiled}
    assert arena.lost(bo, arena.use(context, ann, [bo])) == 3


DRAIN = (Damage(amount=2), Healing(when="through", to="user", amount=formula("dealt / 2")))


def drained(arena, **house):
    hurt = arena.ability("Hurt", roll="none", results=blow(5))
    ann, bo = arena.fighter("Ann", arena.ability(results=DRAIN), hurt), arena.fighter("Bo")
    ann = arena.use(arena.context(Faces(1)), ann, [ann], "ability:hurt").latest(ann)
    return ann, bo, arena.use(hitting(arena, **house), ann, [bo])


@every_game
def test_a_draining_touch_heals_its_user(arena):
    ann, bo, outcome = drained(arena)
    assert -arena.lost(ann, outcome) == arena.lost(bo, outcome) // 2 > 0


@pytest.mark.parametrize(
    ("arena", "house"),
    [("talislanta", {"damage": "suggested"}), ("terrisi", {"wounding": "gm"})],
    indirect=["arena"],
)
def test_what_follows_from_a_blow_waits_with_it(arena, house):
    ann, bo, outcome = drained(arena, **house)
    assert (arena.lost(ann, outcome), arena.lost(bo, outcome)) == (0, 0)
    landed = arena.tactics.land(hitting(arena), outcome.latest(bo), {ann.key: ann})
    *_, at_once = drained(arena)
    assert [landed.latest(each) for each in (ann, bo)] == [at_once.latest(ann), at_once.latest(bo)]


@every_game
def test_a_trap_is_one_outcome(arena):
    results = (
        Damage(when="failure", amount=formula("2d4")),
        Inflict(when="failure", effect=Ref(name="Prone")),
    )
    party = [arena.fighter(name) for name in ("Ann", "Bo", "Cy", "Di")]
    each = {"talishar": 10, "talislanta": 1, "terrisi": 5}[arena.game]
    good = 5 if arena.game != "talislanta" else 20
    context = arena.context(Faces(1, 2, *[good] * each, *[1] * each, *[good] * each, 1))
    trap = arena.items.Hazard(name="Pit", results=results)
    outcome = using.resolve(arena.arts, context, None, trap, party)
    assert [arena.lost(one, outcome) for one in party] == [0, 3, 0, 3]
    assert [list(outcome.latest(one).sheet.effects) for one in party] == [[], ["prone"]] * 2
    assert outcome.verdict == "2 of 4 fail"
    assert sum(roll.passed is not None for roll in outcome.report().rolls) == 4


@every_game
def test_whoever_cannot_roll_fails(arena):
    ann = bearing(arena.fighter("Ann"), arena.effects["stunned"])
    trap = arena.items.Hazard(name="Pit", results=(Damage(when="failure", amount=2),))
    assert (
        arena.lost(ann, using.resolve(arena.arts, arena.context(Faces(6)), None, trap, [ann])) == 2
    )


def with_wands(arena, actor, number, **fields):
    fields = {"cost": Cost(), "counter": Charges()} | fields
    wand = arena.items.Gear(name="Wand", results=blow(1), quantity=number, **fields)
    return actor.having(add(actor.sheet, "gear", wand))


def charges(actor):
    return sorted((gear.counter.value, gear.quantity) for gear in actor.sheet.gear.values())


@every_game
def test_charges_go_with_the_wand(arena):
    ann, bo = with_wands(arena, arena.fighter("Ann"), 1), arena.fighter("Bo")
    ann = arena.use(hitting(arena), ann, [bo], "gear:wand").latest(ann)
    bo = give(arena.system.trade, ann, bo, "gear:wand").latest(bo)
    assert charges(arena.use(hitting(arena), bo, [ann], "gear:wand").latest(bo)) == [(1, 1)]


def test_using_one_wand_leaves_the_rest_of_the_stack_charged(arena):
    ann, bo = with_wands(arena, arena.fighter("Ann"), 3), arena.fighter("Bo")
    for _ in range(3):
        ann = arena.use(hitting(arena), ann, [bo], "gear:wand").latest(ann)
    assert charges(ann) == [(0, 1), (3, 2)]
    with pytest.raises(Objection, match="no uses of Wand left"):
        arena.use(hitting(arena), ann, [bo], "gear:wand")


def test_a_thing_with_doses_is_used_up_by_the_last(arena):
    dosed = {"cost": Cost(consumed=True), "counter": Charges(value=2, most=2)}
    ann, bo = with_wands(arena, arena.fighter("Ann"), 1, **dosed), arena.fighter("Bo")
    ann = arena.use(hitting(arena), ann, [bo], "gear:wand").latest(ann)
    assert charges(ann) == [(1, 1)]
    assert charges(arena.use(hitting(arena), ann, [bo], "gear:wand").latest(ann)) == []


@every_game
def test_a_cost_is_paid_on_a_miss_and_refused_when_short(arena):
    mana = Counter(name="Mana", value=5, most=5)
    ability = arena.ability(results=blow(1), cost=Cost(counter=mana.ref, points=3))
    arena.book["mana"] = mana
    ann, bo = arena.fighter("Ann", ability), arena.fighter("Bo")
    ann = arena.use(arena.context(Faces(1)), ann, [bo]).latest(ann)
    assert ann.sheet.counters["mana"].value == 2
    with pytest.raises(Objection, match="too little Mana"):
        arena.use(arena.context(Faces(1)), ann, [bo])


def test_a_counter_is_given_to_whoever_lacks_it_and_stops_at_its_bound(arena):
    jinx = arena.ability(
        roll="none", results=(Count(counter=Ref(name="Luck"), amount=2, lowers=True),)
    )
    ann, bo, left = arena.fighter("Ann", jinx), arena.fighter("Bo"), []
    for _ in range(2):
        bo = arena.use(hitting(arena), ann, [bo]).latest(bo)
        left.append(bo.sheet.counters["luck"].value)
    assert left == [1, 0]


@every_game
def test_each_counter_refills_only_at_its_own_time(arena):
    times = ("never", "fight", "rest", "midnight")
    held = {when: Counter(name=when, value=0, refills=when) for when in times}
    ann, body = changed(arena.fighter("Ann"), counters=held), arena.system.body

    def full(outcome):
        return [key for key, each in outcome.latest(ann).sheet.counters.items() if each.value]

    context = arena.context(Faces(1))
    assert full(ticking.fight_ends(body, [ann], run_out=False)) == ["fight"]
    assert full(ticking.sleep(body, context, [ann])) == ["rest"]
    assert full(ticking.pass_time(arena.system, context, [ann], DAY - HOUR)) == []
    assert full(ticking.pass_time(arena.system, context, [ann], DAY)) == ["midnight"]


@every_game
def test_a_ward_protects_by_its_formula(arena):
    shield = arena.ability(roll="none", results=(Ward(amount=formula("1 + 1d4")),))
    ann = arena.fighter("Ann", shield)
    [ward] = arena.use(arena.context(Faces(2)), ann, [ann]).latest(ann).sheet.effects.values()
    assert (ward.effect.name, ward.effect.protection, ward.until) == ("It", 3, "fight")


def play_turn(arena, fight, actors, key, context):
    """The title of each action. The fight and the actors are brought up to date."""
    fight, ticked = ticking.turn_moves(arena.system, fight, actors)
    actors |= ticked.actors
    titles = []
    while not fight.combatants[key].acted:
        allowed = actions_a_turn(actors[key].sheet)
        fight, outcome = arena.tactics.take_action(context, fight, actors, key)
        actors |= outcome.actors
        fight, ticked = ticking.turn_moves(
            arena.system, fight.with_action_taken(key, allowed), actors
        )
        actors |= ticked.actors
        titles.append(outcome.title)
    return structs.replace(fight.changing(key, acted=False), counted=()), titles


@every_game
def test_a_creature_of_two_actions_turns_to_another_and_is_poisoned_once(arena):
    poison = structs.replace(arena.effects["poisoned"], damage=2)
    ogre = bearing(arena.fighter("Ogre", arena.ability(results=blow(99)), actions=2), poison)
    fight, actors = fight_between([arena.fighter("Ann"), arena.fighter("Bo")], [ogre])
    _, titles = play_turn(arena, fight, actors, "ogre", hitting(arena))
    assert titles == ["Ogre attacks Bo with It", "Ogre attacks Ann with It"]
    assert arena.health(ogre) - arena.health(actors["ogre"]) == 2


@every_game
def test_a_step_that_cannot_be_paid_for_gives_way_to_the_strongest(arena):
    once = Charges(value=1, most=1, refills="fight")
    breath = arena.ability("Breath", roll="save", counter=once, results=blow(9))
    routine = {"actions": 2, "routine": ("ability:breath", "ability:claw")}
    drake = arena.fighter("Drake", breath, arena.ability("Claw", results=blow(4)), **routine)
    fight, actors = fight_between([arena.fighter("Ann")], [drake])
    fight, first = play_turn(arena, fight, actors, "drake", arena.context(Faces(1)))
    _, second = play_turn(arena, fight, actors, "drake", arena.context(Faces(1)))
    assert first == ["Drake uses Breath on Ann", "Drake attacks Ann with Claw"]
    assert second == ["Drake attacks Ann with Claw"] * 2


@every_game
def test_an_effect_can_add_actions(arena):
    haste = arena.system.body.effect(name="Quick", actions=1)
    assert actions_a_turn(bearing(arena.fighter("Ann", actions=2), haste).sheet) == 3


@every_game
def test_a_healer_in_a_routine_helps_the_worst_hurt_and_otherwise_fights(arena):
    mend = arena.ability("Mend", roll="none", results=(Healing(amount=1),))
    priest = arena.fighter(
        "Priest", mend, arena.ability(results=blow(3)), routine=("ability:mend",)
    )
    guard = arena.fighter("Guard")
    fight, actors = fight_between([arena.fighter("Ann")], [priest, guard])
    context = arena.context(Faces(1))
    assert play_turn(arena, fight, actors, "priest", context)[1] == ["Priest attacks Ann with It"]
    actors |= arena.use(hitting(arena), priest, [guard]).actors
    assert play_turn(arena, fight, actors, "priest", context)[1] == ["Priest uses Mend on Guard"]


@every_game
def test_fire_ends_regeneration_whether_it_comes_at_once_or_over_time(arena):
    regenerating = structs.replace(arena.effects["regenerating"], pauses=False)
    troll = bearing(arena.fighter("Troll"), regenerating)
    for kind, left in ((SILVER, ["regenerating"]), (FIRE, [])):
        ann = arena.fighter("Ann", arena.ability(results=blow(1, kind=kind)))
        assert list(arena.use(hitting(arena), ann, [troll]).latest(troll).sheet.effects) == left
    alight = bearing(troll, arena.system.body.effect(name="Alight", damage=1, kind=FIRE))
    _, ticked = ticking.turn_moves(arena.system, *fight_between([], [alight]))
    assert list(ticked.latest(troll).sheet.effects) == ["alight"]


@every_game
@pytest.mark.parametrize(("how", "expected"), [("resists", 1), ("weak_to", 6), ("immune_to", 0)])
def test_traits_apply_to_damage_over_time(arena, how, expected):
    burning = arena.system.body.effect(name="Alight", damage=3, kind=FIRE)
    ann = bearing(arena.fighter("Ann", **{how: ["Fire"]}), burning)
    _, ticked = ticking.turn_moves(arena.system, *fight_between([ann], []))
    assert arena.lost(ann, ticked) == expected


@every_game
def test_the_forecast_knows_actions_and_kinds_and_names_what_it_leaves_out(arena):
    torch = arena.ability(results=blow(2, kind=FIRE))

    def forecast(**boss):
        ogre = arena.fighter("Ogre", arena.ability(results=blow(2)), **boss)
        sides = fight_between([arena.fighter("Ann", torch)], [ogre])
        return forecasting.forecast(arena.tactics, arena.house, *sides, fights=150)

    plain = forecast()
    assert forecast(actions=3).win.chance < plain.win.chance - 0.15
    assert forecast(weak_to=["Fire"]).win.chance > plain.win.chance + 0.1
    assert not plain.left_out
    assert any("Ogre" in each for each in forecast(traits="Flies.").left_out)


@every_game
def test_every_starter_set_has_a_boss_a_growing_spell_a_trap_and_a_charged_item(arena):
    def of(kind):
        return [thing for thing in arena.starter if type(thing).__name__ in kind.split()]

    [boss] = [each for each in of("Creature") if each.actions > 1]
    assert all(map(arena.spawn(boss).sheet.ability, boss.routine))
    assert any(not isinstance(r.amount, int) for spell in of("Power Spell") for r in spell.damage)
    assert of("Hazard")
    assert any(gear.counter and not gear.cost.consumed for gear in of("Gear"))


@every_game
def test_fire_makes_a_troll_miss_one_tick_of_its_regeneration(arena):
    ann = arena.fighter("Ann", arena.ability(roll="none", results=blow(4, kind=FIRE)))
    troll = arena.fighter("Troll", effects=refs("Regenerating"))
    troll, healed = arena.use(hitting(arena), ann, [troll]).latest(troll), []
    for _ in range(2):
        _, ticked = ticking.turn_moves(arena.system, *fight_between([], [troll]))
        healed.append(-arena.lost(troll, ticked))
        troll = ticked.latest(troll)
    assert healed == [0, arena.effects["regenerating"].healing]


@every_game
@pytest.mark.parametrize(("stacks", "expected"), [(False, -2), (True, -6)])
def test_doses_add_up_only_if_the_effect_stacks(arena, stacks, expected):
    ann, drained = (
        arena.fighter("Ann"),
        arena.system.body.effect(name="Drained", attack=-2, stacks=stacks),
    )
    for _ in range(3):
        ann = bearing(ann, drained)
    assert adjustment(ann.sheet, "attack").total == expected


@every_game
def test_a_ring_helps_while_it_is_carried(arena):
    ring = arena.items.Gear(name="Ring", quantity=2, worn=Worn(attack=2))
    ann, bo = arena.fighter("Ann", arena.ability(results=blow(2))), arena.fighter("Bo")
    ringed = ann.having(add(ann.sheet, "gear", ring))
    assert adjustment(ringed.sheet, "attack") == (2, "Ring +2")
    odds = [arena.tactics.odds(arena.house, each, "ability:it", bo, {}) for each in (ann, ringed)]
    assert odds[0].mean_damage < odds[1].mean_damage


@every_game
@pytest.mark.parametrize(("face", "expected"), [(4, 0), (5, 1)])
def test_a_breath_may_return_as_a_round_begins(arena, face, expected):
    spent = Charges(value=0, most=1, refills="round", needs=5)
    drake = arena.fighter("Drake", arena.ability(counter=spent, results=blow(2)))
    _, begun = turns.new_round(
        arena.system, arena.context(Faces(face)), *fight_between([], [drake])
    )
    assert begun.latest(drake).sheet.ability("ability:it").counter.value == expected
