"""Attacks, and turning their hits into wounds."""

from collections.abc import Sequence
from itertools import cycle, islice

from msgspec import structs

from rules import belongings, effects, impacts
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import EVERYONE, RM, Die, Heading, Roll
from rules.terrisi import arms, fate
from rules.terrisi.arms import Strike
from rules.terrisi.attributes import TITLES
from rules.terrisi.basis import Attack, Shot
from rules.terrisi.house import House
from rules.terrisi.items import LOCATIONS, PLACES, Location
from rules.terrisi.sheet import MAX_BLOWS, VITAL, Blow, Sheet
from rules.terrisi.wounds import BODY, insist_able, shift
from rules.words import count, listed, term

MAX_SHOTS = 10


def attack(
    context: RuleContext[House],
    attacker: Actor[Sheet],
    action: str,
    targets: Sequence[Actor[Sheet]],
    shots: int | None = None,
    modifier: int = 0,
) -> Outcome[Sheet]:
    """`shots` defaults to all that the weapon allows. They go to the targets in rotation."""
    strike = arms.strike(context.house, attacker.sheet, action)
    targets = list({target.key: target for target in targets}.values())
    shots = strike.shots if shots is None else shots
    _insist_legal(context, attacker, strike, targets, shots)
    means = " unarmed" if action == arms.UNARMED else f" with {strike.weapon.name}"
    seen = "" if attacker.hidden else means
    verb = "attacks" if strike.weapon.style in ("hand", "thrown") or attacker.hidden else "shoots"
    names = listed(target.name for target in targets)
    outcome: Outcome[Sheet] = Outcome(f"{attacker.name} {verb} {names}{seen}")
    outcome.unmask(attacker, means)

    blow = Blow(source=attacker.name + seen, damage=strike.weapon.damage, bonus=strike.bonus)
    impact, waits = impacts.of(strike.weapon, attacker), context.house.wounding == "gm"
    if impact and waits:
        blow = structs.replace(blow, impact=impact)
    outcome.basis = basis = Attack(attacker.key, blow, [])
    for target in islice(cycle(targets), shots):
        pool = strike.against(target.sheet, modifier)
        roll = pool.roll(context.own_dice, TITLES[strike.attribute])
        if len(targets) > 1:
            roll = structs.replace(roll, arithmetic=f"At {target.name}: {roll.arithmetic}")
        outcome.show(attacker, roll)
        basis.shots.append(Shot(target.key, bool(roll.passed)))
    struck = basis.hits
    outcome.conclude(verdict_for(len(struck), shots), "good" if struck else "bad")

    for shot in struck:
        land(context, outcome, next(t for t in targets if t.key == shot.target), blow, shot)
    for target in () if waits else targets:
        impacts.attempt(BODY, context, outcome, target, impact, succeeds=target.key in basis.hurt)
    belongings.shoot(outcome, attacker, strike.weapon, shots)
    if struck and waits:
        outcome.note("The GM decides where it lands, and how hard.", "ruling")
    if strike.weapon.curse:
        seen_by = RM if attacker.hidden else EVERYONE
        step: Outcome[Sheet] = Outcome("The curse stirs")
        step.parts.append(Heading(step.title, seen_by=seen_by))
        held = fate.struggle(context, step, attacker, strike.weapon.curse, context.dice)
        step.tone = "good" if held else "bad"
        outcome.include(step, seen_by)
    return outcome


def suggested(sheet: Sheet, blow: Blow, location: Location) -> int:
    """The wounds that the GM starts from."""
    return max(0, blow.damage + blow.bonus - sheet.protection(location))


def place(
    context: RuleContext[House], target: Actor[Sheet], location: Location, wounds: int | None = None
) -> Outcome[Sheet]:
    """The GM's ruling on the oldest hit that waits. With 0 wounds it comes to nothing."""
    blow, *rest = _waiting(target)
    outcome: Outcome[Sheet] = Outcome(f"{target.name} is hit by {blow.source}")
    target = outcome.change(target, blows=tuple(rest))
    dealt = _wound(context, outcome, target, blow, location, wounds)
    outcome.conclude(count(dealt, "wound") if dealt else "No wound", "bad" if dealt else "mixed")
    return outcome


