"""Saves and protection, for abilities that are not attacks."""

from rules.abilities.using import Arts
from rules.outcome import Actor, RuleContext
from rules.talislanta import action_table, rolls
from rules.talislanta.asks import Ask
from rules.talislanta.house import House
from rules.talislanta.items import FORMULA_NAMES
from rules.talislanta.sheet import Sheet
from rules.talislanta.wounds import BODY


def _chance(context: RuleContext[House], actor: Actor[Sheet], ask: Ask) -> float:
    rolls.insist_able(context, actor, ask)
    return action_table.chance(context.house, rolls.attempt(actor, ask).modifier)


ARTS = Arts[Sheet, House](
    body=BODY,
    attributes=FORMULA_NAMES,
    ask=lambda save: Ask(skill=save.skill, attribute=save.attribute, difficulty=save.difficulty),
    answer=rolls.roll,
    chance=_chance,
    protections=lambda house, sheet, ability, where: {sheet.protection: 1.0},
)
