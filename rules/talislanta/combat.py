"""Attacks, which are opposed skill rolls."""

from msgspec import structs

from rules import belongings, impacts
from rules.effects import adjustment
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.talislanta import rolls, wounds
from rules.talislanta.action_table import Result
from rules.talislanta.asks import Ask, Terms
from rules.talislanta.basis import Attack
from rules.talislanta.house import House
from rules.talislanta.items import AttributeName, Weapon
from rules.talislanta.sheet import Blow, Sheet, Skill

# A combatant's action is one of these two, or WEAPON and the key of a weapon.
UNARMED = "unarmed"
OTHER = "other"
WEAPON = "weapon:"

BARE_HANDS = Weapon(name="Bare hands", damage=2)
NO_TERMS = Terms()


def arms(sheet: Sheet) -> dict[str, Weapon]:
    """Everything that the sheet can attack with, by action."""
    return {WEAPON + key: weapon for key, weapon in sheet.weapons.items()} | {UNARMED: BARE_HANDS}


def best_defence(sheet: Sheet) -> Skill | AttributeName:
    """The highest defending skill, unless plain dodging does better."""
    skills = [skill for skill in sheet.skills.values() if skill.defends]
    best = max(skills, key=sheet.rating, default=None)
    return best if best and sheet.rating(best) >= 2 * sheet.attributes.DEX else "DEX"


def blow(result: Result, damage: int) -> int:
    """The damage before armour."""
    if result is Result.PARTIAL:
        return damage // 2
    return damage if result.succeeds else 0


def ask_to_hit(weapon: Weapon, target: Actor[Sheet], terms: Terms = NO_TERMS) -> Ask:
    """The roll that an attack makes. `rolls.attempt` gives its odds."""
    ask = Ask(
        **{name: getattr(terms, name) for name in Terms.__struct_fields__},
        skill=weapon.skill,
        attribute=weapon.attribute,
        trained_only=weapon.trained_only,
        attack=True,
    )
    if terms.opposing_skill or terms.opposing_attribute:
        return structs.replace(ask, opponent=target.key)
    if not target.sheet.standing:
        return structs.replace(ask, difficulty=0)
    return ask.against(target.key, best_defence(target.sheet))


def attack(
    context: RuleContext[House],
    attacker: Actor[Sheet],
    target: Actor[Sheet],
    action: str,
    terms: Terms = NO_TERMS,
) -> Outcome[Sheet]:
    weapon = arms(attacker.sheet).get(action)
    if weapon is None:
        raise Refusal(f"{attacker.name} has no such weapon.")
    if target.key == attacker.key:
        raise Refusal("Choose a target other than the attacker.")
    if target.sheet.dead:
        raise Refusal(f"{target.name} is already dead.")

    belongings.insist_loaded(context, attacker, weapon)
    means = " unarmed" if action == UNARMED else f" with {weapon.name}"
    title = f"{attacker.name} attacks {target.name}"
    outcome: Outcome[Sheet] = Outcome(title if attacker.hidden else title + means)
    outcome.unmask(attacker, means)
    result = rolls.resolve(context, outcome, attacker, ask_to_hit(weapon, target, terms), target)
    at_once = context.house.damage == "at once"
    outcome.basis = basis = Attack(
        attacker.key, result.name, target.key, weapon.damage, target.sheet.protection, at_once
    )
    points = _land(outcome, basis, attacker, target, result) if result.succeeds else 0
    impact = impacts.of(weapon, attacker)
    impacts.attempt(wounds.BODY, context, outcome, target, impact, succeeds=at_once and points > 0)
    if basis.suggested:
        wounds.suggest(outcome, target, Blow(points, impact or None))
    belongings.shoot(outcome, attacker, weapon)
    return outcome


def _land(
    outcome: Outcome[Sheet],
    basis: Attack,
    attacker: Actor[Sheet],
    target: Actor[Sheet],
    result: Result,
) -> int:
    dealt, protection = blow(result, basis.weapon), basis.armour
    points = max(0, dealt - protection)
    outcome.verdict += f": {points or 'no'} damage"
    if result is Result.PARTIAL:
        outcome.confide(attacker, f"Half of {basis.weapon} damage is {dealt}.")
    if protection and dealt:
        effects = adjustment(target.sheet, "protection").aside
        outcome.confide(target, f"{target.true_name}'s armour stops {dealt - points}{effects}.")
    if basis.at_once:
        basis.damage, basis.lost = points, -wounds.shift(outcome, target, -points)
    elif points:
        basis.suggested = points
    return points