def place_by_dice(context: RuleContext[House], target: Actor[Sheet]) -> Outcome[Sheet]:
    """The GM leaves every hit that waits to the dice."""
    blows = _waiting(target)
    outcome: Outcome[Sheet] = Outcome(f"{target.name} takes {count(len(blows), 'hit')}")
    outcome.change(target, blows=())
    for blow in blows:
        _roll_location(context, outcome, outcome.latest(target), blow)
    return outcome


def dismiss(target: Actor[Sheet]) -> Outcome[Sheet]:
    """The GM rules that the hits that wait do no harm."""
    hits = count(len(_waiting(target)), "hit")
    outcome: Outcome[Sheet] = Outcome(f"{target.name} shrugs off {hits}", "No wound", "mixed")
    outcome.change(target, blows=())
    return outcome


def is_reeling(sheet: Sheet) -> bool:
    """The hits that wait would be mortal, if the GM placed them so."""
    return sheet.able and any(
        sum(suggested(sheet, blow, vital) for blow in sheet.blows) >= sheet.wounds_left(vital)
        for vital in VITAL
    )


def verdict_for(hits: int, shots: int) -> str:
    return "Miss" if not hits else "Hit" if shots == 1 else f"{hits} of {shots} hit"


def _insist_legal(
    context: RuleContext[House],
    attacker: Actor[Sheet],
    strike: Strike,
    targets: Sequence[Actor[Sheet]],
    shots: int,
) -> None:
    if any(target.key == attacker.key for target in targets):
        raise Refusal("Choose a target other than the attacker.")
    if len(targets) > shots:
        raise Refusal(f"{count(shots, 'attack')} cannot reach {len(targets)} targets.")
    insist_able(context, attacker)
    if strike.hindrance:
        context.object("hindered", f"{attacker.name} {strike.hindrance}.")
    if shots > strike.shots:
        most = count(strike.shots, "attack")
        context.object("too-many-targets", f"{attacker.name} has {most} a round with that.")
    for target in targets:
        if len(target.sheet.blows) + shots > MAX_BLOWS:
            raise Refusal(f"The GM must first place the hits that {target.name} has taken.")
        if target.sheet.gone:
            raise Refusal(f"{target.name} is out of the fight for good.")


def land(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    target: Actor[Sheet],
    blow: Blow,
    shot: Shot,
) -> None:
    """Wound the target, and note on the `shot` where and how much. Or leave that to the GM."""
    before = outcome.latest(target)
    if context.house.wounding == "dice":
        shot.location = _roll_location(context, outcome, before, blow)
        left = outcome.latest(target).sheet.wounds_left(shot.location)
        shot.lost = before.sheet.wounds_left(shot.location) - left
    else:
        outcome.change(before, blows=(*before.sheet.blows, blow))


def _roll_location(
    context: RuleContext[House], outcome: Outcome[Sheet], target: Actor[Sheet], blow: Blow
) -> Location:
    face = context.dice.roll(len(LOCATIONS))
    location = LOCATIONS[face - 1]
    die = Die(len(LOCATIONS), (face,))
    outcome.show(target, Roll(target.name, "Location", (die,), PLACES[location].capitalize()))
    _wound(context, outcome, target, blow, location, None)
    return location


def _wound(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    target: Actor[Sheet],
    blow: Blow,
    location: Location,
    wounds: int | None,
) -> int:
    usual = suggested(target.sheet, blow, location)
    wounds = usual if wounds is None else wounds
    taken = count(wounds, "wound") if wounds else "no wound"
    outcome.tell(target, f"{target.true_name} takes {taken} to the {PLACES[location]}.", "harm")
    # The working holds numbers from two sheets, and only the GM may read both.
    armour = target.sheet.protection(location)
    bonus = f"{term(blow.bonus)} for Strength" if blow.bonus else ""
    stops = f", and armour stops {armour}" if armour else ""
    aside = effects.adjustment(target.sheet, "protection").aside
    working = f"The blow deals {blow.damage}{bonus}{stops}{aside}."
    if wounds != usual:
        outcome.note(f"{working} The GM chose {wounds} in place of {usual}.", "ruling", RM)
    elif bonus or stops or aside:
        outcome.note(working, "", RM)
    wounded = shift(outcome, target, location, -wounds)
    if blow.impact and wounded != target:
        impacts.apply(BODY, context, outcome, wounded, blow.impact)
    return wounds


def _waiting(target: Actor[Sheet]) -> tuple[Blow, ...]:
    if not target.sheet.blows:
        raise Refusal(f"{target.name} has no hit waiting to be placed.")
    return target.sheet.blows
