"""Attacks, and turning their hits into wounds."""

from collections.abc import Iterator, Sequence
from itertools import cycle, islice

from msgspec import structs

from rules import effects
from rules.abilities import costs, settling, using
from rules.abilities.plan import Hit, Landing, Use, waiting, weigh
from rules.abilities.results import Damage
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import EVERYONE, RM, Die, Heading, Roll
from rules.resistances import sources
from rules.sheets import UNARMED
from rules.terrisi import arms, fate
from rules.terrisi.arms import Strike
from rules.terrisi.attributes import TITLES
from rules.terrisi.basis import Attack
from rules.terrisi.house import House
from rules.terrisi.items import LOCATIONS, PLACES, Location
from rules.terrisi.sheet import MAX_BLOWS, VITAL, Blow, Sheet
from rules.terrisi.wounds import BODY, insist_able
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
    weapon, targets = strike.weapon, using.distinct(targets)
    is_sweep = bool(weapon.targets.shape) or weapon.reach(attacker.sheet, 1) > 1
    is_sweep |= using.has_secret_reach(context, attacker, weapon)
    shots = shots or (len(targets) if is_sweep else strike.shots)
    _insist_legal(context, attacker, strike, targets, shots)
    means = " unarmed" if action == UNARMED else f" with {weapon.name}"
    seen = "" if attacker.hidden else means
    outcome: Outcome[Sheet] = Outcome("")
    outcome.basis = basis = Attack(attacker.key, attacker.name + seen)
    outcome.unmask(attacker, means)
    reached = using.begin(context, outcome, basis, attacker, weapon, 1, targets)
    shots, targets = shots - (len(targets) - len(reached)), reached
    verb = "attacks" if weapon.style in ("hand", "thrown") or attacker.hidden else "shoots"
    outcome.title = f"{attacker.name} {verb} {listed(target.name for target in targets)}{seen}"

    aimed = list(islice(cycle(targets), shots))
    for target in aimed:
        pool = strike.against(target.sheet, modifier)
        roll = pool.roll(context.own_dice, TITLES[strike.attribute])
        if len(targets) > 1:
            roll = structs.replace(roll, arithmetic=f"At {target.name}: {roll.arithmetic}")
        outcome.show(attacker, roll)
        basis.landings.append(unplaced(target, strike.bonus, hit=bool(roll.passed)))
    outcome.conclude(verdict_for(basis.hits, shots), "good" if basis.hits else "bad")

    settling.show_dice(outcome, basis)
    for shot, target in enumerate(aimed):
        if basis.landings[shot].succeeded:
            land(context, outcome, target, basis, shot)
    settling.settle(BODY, context, outcome, basis, [*targets, attacker])
    costs.pay(outcome, attacker, action, weapon, 1, shots)
    if any(shot.waits for shot in basis.landings):
        outcome.note("The GM decides where it lands, and how hard.", "ruling")
    if weapon.curse:
        seen_by = RM if attacker.hidden else EVERYONE
        step: Outcome[Sheet] = Outcome("The curse stirs")
        step.parts.append(Heading(step.title, seen_by=seen_by))
        held = fate.struggle(context, step, outcome.latest(attacker), weapon.curse, context.dice)
        step.tone = "good" if held else "bad"
        outcome.include(step, seen_by)
    return outcome


def landings(
    strike: Strike, target: Actor[Sheet], modifier: int = 0
) -> Iterator[tuple[Landing, float]]:
    """Every way that one shot can go, with its chance, if a d6 places it."""
    chance = strike.against(target.sheet, modifier).chance
    yield unplaced(target, strike.bonus, hit=False), 1 - chance
    hit = unplaced(target, strike.bonus, hit=True)
    for location in LOCATIONS:
        yield _located(hit, target.sheet, location), chance / len(LOCATIONS)


def unplaced(target: Actor[Sheet], bonus: int, *, hit: bool) -> Landing:
    """A shot that has no location. If even a miss does damage, the chest's armour counts."""
    stops = 0 if hit else target.sheet.protection("chest")
    return using.landing(target, succeeded=hit, bonus=bonus, stops=stops)


def blow_of(attack: Attack, shot: int) -> Blow:
    """That hit, as it waits for the GM on its target's sheet."""
    assert attack.use is not None
    return Blow(source=attack.source, hit=waiting(attack.use, attack.landings[shot]))


def suggested(sheet: Sheet, blow: Blow, location: Location) -> int:
    """The wounds that the GM starts from."""
    return weigh(blow.hit.use, _located(blow.hit.landing, sheet, location), {}).dealt


def unarmoured(use: Use, landing: Landing) -> int:
    """The wounds before the bonus, armour and resistances."""
    return weigh(use, Landing(target=landing.target, succeeded=True), {}).dealt


