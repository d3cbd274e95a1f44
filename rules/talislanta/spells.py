"""Spells, which are our own addition: a trained-only skill, rolled on the Action Table."""

from msgspec import structs

from rules import impacts, things
from rules.leanings import is_safe_for_user
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.talislanta import rolls, wounds
from rules.talislanta.action_table import Result
from rules.talislanta.asks import Ask
from rules.talislanta.basis import Check
from rules.talislanta.house import House
from rules.talislanta.items import Spell
from rules.talislanta.sheet import Sheet


def ask_to_cast(spell: Spell) -> Ask:
    return Ask(skill=spell.skill, attribute="MR", trained_only=True, difficulty=spell.difficulty)


def castable(sheet: Sheet) -> dict[str, Spell]:
    spells = things.by_name(sheet.spells)
    return {key: spell for key, spell in spells if not rolls.lacks(sheet, ask_to_cast(spell))}


def cast(
    context: RuleContext[House], caster: Actor[Sheet], key: str, target: Actor[Sheet] | None = None
) -> Outcome[Sheet]:
    """With no `target` it is for its caster, unless it may harm: then the GM narrates it."""
    if (spell := caster.sheet.spells.get(key)) is None:
        raise Refusal(f"{caster.name} knows no such spell.")
    if target is None and is_safe_for_user(spell, context.effects):
        target = caster
    on = f" on {target.name}" if target and target.key != caster.key else ""
    what = "a spell" if caster.hidden else spell.name
    outcome: Outcome[Sheet] = Outcome(f"{caster.name} casts {what}{on}")
    outcome.unmask(caster, f" with {spell.name}")
    result = rolls.resolve(context, outcome, caster, ask_to_cast(spell), None)
    outcome.basis = Check(caster.key, result.name)
    impact = impacts.of(spell, caster, spell.healing - spell.damage)
    impact = structs.replace(impact, halved=result is Result.PARTIAL)
    if result.succeeds and spell.description and not (impact and target):
        outcome.tell(caster, spell.description)
    if target:
        impacts.attempt(wounds.BODY, context, outcome, target, impact, succeeds=result.succeeds)
    return outcome
