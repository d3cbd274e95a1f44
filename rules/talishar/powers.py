"""Powers that are not attacks. Those that are, and their odds, are in `combat`."""

from collections.abc import Iterator, Sequence

from msgspec import structs

from rules import formulas
from rules.abilities import costs, using
from rules.abilities.leanings import is_safe_for_user
from rules.abilities.model import lead
from rules.abilities.odds import save_landings
from rules.abilities.plan import Landing
from rules.abilities.results import Healing, Ward
from rules.abilities.settling import Landed, settle
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Roll
from rules.talishar import arms, checks
from rules.talishar.arms import Strike
from rules.talishar.arts import ARTS
from rules.talishar.basis import Check, Roller
from rules.talishar.combat import combat_roll, totalled
from rules.talishar.house import House
from rules.talishar.items import Power, SkillKind
from rules.talishar.sheet import Sheet
from rules.talishar.strain import insist_can_use, pay
from rules.talishar.traits import SKILL, Trait, trait
from rules.words import listed


def school_trait(sheet: Sheet, power: Power) -> Trait:
    key = sheet.best_skill(power.school) or power.school
    return trait(sheet, SKILL + key, {key: SkillKind(name=key.title(), attribute="mental")})


def takes_a_check(power: Power) -> bool:
    """Out of a fight. Healing is rolled as it is in one, since it counts successes."""
    return power.roll == "attack" or (power.roll == "casting" and not power.does(Healing))


def is_sure(power: Power) -> bool:
    """In a fight, raising a ward takes no roll."""
    return power.does(Ward) and not power.does(Healing)


def use(
    context: RuleContext[House],
    actor: Actor[Sheet],
    casting: Strike,
    targets: Sequence[Actor[Sheet]] = (),
    *,
    task: int | None = None,
    called: bool = False,
) -> Outcome[Sheet]:
    """Out of combat, pass a `task` level. An attack is then only a check, and the RM narrates.

    With no target it is for its user, unless it may harm: then the RM says what comes of it.
    """
    power = casting.power
    if power is None:
        raise Refusal("That is a weapon, not a power.")
    targets = using.distinct(targets)
    checks.insist_free(context, actor)
    insist_can_use(context, actor, power, casting.level)
    using.insist_usable(context, actor, power, casting.level, len(targets))
    on = f" on {listed(target.name for target in targets)}" if targets else ""
    if not targets and is_safe_for_user(power, context.effects):
        targets = [actor]

    if power.roll in ("save", "none"):
        outcome = using.resolve(ARTS, context, actor, power, targets, level=casting.level)
    else:
        outcome = _cast(context, actor, casting, power, targets, task, called)
    what = "a power" if actor.hidden else f"{power.name} at level {casting.level}"
    outcome.title = f"{actor.name} uses {what}{on}"
    outcome.unmask(actor, f" with {power.name} at level {casting.level}")
    if power.description and not power.results and outcome.tone != "bad":
        outcome.tell(actor, power.description)
    costs.pay(outcome, actor, casting.action, power, casting.level)
    pay(context, outcome, actor, actor.sheet, power.school, casting.level)
    return outcome


def landings(
    house: House, caster: Actor[Sheet], casting: Strike, target: Actor[Sheet], task: int | None
) -> Iterator[tuple[Landing, float]]:
    """Every way that a power that is no attack can go, with its chance."""
    assert casting.power is not None
    power, hits = casting.power, {1: 1.0}
    if power.roll != "casting":
        yield from save_landings(ARTS, house, power, target)
        return
    if task is not None and takes_a_check(power):
        chance = checks.challenge(
            house, caster.sheet, school_trait(caster.sheet, power), task
        ).chance
        hits = {0: 1 - chance, 1: chance}
    elif not is_sure(power):
        hits = dict(enumerate(checks.successes(casting.dice, arms.die_chance(house))))
    for stops, q in using.protections(ARTS, house, target, power).items():
        yield from ((_landing(caster, target, each, stops), p * q) for each, p in hits.items())


def _cast(
    context: RuleContext[House],
    actor: Actor[Sheet],
    casting: Strike,
    power: Power,
    targets: Sequence[Actor[Sheet]],
    task: int | None,
    called: bool,
) -> Outcome[Sheet]:
    hits, outcome = 1, Outcome[Sheet]("", "In force", "good")
    if task is not None and takes_a_check(power):
        school = school_trait(actor.sheet, power)
        outcome = checks.check(context, actor, school, task, called=called)
        hits = int(outcome.tone == "good")
    elif not is_sure(power):
        dice = context.own_dice
        roll, hits = combat_roll(context.house, dice, casting.dice, casting.skill, casting.track)
        outcome.show(actor, roll)
        outcome.judge(roll.passed)
        outcome.basis = Check([Roller(actor.key, casting.track)])
    if power.roll == "attack" or not power.results:
        return outcome

    basis = outcome.basis if isinstance(outcome.basis, Landed) else Landed()
    targets = using.begin(context, outcome, basis, actor, power, casting.level, targets)
    for target in using.or_nobody(targets):
        stops = using.protection(ARTS, context, outcome, target, power)
        basis.landings.append(_landing(actor, target, hits, stops))
    if hits:
        _show_healing(outcome, basis)
    settle(ARTS.body, context, outcome, basis, [*targets, actor])
    return outcome


def _landing(caster: Actor[Sheet], target: Actor[Sheet] | None, hits: int, stops: int) -> Landing:
    """Healing is for each success. A failure counts one, in case it is ruled a success."""
    bonus = caster.sheet.attributes["mental"].modifier
    return using.landing(
        target, succeeded=hits > 0, times=max(1, hits), bonus=bonus, least=1, stops=stops
    )


def _show_healing(outcome: Outcome[Sheet], basis: Landed) -> None:
    assert basis.use is not None
    if (first := lead(basis.use.results, is_attack=False)) is not None:
        roll, landing = outcome.parts[0], basis.landings[0]
        assert isinstance(roll, Roll)
        each = formulas.value(basis.use.results[first].formula or 0)
        levels = max(landing.least, each * landing.times + landing.bonus)
        arithmetic = totalled(roll, each, landing.bonus, levels, "healing")
        outcome.parts[0] = structs.replace(roll, arithmetic=arithmetic)
