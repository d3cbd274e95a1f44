"""Powers that protect, heal, lay or lift effects, or are narrated. Attacks are in `combat`."""

from collections.abc import Mapping, Sequence

from msgspec import structs

from rules import impacts
from rules.effects import Effect
from rules.leanings import Leaning, leaning
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Roll
from rules.talishar import checks
from rules.talishar.arms import Strike
from rules.talishar.basis import Check, Roller
from rules.talishar.combat import combat_roll, totalled
from rules.talishar.house import House
from rules.talishar.items import Power, SkillKind
from rules.talishar.sheet import Sheet, Ward
from rules.talishar.strain import insist_can_use, pay
from rules.talishar.traits import SKILL, Trait, trait
from rules.talishar.wounds import BODY
from rules.words import count, listed


def school_trait(sheet: Sheet, power: Power) -> Trait:
    key = sheet.best_skill(power.school) or power.school
    return trait(sheet, SKILL + key, {key: SkillKind(name=key.title(), attribute="mental")})


def use(
    context: RuleContext[House],
    actor: Actor[Sheet],
    casting: Strike,
    targets: Sequence[Actor[Sheet]] = (),
    *,
    task: int | None = None,
    called: bool = False,
) -> Outcome[Sheet]:
    """Out of combat, pass a `task` level: every power but healing then needs a check.

    With no target it is for its user, unless it may harm: then the RM says what comes of it.
    """
    power = casting.power
    if power is None:
        raise Refusal("That is a weapon, not a power.")
    targets = list({target.key: target for target in targets}.values())
    checks.insist_free(context, actor)
    insist_can_use(context, actor, power, casting.level)
    if len(targets) > power.targets:
        context.object(
            "too-many-targets", f"That power reaches {count(power.targets, 'target')} at most."
        )

    if task is not None and power.effect != "heal":
        school = school_trait(actor.sheet, power)
        outcome = checks.check(context, actor, school, task, called=called)
    elif power.effect == "protect":
        outcome = Outcome("", "In force", "good")
    else:
        outcome = _in_combat(context, actor, casting)
    what = "a power" if actor.hidden else f"{power.name} at level {casting.level}"
    on = f" on {listed(target.name for target in targets)}" if targets else ""
    outcome.title = f"{actor.name} uses {what}{on}"
    outcome.unmask(actor, f" with {power.name} at level {casting.level}")

    if not targets and Leaning.HARMS not in leaning_of(power, context.effects):
        targets = [actor]
    if power.effect == "protect":
        for target in targets:
            ward = _ward(actor, target, power, casting.dice)
            if isinstance(outcome.basis, Check):
                outcome.basis.wards[target.key] = ward
            if outcome.tone == "good":
                protect(outcome, outcome.latest(target), ward)
    if power.effect != "attack":
        impact = impacts.of(power, actor, _healing(outcome, actor, power), power.damage_type)
        for target in targets:
            impacts.attempt(BODY, context, outcome, target, impact, succeeds=outcome.tone == "good")
    if power.effect == "narrated" and power.description and outcome.tone == "good":
        outcome.tell(actor, power.description)
    pay(context, outcome, actor, actor.sheet, power.school, casting.level)
    return outcome


def leaning_of(power: Power, known: Mapping[str, Effect]) -> Leaning:
    """A power reads only the numbers of its own kind, whatever else is filled in."""
    if power.effect == "attack":
        return Leaning.HARMS
    own = Leaning.HELPS if power.effect in ("protect", "heal") else Leaning.NEITHER
    return leaning(power, known, own)


def terms_of(power: Power) -> str:
    """A one-line summary of the power."""
    struck, kind = power.damage_type.title(), power.attack_type.title()
    does = {
        "attack": f"{kind} attack for {power.damage} {struck} a success",
        "protect": f"stops {power.protection} {kind} a success",
        "heal": f"heals {power.healing} {struck} a success",
    }
    return impacts.terms(power, does.get(power.effect, ""))


def restored_by(sheet: Sheet, power: Power, hits: int) -> int:
    return max(1, power.healing * hits + sheet.attributes["mental"].modifier)


def _healing(outcome: Outcome[Sheet], caster: Actor[Sheet], power: Power) -> int:
    """The levels healed, also written on the roll. A failure counts one success, for rulings."""
    if power.effect != "heal":
        return 0
    roll = outcome.parts[0]
    assert isinstance(roll, Roll)
    hits = roll.numbers["successes"]
    levels = restored_by(caster.sheet, power, max(1, hits))
    if hits:
        modifier = caster.sheet.attributes["mental"].modifier
        arithmetic = totalled(roll, power.healing, modifier, levels, "healing")
        outcome.parts[0] = structs.replace(roll, arithmetic=arithmetic)
    return levels


def _ward(caster: Actor[Sheet], target: Actor[Sheet], power: Power, level: int) -> Ward:
    # A ward is named on its bearer's sheet and in every defence roll.
    unseen = caster.hidden and target.key != caster.key
    ward = Ward(
        name=f"Unseen {power.attack_type} ward" if unseen else power.name,
        level=level,
        protection=power.protection,
        against=power.attack_type,
    )
    return ward if unseen else structs.replace(ward, key=power.key)


def protect(outcome: Outcome[Sheet], target: Actor[Sheet], ward: Ward) -> None:
    outcome.change(target, wards=target.sheet.wards | {ward.key: ward})
    outcome.tell(
        target,
        f"{target.true_name} has protection {ward.protection} against "
        f"{ward.against.title()} attacks until the fight ends.",
    )


def _in_combat(context: RuleContext[House], actor: Actor[Sheet], casting: Strike) -> Outcome[Sheet]:
    house, dice = context.house, context.own_dice
    roll, _ = combat_roll(house, dice, casting.dice, casting.skill, casting.track)
    outcome: Outcome[Sheet] = Outcome("")
    outcome.show(actor, roll)
    outcome.judge(roll.passed)
    outcome.basis = Check([Roller(actor.key, casting.track)])
    return outcome


def end_wards(actors: Sequence[Actor[Sheet]]) -> Outcome[Sheet]:
    outcome: Outcome[Sheet] = Outcome("")
    for actor in actors:
        if actor.sheet.wards:
            outcome.change(actor, wards={})
    return outcome
