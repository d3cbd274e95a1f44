"""Spells, which are our own addition: a trained-only skill, rolled on the Action Table."""

from collections.abc import Sequence

from rules import formulas, things
from rules.abilities import costs, using
from rules.abilities.leanings import is_safe_for_user
from rules.abilities.odds import Landings, save_landings
from rules.abilities.settling import settle
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.talislanta import combat, more_actions, rolls, tiring
from rules.talislanta.arts import ARTS
from rules.talislanta.asks import NO_TERMS, Ask, Terms
from rules.talislanta.basis import Check
from rules.talislanta.house import House
from rules.talislanta.items import Spell
from rules.talislanta.sheet import Sheet

EVEN_ODDS = 11  # A d20 shows this or more half the time.


def ask_to_cast(spell: Spell, level: int = 1, terms: Terms = NO_TERMS) -> Ask:
    return Ask(
        skill=spell.skill,
        attribute="MR",
        trained_only=True,
        difficulty=spell.difficulty + (level if spell.chooses_level else 0),
        bonus=terms.bonus,
        penalty=terms.penalty,
    )


def attempt(
    house: House,
    caster: Actor[Sheet],
    spell: Spell,
    level: int,
    terms: Terms = NO_TERMS,
    taken: int | None = None,
) -> rolls.Attempt:
    ask = ask_to_cast(spell, level, terms)
    return rolls.attempt(caster, ask, burdens=_burdens(house, caster.sheet, taken))


def level_for(
    house: House, sheet: Sheet, spell: Spell, chosen: int | None = None, taken: int | None = None
) -> int:
    """With none `chosen`, the highest that is paid for and has even odds of a full success."""
    most = sheet.level_of(spell)
    if chosen is not None:
        if not (1 if spell.chooses_level else most) <= chosen <= most:
            levels = f"from 1 to {most}" if spell.chooses_level else str(most)
            raise Refusal(f"The level of {spell.name} must be {levels}.")
        return chosen
    if not spell.chooses_level:
        return most
    if not any(formulas.uses_level(amount) for amount in spell.amounts):
        return 1
    if spell.roll == "casting":
        at_first = attempt(house, Actor("", "", sheet), spell, 1, taken=taken).modifier
        most = min(most, 1 + at_first + EVEN_ODDS - house.full_from)
    return next((n for n in range(most, 1, -1) if not costs.lacking(sheet, spell, n)), 1)


def castable(sheet: Sheet) -> dict[str, Spell]:
    spells = things.by_name(sheet.spells)
    return {key: spell for key, spell in spells if not rolls.lacks(sheet, ask_to_cast(spell))}


def cast(
    context: RuleContext[House],
    caster: Actor[Sheet],
    key: str,
    targets: Sequence[Actor[Sheet]] = (),
    *,
    level: int | None = None,
    terms: Terms = NO_TERMS,
    taken: int | None = None,
) -> Outcome[Sheet]:
    """With no `targets` it is for its caster, unless it may harm: then the GM narrates it."""
    if (spell := caster.sheet.spells.get(key)) is None:
        raise Refusal(f"{caster.name} knows no such spell.")
    house, sheet, targets = context.house, caster.sheet, using.distinct(targets)
    level = level_for(house, sheet, spell, level, taken)
    ask = ask_to_cast(spell, level, terms)
    if not targets and is_safe_for_user(spell, context.effects):
        targets = [caster]
    rolls.insist_able(context, caster, ask)
    if spell.roll != "casting":
        used = using.use(ARTS, context, caster, f"spell:{key}", targets, level=level, verb="casts")
        _say_level(used, caster, spell, level)
        tiring.tire(context, used, caster, None)
        return used
    using.insist_usable(context, caster, spell, level, len(targets))

    outcome: Outcome[Sheet] = Outcome("")
    outcome.unmask(caster, f" with {spell.name}")
    more_actions.announce(house, outcome, caster, taken)
    _say_level(outcome, caster, spell, level)
    row = rolls.resolve(context, outcome, caster, ask, None, _burdens(house, sheet, taken))
    outcome.basis = basis = Check(caster.key, row.name, more_actions.at_stake(house, sheet, taken))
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
    basis.tiring_since = tiring.tire(context, outcome, caster, row)
    return outcome


def landings(house: House, spell: Spell, modifier: int, target: Actor[Sheet]) -> Landings:
    if spell.roll != "casting":
        return save_landings(ARTS, house, spell, target)
    [stops] = using.protections(ARTS, house, target, spell)
    return combat.landings(house, modifier, target, stops)


def _burdens(house: House, sheet: Sheet, taken: int | None) -> rolls.Burdens:
    return more_actions.burdens(house, sheet, taken) | {"tiring": tiring.penalty(house, sheet)}


def _say_level(outcome: Outcome[Sheet], caster: Actor[Sheet], spell: Spell, level: int) -> None:
    if spell.chooses_level:
        say = outcome.confide if caster.dice_hidden else outcome.tell
        say(caster, f"It is cast at level {level}.")
