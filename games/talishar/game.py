"""Registers Talishar, and adapts its rules to what shared code asks of a game."""

from campaigns.game import Creation, Game, Power, Prospect, Question, Sample, register
from characters.creation_forms import OnePageConcepts
from games.talishar import catalogue, sample
from games.talishar.creation_forms import TalisharDraft, TalisharPaper
from games.talishar.forms import TalisharCallForm
from games.talishar.panel import TalisharSheet
from games.talishar.reference import reference_context
from games.talishar.terms import TERMS
from rules import effects, starters, things
from rules.outcome import Actor, Outcome, RuleContext
from rules.talishar import arms, checks, creation, editing, importing, powers, rulings, tactics
from rules.talishar.asks import Ask
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES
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
    strikes = (arms.strike(sheet, action) for action in arms.actions(sheet))
    usable = (s for s in strikes if (s.skill_level if s.power else arms.is_loaded(sheet, s)))
    named = {strike.action: strike.name for strike in usable}
    return named | {arms.OTHER: "Something else"}


def repeatable(house: House, sheet: Sheet, action: str, level: int | None) -> int:
    if action == arms.OTHER or action not in actions(house, sheet):
        return 0
    blow = arms.strike(sheet, action, level)
    if tactics.affordable(sheet, blow) != blow or blow.level > arms.strike(sheet, action).level:
        return 0
    return blow.power.targets if blow.power else 1


def other_powers(sheet: Sheet) -> list[Power]:
    return [
        Power(action, power.name, "talishar-power", "action", action)
        for key, power in things.by_name(sheet.powers)
        if (action := arms.POWER + key)
        and power.effect != "attack"
        and sheet.level_in(power.school)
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


def undo_dependencies(sheet: Sheet) -> dict[str, object]:
    return {
        "abilities": (
            [attribute.full for _, attribute in sorted(sheet.attributes.items())],
            effects.undo_dependencies(sheet),
        ),
        "arms": (sheet.weapons, sheet.armour, sheet.wards, sheet.powers),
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
    sample=Sample(sample.NAME, sample.play, sample.ERRAND, sample.TRUTH),
    reference=reference_context,
    terms=TERMS,
    kinds=catalogue.KINDS,
    starter=starters.load("rules.talishar"),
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
    spawn=lambda creature, shelves: creation.spawn(creature, shelves["power"]),
    flaw=flaw,
    undo_dependencies=undo_dependencies,
    rekey=importing.rekey,
    retime=importing.retime,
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
    take_turn=tactics.take_turn,
    end_fight=powers.end_wards,
    questions=questions,
    alternatives=rulings.alternatives,
    overrule=rulings.overrule,
    party_note=party_note,
    forecast=tactics.forecast,
)
register(GAME)
