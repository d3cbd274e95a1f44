"""Spells, which are our own addition: a trained-only skill, rolled on the Action Table."""

from collections.abc import Sequence

from rules import things
from rules.abilities import costs, using
from rules.abilities.leanings import is_safe_for_user
from rules.abilities.odds import Landings, save_landings
from rules.abilities.settling import settle
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.talislanta import combat, rolls
from rules.talislanta.arts import ARTS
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
    context: RuleContext[House],
    caster: Actor[Sheet],
    key: str,
    targets: Sequence[Actor[Sheet]] = (),
) -> Outcome[Sheet]:
    """With no `targets` it is for its caster, unless it may harm: then the GM narrates it."""
    if (spell := caster.sheet.spells.get(key)) is None:
        raise Refusal(f"{caster.name} knows no such spell.")
    targets, level, ask = using.distinct(targets), caster.sheet.level_of(spell), ask_to_cast(spell)
    if not targets and is_safe_for_user(spell, context.effects):
        targets = [caster]
    rolls.insist_able(context, caster, ask)
    if spell.roll != "casting":
        return using.use(ARTS, context, caster, f"spell:{key}", targets, level=level, verb="casts")
    using.insist_usable(context, caster, spell, level, len(targets))

    outcome: Outcome[Sheet] = Outcome("")
    outcome.unmask(caster, f" with {spell.name}")
    row = rolls.resolve(context, outcome, caster, ask, None)
    outcome.basis = basis = Check(caster.key, row.name)
    if row.succeeds and spell.description and not (spell.results and targets):
        outcome.tell(caster, spell.description)
    if spell.results:
        targets = using.begin(context, outcome, basis, caster, spell, level, targets)
        for target in using.or_nobody(targets):
            stops = using.protection(ARTS, context, outcome, target, spell)
            basis.landings.append(using.landing(target, stops=stops, **combat.as_landing(row)))
        settle(ARTS.body, context, outcome, basis, [*targets, caster])
    what = "a spell" if caster.hidden else spell.name
    outcome.title = f"{caster.name} casts {what}{using.on_whom(caster, targets)}"
    costs.pay(outcome, caster, f"spell:{key}", spell, level)
    return outcome


def landings(house: House, caster: Actor[Sheet], spell: Spell, target: Actor[Sheet]) -> Landings:
    if spell.roll != "casting":
        return save_landings(ARTS, house, spell, target)
    [stops] = using.protections(ARTS, house, target, spell)
    return combat.landings(house, rolls.attempt(caster, ask_to_cast(spell)).modifier, target, stops)
