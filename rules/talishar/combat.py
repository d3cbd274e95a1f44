"""One attack, with both sides rolled."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import structs

from rules import formulas
from rules.abilities import costs, using
from rules.abilities.model import lead
from rules.abilities.plan import Landing, Toll, Use, weigh
from rules.abilities.settling import settle, show_dice
from rules.dice import Dice
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Award, Die, Roll
from rules.sheets import UNARMED
from rules.talishar import arms
from rules.talishar.arms import Strike
from rules.talishar.basis import Attack
from rules.talishar.checks import insist_free, successes
from rules.talishar.house import House
from rules.talishar.items import Usable
from rules.talishar.sheet import Sheet
from rules.talishar.strain import insist_can_use, pay
from rules.talishar.traits import award
from rules.talishar.wounds import BODY
from rules.words import count, listed, term

COMBAT_XP = 10


def combat_roll(house: House, dice: Dice, size: int, skill: str, track: str) -> tuple[Roll, int]:
    """The roll and its number of successes. Combat dice take no modifier and do not roll on."""
    faces = [dice.roll(6) for _ in range(size)]
    hits = sum(face >= house.combat_face for face in faces)
    roll = Roll(
        name="",
        subject=skill,
        dice=tuple(Die(6, (f,), "hit" if f >= house.combat_face else "miss") for f in faces),
        arithmetic=count(hits, "success", "successes"),
        passed=hits > 0,
        chance=arms.hit_chance(house, size),
        numbers={"CN": house.combat_face, "successes": hits},
        typed=dice.typed,
        track=track,
    )
    return roll, hits


def totalled(roll: Roll, each: int, modifier: int, total: int, unit: str) -> str:
    """'3 × 2 successes + 1 = 7 damage'. An arrow shows that a minimum replaced the sum."""
    sign = "=" if each * roll.numbers["successes"] + modifier == total else "→"
    return f"{each} × {roll.arithmetic}{term(modifier)} {sign} {total} {unit}"


def attack(
    context: RuleContext[House],
    attacker: Actor[Sheet],
    blow: Strike,
    targets: Sequence[Actor[Sheet]],
    situation: int = 0,
    cover: int = 0,
) -> Outcome[Sheet]:
    """`situation` modifies the damage, and `cover` each target's protection."""
    targets = using.distinct(targets)
    _insist_legal(context, attacker, blow, targets)
    house, outcome = context.house, Outcome[Sheet]("")
    outcome.basis = basis = Attack(attacker.key, blow.track, COMBAT_XP * house.combat_xp)
    means = " unarmed" if blow.action == UNARMED else f" with {blow.name}"
    outcome.unmask(attacker, means)
    targets = using.begin(context, outcome, basis, attacker, blow.ability, blow.level, targets)
    assert basis.use is not None
    title = f"{attacker.name} attacks {listed(target.name for target in targets)}"
    outcome.title = title if attacker.hidden else title + means

    roll, hits = combat_roll(house, context.own_dice, blow.dice, blow.skill, blow.track)
    bare = _landing(house, blow, targets[0], hits, situation)
    dealt = weigh(basis.use, structs.replace(bare, sources=()), {}).dealt
    arithmetic = _working(basis.use, bare, roll, dealt) + blow.effects.aside
    numbers = roll.numbers | {"damage": dealt}
    roll = structs.replace(roll, arithmetic=arithmetic if hits else "no successes", numbers=numbers)
    outcome.show(attacker, roll)
    # What followed goes below all the dice, so that the card reads in the order of the arithmetic.
    defences, aftermath, losses = Outcome[Sheet](""), Outcome[Sheet](""), Counter[str]()
    hurt = 0
    for target in targets:
        stopped = 0
        if blow.ability.damage:
            stopped = _defend(context, defences, aftermath, target, blow.ability, hits, cover)
        basis.landings.append(landing := _landing(house, blow, target, hits, situation, stopped))
        toll = weigh(basis.use, landing, context.effects)
        losses, hurt = losses + toll.losses, hurt + bool(toll.dealt)
        if (hits or dealt) and blow.ability.damage and (stopped or len(targets) > 1 or not hits):
            aftermath.tell(target, _loss(target, toll, dealt, stopped, attacker), "harm")
    show_dice(outcome, basis)
    outcome.absorb(defences)
    settle(BODY, context, aftermath, basis, [*targets, attacker])
    if hits and house.combat_xp:
        award(aftermath, aftermath.latest(attacker), Award(attacker.key, blow.track, COMBAT_XP))
    outcome.absorb(aftermath)
    costs.pay(outcome, attacker, blow.action, blow.ability, blow.level)

    if not hits:
        outcome.conclude("Miss", "bad")
    elif losses:
        outcome.conclude(spelled(losses) + " in all" * (hurt > 1), "good")
    else:
        outcome.conclude(*(("No damage", "mixed") if blow.ability.damage else ("Hit", "good")))
    if blow.power:
        pay(context, outcome, attacker, attacker.sheet, blow.power.school, blow.level)
    return outcome


