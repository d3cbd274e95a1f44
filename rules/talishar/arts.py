"""Saves and protection, for abilities that are not attacks."""

from dataclasses import replace

from rules.abilities.using import Arts
from rules.outcome import Actor, Outcome, RuleContext
from rules.talishar import arms, checks, combat
from rules.talishar.asks import Ask, Task
from rules.talishar.house import House
from rules.talishar.items import FORMULA_NAMES, Save, SkillKind
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL
from rules.talishar.wounds import BODY


def _ask(save: Save) -> Ask:
    task = Task(save.task, save.relative)
    if not save.skill:
        return Ask(track=save.attribute, task=task)
    skill = SkillKind(key=save.skill.key, name=save.skill.name, attribute=save.attribute)
    return Ask(track=SKILL + skill.key, skill=skill, task=task)


def _forced(context: RuleContext[House]) -> RuleContext[House]:
    """Being in training keeps nobody from dodging."""
    return replace(context, waived={"in-training"})


def _answer(context: RuleContext[House], actor: Actor[Sheet], ask: Ask) -> Outcome[Sheet]:
    subject = ask.subject(actor.sheet)
    task = ask.task.faced_by(subject)
    return checks.check(_forced(context), actor, subject, task, ask.modifier, called=True)


def _chance(context: RuleContext[House], actor: Actor[Sheet], ask: Ask) -> float:
    subject = ask.subject(actor.sheet)
    checks.insist_able(_forced(context), actor, subject)
    task = ask.task.faced_by(subject)
    return checks.challenge(context.house, actor.sheet, subject, task, ask.modifier).chance


ARTS = Arts[Sheet, House](
    body=BODY,
    attributes=FORMULA_NAMES,
    ask=_ask,
    answer=_answer,
    chance=_chance,
    protections=lambda house, sheet, ability, where: arms.protections(house, sheet, ability),
    defend=combat.defend,
)
