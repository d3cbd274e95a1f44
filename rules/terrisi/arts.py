"""Saves and protection, for abilities that are not attacks."""

from rules.abilities.using import Arts
from rules.outcome import Actor, RuleContext
from rules.terrisi import checks
from rules.terrisi.checks import Ask
from rules.terrisi.house import House
from rules.terrisi.items import FORMULA_NAMES, Save
from rules.terrisi.sheet import Sheet
from rules.terrisi.wounds import BODY, insist_able


def _ask(save: Save) -> Ask:
    if save.skill:
        return Ask(kind="skill", skill=save.skill, modifier=save.modifier)
    return Ask(attribute=save.attribute, target=save.target, needed=save.needed)


def _chance(context: RuleContext[House], actor: Actor[Sheet], ask: Ask) -> float:
    insist_able(context, actor)
    return checks.challenge(actor.sheet, ask).chance


ARTS = Arts[Sheet, House](
    body=BODY,
    attributes=FORMULA_NAMES,
    ask=_ask,
    answer=lambda context, actor, ask: checks.check(context, actor, ask, called=True),
    chance=_chance,
    protections=lambda house, sheet, ability, where: {sheet.protection(where): 1.0},  # type: ignore[arg-type]
)