def landings(
    house: House, blow: Strike, target: Actor[Sheet], situation: int = 0, cover: int = 0
) -> Iterator[tuple[Landing, float]]:
    """Every way that the two rolls can go, with its chance."""
    stops = arms.protections(house, target.sheet, blow.ability, cover)
    for hits, p in enumerate(successes(blow.dice, arms.die_chance(house))):
        landing = _landing(house, blow, target, hits, situation)
        yield from ((structs.replace(landing, stops=each), p * q) for each, q in stops.items())


def spelled(losses: Counter[str]) -> str:
    """'13 Physical and 2 Mental'."""
    return listed(BODY.amount(loss, where) for where, loss in losses.items())


def defend(
    context: RuleContext[House], outcome: Outcome[Sheet], target: Actor[Sheet], ability: Usable
) -> int:
    """The defence roll against something that is not an attack."""
    return _defend(context, outcome, outcome, target, ability, 1, 0)


def _landing(
    house: House, blow: Strike, target: Actor[Sheet], hits: int, situation: int, stops: int = 0
) -> Landing:
    """A miss counts one success, in case it is ruled a hit."""
    bonus, least = blow.modifier + situation, house.least_damage
    return using.landing(
        target, succeeded=hits > 0, times=max(1, hits), bonus=bonus, least=least, stops=stops
    )


def _working(use: Use, landing: Landing, roll: Roll, dealt: int) -> str:
    if (first := lead(use.results, is_attack=True)) is None:
        return roll.arithmetic
    each = formulas.value(use.results[first].formula or 0)
    total = max(landing.least, each * landing.times + landing.bonus)
    further = f", and {dealt - total} more" if dealt > total else ""
    return totalled(roll, each, landing.bonus, total, "damage") + further


def _insist_legal(
    context: RuleContext[House],
    attacker: Actor[Sheet],
    blow: Strike,
    targets: Sequence[Actor[Sheet]],
) -> None:
    if any(target.key == attacker.key for target in targets):
        raise Refusal("Choose a target other than the attacker.")
    if blow.ability.roll != "attack":
        raise Refusal("That is not an attack.")
    insist_free(context, attacker)
    if blow.power:
        insist_can_use(context, attacker, blow.power, blow.level)
    using.insist_usable(context, attacker, blow.ability, blow.level, len(targets))
    for target in targets:
        if target.sheet.dead:
            context.object("target-dead", f"{target.name} is already dead.")


def _defend(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    aftermath: Outcome[Sheet],
    target: Actor[Sheet],
    ability: Usable,
    attack_hits: int,
    cover: int,
) -> int:
    house = context.house
    defence = arms.guard(house, target.sheet, ability.attack_type)
    if defence is None:
        if attack_hits:
            outcome.tell(target, _undefended(target, ability))
        return 0
    roll, hits = combat_roll(house, context.dice, defence.dice, defence.skill, defence.track)
    stopped = defence.stopped(hits, cover)
    working = totalled(roll, defence.protection, defence.modifier + cover, stopped, "stopped")
    arithmetic = f"{defence.name}: {working + defence.effects.aside if hits else 'no successes'}"
    numbers = roll.numbers | {"stopped": stopped}
    outcome.show(target, structs.replace(roll, arithmetic=arithmetic, numbers=numbers))
    if hits and house.combat_xp:
        award(aftermath, target, Award(target.key, defence.track, COMBAT_XP))
    return stopped


def _loss(
    target: Actor[Sheet], toll: Toll, dealt: int, stopped: int, attacker: Actor[Sheet]
) -> str:
    dice_shown = not (attacker.hidden or attacker.dice_hidden or target.dice_hidden)
    if not toll.dealt:
        return f"{target.true_name} {'stops all of it' if 0 < dealt <= stopped else 'is unharmed'}."
    stops = f"stops {stopped} of the {dealt}, and " if dice_shown and stopped else ""
    return f"{target.true_name} {stops}loses {spelled(toll.losses)}."


def _undefended(target: Actor[Sheet], ability: Usable) -> str:
    if not target.sheet.conscious:
        return f"{target.true_name} is down, and makes no defence roll."
    kind = ability.attack_type.title()
    # A creature's gear is the RM's secret until it stops a blow.
    useless = [a.name for a in target.sheet.armour.values() if target.kind == "player"]
    if useless:
        return (
            f"No defence roll: {target.true_name}'s {listed(useless)} "
            f"{'gives' if len(useless) == 1 else 'give'} no protection against {kind} attacks."
        )
    return f"No defence roll: {target.true_name} has no protection against {kind} attacks."
