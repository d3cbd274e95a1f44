"""Registers Talishar, and adapts its rules to what shared code asks of a game."""

from campaigns.game import Creation, Deadline, Game, Power, Prospect, Question, Sample, register
from characters.creation_forms import OnePageConcepts
from games.talishar import catalogue, figures, sample
from games.talishar.creation_forms import TalisharDraft, TalisharPaper
from games.talishar.forms import TalisharCallForm
from games.talishar.panel import TalisharSheet
from games.talishar.reference import reference_context
from games.talishar.terms import TERMS
from rules import effects, starters, things
from rules.abilities.model import MAX_TARGETS
from rules.calendars.presets import LANTERN_YEARS
from rules.outcome import Actor, Outcome, RuleContext
from rules.sheets import OTHER
from rules.talishar import arms, checks, creation, editing, importing, rulings, tactics
from rules.talishar.asks import Ask
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, Gear
from rules.talishar.power_level import party_level
from rules.talishar.sheet import Sheet
from rules.talishar.system import SYSTEM
from rules.talishar.traits import traits
from rules.words import count, listed, percent


def prospect(context: RuleContext[House], actor: Actor[Sheet], ask: Ask, _: object) -> Prospect:
    subject = ask.subject(actor.sheet)
    checks.insist_able(context, actor, subject)
    task = ask.task.faced_by(subject)
    test = checks.challenge(context.house, actor.sheet, subject, task, ask.modifier)
    untrained = "Untrained: " if subject.is_skill and not subject.level else ""
    return Prospect(untrained + test.terms, percent(test.chance), odds=test.chance)


def answer(context: RuleContext[House], actor: Actor[Sheet], ask: Ask, _: object) -> Outcome[Sheet]:
    subject = ask.subject(actor.sheet)
    task = ask.task.faced_by(subject)
    return checks.check(context, actor, subject, task, ask.modifier, called=True)


def actions(house: House, sheet: Sheet) -> dict[str, str]:
    strikes = (arms.strike(sheet, action) for action in sheet.offered)
    usable = (s for s in strikes if arms.is_loaded(sheet, s) and (s.skill_level or not s.power))
    # Gear that is not an attack can be used whatever was declared, so it is not offered.
    named = {s.action: s.name for s in usable if s.ability.roll == "attack" or not _is_gear(s)}
    return named | {OTHER: "Something else"}


def _is_gear(strike: arms.Strike) -> bool:
    return isinstance(strike.ability, Gear)


def repeatable(house: House, sheet: Sheet, action: str, level: int | None) -> int:
    if action == OTHER or action not in actions(house, sheet):
        return 0
    blow = arms.strike(sheet, action, level)
    if blow.ability.roll != "attack" or not tactics.is_safe(house, sheet, blow):
        return 0
    return MAX_TARGETS if blow.ability.targets.shape else blow.ability.reach(sheet, blow.level)


def other_powers(sheet: Sheet) -> list[Power]:
    return [
        Power(action, power.name, "talishar-power", "action", action)
        for key, power in things.by_name(sheet.powers)
        if (action := arms.POWER + key) and power.roll != "attack" and sheet.level_in(power.school)
    ]


def flaw(sheet: Sheet) -> str:
    lacking = [name for name in ATTRIBUTES if name not in sheet.attributes]
    return f"it lacks {listed(lacking)}" if lacking else ""


def questions(sheet: Sheet) -> list[Question]:
    found = [Question("death", "has taken a mortal wound")] if sheet.dying else []
    if (course := sheet.course) and course.ends is None:
        wish = f"asks to train {course.name} to {course.level}: {count(course.level, 'week')}"
        found.append(Question("training", wish))
    return found


def deadlines(sheet: Sheet) -> dict[str, Deadline]:
    if not (course := sheet.course) or course.ends is None:
        return {}
    return {"course": Deadline(course.ends, f"finishes training {course.name}")}


def undo_dependencies(sheet: Sheet) -> dict[str, object]:
    return {
        "abilities": (
            [attribute.full for _, attribute in sorted(sheet.attributes.items())],
            effects.undo_dependencies(sheet),
        ),
        "arms": (sheet.weapons, sheet.armour, sheet.powers),
        "dates": (sheet.course, effects.dates(sheet)),
        **{each.track: each.current for each in traits(sheet)},
    }


def party_note(house: House, sheets: list[Sheet]) -> str:
    level = party_level(house, [sheet for sheet in sheets if not sheet.dead])
    if level is None:
        return ""
    return (
        f"The party's power level is {level.power}: combat {level.combat}, magic {level.magic}, "
        f"psionic {level.psionic}. Its average attribute is {level.attributes}."
    )


GAME = Game(
    system=SYSTEM,
    urls="games.talishar.urls",
    sample=Sample(
        sample.NAME,
        sample.play,
        sample.ERRAND,
        sample.TRUTH,
        sample.FIGHTS,
        sample.SHOP,
        LANTERN_YEARS,
    ),
    reference=reference_context,
    terms=TERMS,
    kinds=catalogue.KINDS,
    starter=starters.load("rules.talishar"),
    essentials=catalogue.ESSENTIALS,
    sections=catalogue.SECTIONS,
    creation=Creation(
        creation.blank,
        TalisharPaper,
        {"": TalisharDraft},
        lambda house: creation.roll_up,
        OnePageConcepts(TalisharDraft),
    ),
    panel=TalisharSheet.of,
    settle=editing.settle,
    receive=catalogue.receive,
    spawn=creation.spawn,
    flaw=flaw,
    undo_dependencies=undo_dependencies,
    rekey=importing.rekey,
    deadlines=deadlines,
    retime=importing.retime,
    rested=importing.rested,
    ask=Ask,
    call_form=TalisharCallForm,
    prospect=prospect,
    answer=answer,
    actions=actions,
    usual_action=arms.declared,
    declares=True,
    repeatable=repeatable,
    powers=other_powers,
    insist_able=checks.insist_free,
    tactics=tactics.TACTICS,
    figures=figures.FIGURES,
    take_action=tactics.TACTICS.take_action,
    questions=questions,
    alternatives=rulings.alternatives,
    overrule=rulings.overrule,
    party_note=party_note,
    forecast=tactics.forecast,
)
register(GAME)
