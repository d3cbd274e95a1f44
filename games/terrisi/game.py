"""Registers Terrisi, and adapts its rules to what shared code asks of a game."""

from campaigns.game import Creation, Game, Particulars, Power, Prospect, Question, Sample, register
from games.terrisi import catalogue, figures, sample
from games.terrisi.checks import prospect_of
from games.terrisi.creation import Concepts
from games.terrisi.forms import TerrisiCallForm
from games.terrisi.panel import TerrisiSheet
from games.terrisi.paper import TerrisiPaper
from games.terrisi.reference import reference_context
from games.terrisi.steps import STEPS
from games.terrisi.terms import TERMS
from rules import effects, starters, things
from rules.abilities import costs
from rules.outcome import Actor, RuleContext
from rules.sheets import OTHER
from rules.terrisi import (
    arms,
    belongings,
    checks,
    combat,
    creation,
    editing,
    fate,
    importing,
    rulings,
    tactics,
    wounds,
)
from rules.terrisi.checks import Ask
from rules.terrisi.house import House
from rules.terrisi.sheet import Sheet
from rules.terrisi.system import SYSTEM


def prospect(context: RuleContext[House], actor: Actor[Sheet], ask: Ask, _: object) -> Prospect:
    if ask.kind == "fate":
        fate.insist_has_fate(actor)
    else:
        wounds.insist_able(context, actor)
    return prospect_of(checks.challenge(actor.sheet, ask))


def actions(house: House, sheet: Sheet) -> dict[str, str]:
    named = {action: weapon.name for action, weapon in arms.weapons(sheet).items()}
    return named | {OTHER: "Something else"}


def repeatable(house: House, sheet: Sheet, action: str, level: int | None) -> int:
    if action not in arms.weapons(sheet):
        return 0
    strike = arms.strike(house, sheet, action)
    is_barred = strike.hindrance or strike.weapon.curse or costs.lacking(sheet, strike.weapon, 1)
    return 0 if is_barred else strike.shots


def spells(sheet: Sheet) -> list[Power]:
    return [
        Power(f"spell:{key}", spell.name, "terrisi-cast", "spell", key)
        for key, spell in things.by_name(sheet.spells)
    ]


def undo_dependencies(sheet: Sheet) -> dict[str, object]:
    return {
        "state": sheet.fate.evil,
        "abilities": (sheet.attributes, effects.undo_dependencies(sheet)),
        "dates": effects.dates(sheet),
        "arms": (
            *(sheet.weapons, sheet.weapon_skills, sheet.armour, sheet.spells),
            *(sheet.caster, sheet.working_arms, fate.cursed_items(sheet)),
        ),
        **{f"skill:{key}": skill.percent for key, skill in sheet.skills.items()},
    }


def questions(sheet: Sheet) -> list[Question]:
    if sheet.draft and sheet.character_class and sheet.awaits_consent:
        return [Question("class", f"asks to play the {sheet.character_class.title}")]
    if not (text := wounds.condition(sheet).question):
        return []
    return [Question("death" if sheet.dying else "doom" if sheet.doomed else "hits", text)]


GAME = Game(
    system=SYSTEM,
    urls="games.terrisi.urls",
    sample=Sample(
        sample.NAME, sample.play, sample.ERRAND, sample.TRUTH, sample.FIGHTS, sample.SHOP
    ),
    reference=reference_context,
    terms=TERMS,
    kinds=catalogue.KINDS,
    starter=starters.load("rules.terrisi"),
    sections=catalogue.SECTIONS,
    creation=Creation(
        creation.blank,
        TerrisiPaper,
        STEPS,
        lambda house: None if house.creation == "typed" else creation.roll_attributes,
        Concepts(),
    ),
    panel=TerrisiSheet.of,
    settle=editing.settle,
    receive=lambda sheet, record, shelves: belongings.receive(sheet, record),
    spawn=belongings.spawn,
    undo_dependencies=undo_dependencies,
    rested=importing.rested,
    ask=Ask,
    call_form=TerrisiCallForm,
    prospect=prospect,
    answer=lambda context, actor, ask, _: checks.check(context, actor, ask, called=True),
    particulars=lambda ask: Particulars(confidential=ask.kind == "fate"),
    revealed=fate.apply_revealed,
    actions=actions,
    repeatable=repeatable,
    powers=spells,
    insist_able=wounds.insist_able,
    reeling=combat.is_reeling,
    tactics=tactics.TACTICS,
    figures=figures.FIGURES,
    take_action=tactics.TACTICS.take_action,
    questions=questions,
    alternatives=rulings.alternatives,
    overrule=rulings.overrule,
    in_the_way=rulings.is_in_the_way,
    forecast=tactics.forecast,
)
register(GAME)
