"""The daily allowance of power levels, and the strain of going past it."""

from typing import NamedTuple

from msgspec import structs

from rules.outcome import Actor, Outcome, RuleContext
from rules.report import Award
from rules.talishar.checks import Challenge, challenge, side_check
from rules.talishar.house import House
from rules.talishar.items import AttributeName, Power, School
from rules.talishar.sheet import Sheet
from rules.talishar.traits import award, trait
from rules.talishar.wounds import shift
from rules.words import count, percent

STRAINED: dict[School, AttributeName] = {"magic": "physical", "psionic": "mental"}


class Strain(NamedTuple):
    attribute: AttributeName
    excess: int
    test: Challenge

    @property
    def warning(self) -> str:
        return (
            f"{self.attribute.title()} check, CN {self.test.cn}, risks "
            f"{count(self.excess, 'level')} ({percent(1 - self.test.chance)} to fail)"
        )


def allowance_left(sheet: Sheet, school: School) -> int:
    """Negative once it is overspent, because strain adds up through the day."""
    return sheet.level_in(school) - sheet.used_today.get(school, 0)


def safest_level(sheet: Sheet, school: School, wanted: int) -> int:
    """As near to `wanted` as today's allowance covers. With none left, 1 strains least."""
    return max(1, min(wanted, allowance_left(sheet, school)))


def strain(house: House, sheet: Sheet, school: School, level: int) -> Strain | None:
    excess = level - allowance_left(sheet, school)
    if excess <= 0:
        return None
    subject = trait(sheet, STRAINED[school])
    task = max(0, subject.current) + excess
    return Strain(subject.attribute, excess, challenge(house, sheet, subject, task))


def insist_can_use(
    context: RuleContext[House], actor: Actor[Sheet], power: Power, level: int
) -> None:
    if actor.sheet.level_in(power.school) < 1:
        context.object(
            "untrained", f"That takes {power.school.title()} 1, which {actor.name} lacks."
        )
    if level > (most := actor.sheet.level_of(power)):
        context.object("level-too-high", f"{actor.name} has that power only at level {most}.")


def pay(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    actor: Actor[Sheet],
    before: Sheet,
    school: School,
    level: int,
) -> None:
    """Spend `level` of the allowance that the sheet had `before` the power earned it any XP."""
    risk = strain(context.house, before, school, level)
    used = before.used_today.get(school, 0) + level
    actor = outcome.latest(actor)
    actor = outcome.change(actor, used_today=actor.sheet.used_today | {school: used})
    outcome.confide(actor, f"{school.title()} used today: {used} of {before.level_in(school)}.")
    if risk is None:
        return
    roll = risk.test.roll(context.dice, risk.attribute.title())
    roll = structs.replace(roll, arithmetic=f"Strain: {risk.test.terms}")
    loss = min(risk.excess, max(0, actor.sheet.attributes[risk.attribute].current))
    step = side_check(
        actor, f"{actor.name}'s strain", roll, risk.attribute, risk.test.xp, swing=loss
    )
    if roll.passed:
        step.tell(actor, f"{actor.true_name} bears the strain.")
        award(step, actor, Award(actor.key, risk.attribute, risk.test.xp))
    else:
        cost = f"The strain costs {actor.true_name} {loss} {risk.attribute.title()}."
        step.tell(actor, cost, "harm")
        shift(step, actor, risk.attribute, -loss)
    outcome.include(step)