def place(
    context: RuleContext[House],
    target: Actor[Sheet],
    location: Location,
    wounds: int | None = None,
    others: Actors[Sheet] | None = None,
) -> Outcome[Sheet]:
    """The GM's ruling on the oldest hit that waits. With 0 wounds it does no damage.

    An attacker who gains from the damage must be among the `others`.
    """
    blow, *rest = _waiting(target)
    outcome: Outcome[Sheet] = Outcome(f"{target.name} is hit by {blow.source}")
    target = outcome.change(target, blows=tuple(rest))
    landing = structs.replace(_located(blow.hit.landing, target.sheet, location), instead=wounds)
    dealt = _tell_of_wound(context, outcome, target, blow.hit.use, landing)
    settling.decide(BODY, context, outcome, Hit(blow.hit.use, landing), target, others or {})
    outcome.conclude(count(dealt, "wound") if dealt else "No wound", "bad" if dealt else "mixed")
    return outcome


def place_by_dice(
    context: RuleContext[House], target: Actor[Sheet], others: Actors[Sheet] | None = None
) -> Outcome[Sheet]:
    """The GM leaves every hit that waits to the dice."""
    blows = _waiting(target)
    outcome: Outcome[Sheet] = Outcome(f"{target.name} takes {count(len(blows), 'hit')}")
    outcome.change(target, blows=())
    for hit in (blow.hit for blow in blows):
        target = outcome.latest(target)
        landing = _roll_location(context, outcome, target, hit.use, hit.landing)
        settling.decide(BODY, context, outcome, Hit(hit.use, landing), target, others or {})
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
    else:
        costs.insist_affordable(context, attacker, strike.weapon, 1)
    # Shots at targets beyond a secret reach are dropped later, with no objection to give it away.
    is_cut = using.has_secret_reach(context, attacker, strike.weapon) and shots == len(targets)
    if shots > strike.shots and not (strike.weapon.targets.shape or is_cut):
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
    attack: Attack,
    shot: int,
    met: Actor[Sheet] | None = None,
) -> None:
    """Give a hit its location, or leave that to the GM. One that does no damage needs none.

    For a ruling, `met` is the target as the attack found them.
    """
    assert attack.use is not None
    target, landing = outcome.latest(target), attack.landings[shot]
    if not any(isinstance(each, Damage) and each.to == "target" for each in attack.use.results):
        return
    if context.house.wounding == "dice":
        attack.landings[shot] = _roll_location(context, outcome, met or target, attack.use, landing)
    else:
        attack.landings[shot] = structs.replace(landing, waits=True)
        outcome.change(target, blows=(*target.sheet.blows, blow_of(attack, shot)))


def _located(landing: Landing, sheet: Sheet, location: Location) -> Landing:
    return structs.replace(
        landing,
        where=location,
        stops=sheet.protection(location),
        futile=not sheet.wounds_left(location),
        sources=sources(sheet),
    )


def _roll_location(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    target: Actor[Sheet],
    use: Use,
    landing: Landing,
) -> Landing:
    face = context.dice.roll(len(LOCATIONS))
    location = LOCATIONS[face - 1]
    die = Die(len(LOCATIONS), (face,))
    outcome.show(target, Roll(target.name, "Location", (die,), PLACES[location].capitalize()))
    landing = _located(landing, target.sheet, location)
    _tell_of_wound(context, outcome, target, use, landing)
    return landing


def _tell_of_wound(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    target: Actor[Sheet],
    use: Use,
    landing: Landing,
) -> int:
    usual = weigh(use, structs.replace(landing, instead=None), context.effects).dealt
    wounds = usual if landing.instead is None else landing.instead
    taken, place = count(wounds, "wound") if wounds else "no wound", landing.where.replace("_", " ")
    outcome.tell(target, f"{target.true_name} takes {taken} to the {place}.", "harm")
    # The working holds numbers from two sheets, and only the GM may read both.
    bonus = f"{term(landing.bonus)} for Strength" if landing.bonus else ""
    stops = f", and armour stops {landing.stops}" if landing.stops else ""
    aside = effects.adjustment(target.sheet, "protection").aside
    working = f"The blow deals {unarmoured(use, landing)}{bonus}{stops}{aside}."
    if wounds != usual:
        outcome.note(f"{working} The GM chose {wounds} in place of {usual}.", "ruling", RM)
    elif bonus or stops or aside:
        outcome.note(working, "", RM)
    return wounds


def _waiting(target: Actor[Sheet]) -> tuple[Blow, ...]:
    if not target.sheet.blows:
        raise Refusal(f"{target.name} has no hit waiting to be placed.")
    return target.sheet.blows
