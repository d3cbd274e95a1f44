"""Registers Talislanta, and adapts its rules to what shared code asks of a game."""

from campaigns.game import (
    Creation,
    Deadline,
    Game,
    Particulars,
    Power,
    Prospect,
    Question,
    Sample,
    register,
)
from campaigns.models import Audience
from characters.creation_forms import OnePageConcepts
from games.talislanta import catalogue, figures, sample
from games.talislanta.combat import odds
from games.talislanta.creation_forms import TalislantaDraft, TalislantaPaper
from games.talislanta.forms import TalislantaCallForm
from games.talislanta.panel import TalislantaSheet
from games.talislanta.reference import reference_context
from games.talislanta.terms import TERMS
from rules import effects, starters
from rules.outcome import Actor, RuleContext
from rules.sheets import OTHER
from rules.talislanta import combat, creation, editing, importing, rolls, rulings, tactics, wounds
from rules.talislanta.asks import Ask
from rules.talislanta.house import House
from rules.talislanta.sheet import Sheet
from rules.talislanta.spells import castable
from rules.talislanta.system import SYSTEM


def prospect(
    context: RuleContext[House], actor: Actor[Sheet], ask: Ask, opponent: Actor[Sheet] | None
) -> Prospect:
    rolls.insist_able(context, actor, ask)
    attempt = rolls.attempt(actor, ask, opponent)
    if opponent and opponent.hidden:
        return Prospect(f"{attempt.rating}, opposed by someone unseen", "")
    return odds(context.house, attempt, ask.intent)


def actions(house: House, sheet: Sheet) -> dict[str, str]:
    named = {action: weapon.name for action, weapon in combat.arms(sheet).items()}
    return named | {OTHER: "Something else"}


def repeatable(house: House, sheet: Sheet, action: str, level: int | None) -> int:
    weapon = combat.arms(sheet).get(action)
    if weapon is None or not tactics.is_usable(house, sheet, action):
        return 0
    return weapon.reach(sheet, sheet.level_of(weapon))


def spells(sheet: Sheet) -> list[Power]:
    return [
        Power(f"spell:{key}", spell.name, "talislanta-cast", "spell", key)
        for key, spell in castable(sheet).items()
    ]


def particulars(ask: Ask) -> Particulars:
    audience = (
        Audience.SECRET if ask.blind else Audience.PRIVATE if ask.private else Audience.PUBLIC
    )
    return Particulars(ask.ready, ask.opponent, audience)


def deadlines(sheet: Sheet) -> dict[str, Deadline]:
    return {
        key: Deadline(study.ends, f"finishes learning {study.skill.name}")
        for key, study in sheet.studies.items()
    }


def undo_dependencies(sheet: Sheet) -> dict[str, object]:
    return {
        "abilities": (sheet.attributes, sheet.hit_points.full, effects.undo_dependencies(sheet)),
        "arms": (sheet.weapons, sheet.armour, sheet.spells, combat.best_defence(sheet)),
        "tiring": sheet.tiring,
        "dates": (sheet.studies, effects.dates(sheet)),
        **{f"skill:{key}": sheet.rating(skill) for key, skill in sheet.skills.items()},
    }


def questions(sheet: Sheet) -> list[Question]:
    if not (points := sheet.suggested_damage):
        return []
    return [Question("damage", f"would take {points} damage, and has {sheet.hit_points.current}")]


GAME = Game(
    system=SYSTEM,
    urls="games.talislanta.urls",
    sample=Sample(
        sample.NAME, sample.play, sample.ERRAND, sample.TRUTH, sample.FIGHTS, sample.SHOP
    ),
    reference=reference_context,
    terms=TERMS,
    kinds=catalogue.KINDS,
    starter=starters.load("rules.talislanta"),
    essentials=[("skill", "brawling")],
    sections=catalogue.SECTIONS,
    creation=Creation(
        Sheet, TalislantaPaper, {"": TalislantaDraft}, ready=OnePageConcepts(TalislantaDraft)
    ),
    panel=TalislantaSheet.of,
    settle=editing.settle,
    receive=lambda sheet, record, shelves: creation.receive(sheet, record),
    spawn=creation.spawn,
    undo_dependencies=undo_dependencies,
    rekey=importing.rekey,
    deadlines=deadlines,
    retime=importing.retime,
    rested=importing.rested,
    ask=Ask,
    call_form=TalislantaCallForm,
    prospect=prospect,
    answer=rolls.roll,
    particulars=particulars,
    actions=actions,
    repeatable=repeatable,
    powers=spells,
    insist_able=lambda context, actor: rolls.insist_able(context, actor, Ask()),
    reeling=wounds.is_reeling,
    tactics=tactics.TACTICS,
    figures=figures.FIGURES,
    take_action=tactics.TACTICS.take_action,
    questions=questions,
    alternatives=rulings.alternatives,
    overrule=rulings.overrule,
    forecast=tactics.forecast,
)
register(GAME)
