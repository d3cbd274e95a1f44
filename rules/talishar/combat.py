"""One attack, with both sides rolled."""

from collections.abc import Sequence

from msgspec import structs

from rules import belongings, impacts
from rules.dice import Dice
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Award, Die, Roll
from rules.talishar import arms
from rules.talishar.arms import Strike
from rules.talishar.basis import Attack
from rules.talishar.checks import insist_free
from rules.talishar.house import House
from rules.talishar.sheet import Sheet
from rules.talishar.strain import insist_can_use, pay
from rules.talishar.traits import award
from rules.talishar.wounds import BODY, shift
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
    targets = list({target.key: target for target in targets}.values())
    _insist_legal(context, attacker, blow, targets)
    house, before = context.house, attacker.sheet
    means = " unarmed" if blow.action == arms.UNARMED else f" with {blow.name}"
    title = f"{attacker.name} attacks {listed(target.name for target in targets)}"
    outcome: Outcome[Sheet] = Outcome(title if attacker.hidden else title + means)
    outcome.unmask(attacker, means)

    roll, hits = combat_roll(house, context.own_dice, blow.dice, blow.skill, blow.track)
    dealt = blow.dealt(house, hits, situation)
    working = totalled(roll, blow.damage, blow.modifier + situation, dealt, "damage")
    arithmetic = working + blow.effects.aside if hits else "no successes"
    numbers = roll.numbers | {"damage": dealt}
    outcome.show(attacker, structs.replace(roll, arithmetic=arithmetic, numbers=numbers))
    # What followed goes below all the dice, so that the card reads in the order of the arithmetic.
    aftermath: Outcome[Sheet] = Outcome("")
    outcome.basis = basis = Attack(
        attacker.key, blow.track, COMBAT_XP * house.combat_xp, blow.damage_type
    )
    for target in targets:
        stopped = _defend(context, outcome, aftermath, target, blow, hits, cover)
        basis.losses[target.key] = loss = max(0, dealt - stopped)
        if not hits:
            basis.would[target.key] = max(0, blow.dealt(house, 1, situation) - stopped)
        if hits and (stopped or len(targets) > 1):
            aftermath.tell(target, _loss(target, blow, dealt, stopped, attacker), "harm")
        shift(aftermath, aftermath.latest(target), blow.damage_type, -loss)
    losses = basis.losses.values()
    if hits and house.combat_xp:
        attacker = award(aftermath, attacker, Award(attacker.key, blow.track, COMBAT_XP))
    outcome.absorb(aftermath)
    if thing := blow.power or blow.weapon:
        impact = impacts.of(thing, attacker)
        for target, loss in zip(targets, losses, strict=True):
            impacts.attempt(BODY, context, outcome, target, impact, succeeds=loss > 0)
    if blow.weapon:
        belongings.shoot(outcome, attacker, blow.weapon)

    if not hits:
        outcome.conclude("Miss", "bad")
    elif not any(losses):
        outcome.conclude("No damage", "mixed")
    else:
        in_all = " in all" if sum(map(bool, losses)) > 1 else ""
        outcome.conclude(f"{sum(losses)} {blow.damage_type.title()}{in_all}", "good")
    if blow.power:
        pay(context, outcome, attacker, before, blow.power.school, blow.level)
    return outcome


def _insist_legal(
    context: RuleContext[House],
    attacker: Actor[Sheet],
    blow: Strike,
    targets: Sequence[Actor[Sheet]],
) -> None:
    if any(target.key == attacker.key for target in targets):
        raise Refusal("Choose a target other than the attacker.")
    if blow.power and blow.power.effect != "attack":
        raise Refusal("That power is not an attack.")
    insist_free(context, attacker)
    if blow.power:
        insist_can_use(context, attacker, blow.power, blow.level)
    if blow.weapon:
        belongings.insist_loaded(context, attacker, blow.weapon)
    most = blow.power.targets if blow.power else 1
    if len(targets) > most:
        context.object("too-many-targets", f"That attack reaches {count(most, 'target')} at most.")
    for target in targets:
        if target.sheet.dead:
            context.object("target-dead", f"{target.name} is already dead.")


def _defend(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    aftermath: Outcome[Sheet],
    target: Actor[Sheet],
    blow: Strike,
    attack_hits: int,
    cover: int,
) -> int:
    house = context.house
    defence = arms.guard(house, target.sheet, blow.attack_type)
    if defence is None:
        if attack_hits:
            outcome.tell(target, _undefended(target, blow))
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
    target: Actor[Sheet], blow: Strike, dealt: int, stopped: int, attacker: Actor[Sheet]
) -> str:
    loss = max(0, dealt - stopped)
    dice_shown = not (attacker.hidden or attacker.dice_hidden or target.dice_hidden)
    if not loss:
        return f"{target.true_name} {'stops all of it' if dealt else 'is unharmed'}."
    stops = f"stops {stopped} of the {dealt}, and " if dice_shown and stopped else ""
    return f"{target.true_name} {stops}loses {loss} {blow.damage_type.title()}."


def _undefended(target: Actor[Sheet], blow: Strike) -> str:
    if not target.sheet.conscious:
        return f"{target.true_name} is down, and makes no defence roll."
    kind = blow.attack_type.title()
    # A creature's gear is the RM's secret until it stops a blow.
    useless = [a.name for a in target.sheet.armour.values() if target.kind == "player"]
    if useless:
        return (
            f"No defence roll: {target.true_name}'s {listed(useless)} "
            f"{'gives' if len(useless) == 1 else 'give'} no protection against {kind} attacks."
        )
    return f"No defence roll: {target.true_name} has no protection against {kind} attacks."
