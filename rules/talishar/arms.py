"""What a character can attack and defend with, worked out from the sheet."""

from collections.abc import Iterable
from typing import NamedTuple

from rules import formulas
from rules.abilities import costs
from rules.abilities.model import lead
from rules.effects import NO_ADJUSTMENT, Adjustment, adjustment
from rules.notation.chances import mapped
from rules.refusal import Refusal
from rules.sheets import OTHER
from rules.tactics import means
from rules.talishar.checks import any_success, successes
from rules.talishar.house import House
from rules.talishar.items import Ability, Armour, AttackType, Power, Role, Usable
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL

WEAPON, POWER = "weapon:", "power:"

DEFENCES: dict[str, dict[AttackType, Role]] = {
    "own": {"physical": "defence", "magical": "magic", "psionic": "psionic"},
    "separate": {"physical": "defence", "magical": "magic defence", "psionic": "psionic defence"},
}


class Strike(NamedTuple):
    """An ability as this character would use it."""

    action: str
    ability: Ability | Power
    track: str  # The skill's XP track, or "" if the sheet lacks the skill.
    skill: str
    skill_level: int
    level: int
    damage: formulas.Amount | None  # For each success, with the sheet's numbers put in.
    attribute_modifier: int
    effects: Adjustment = NO_ADJUSTMENT

    @property
    def name(self) -> str:
        return self.ability.name

    @property
    def power(self) -> Power | None:
        return self.ability if isinstance(self.ability, Power) else None

    @property
    def dice(self) -> int:
        return max(1, min(self.skill_level, self.level))

    @property
    def modifier(self) -> int:
        own = self.ability.modifier if isinstance(self.ability, Ability) else 0
        return self.attribute_modifier + own + self.effects.total

    @property
    def is_worked_out(self) -> bool:
        """Whether its damage comes from a formula that reads the sheet or the level."""
        return all(each.amount != self.damage for each in self.ability.damage)

    def is_harmless(self, house: House, situation: int = 0) -> bool:
        """Whether its one amount of damage comes to nothing, however well it is rolled."""
        if self.damage is None or formulas.is_unknown(self.damage) or len(self.ability.damage) > 1:
            return False
        best = formulas.most(self.damage) * self.dice + self.modifier + situation
        return max(house.least_damage, best) <= 0


class Guard(NamedTuple):
    name: str
    track: str
    skill: str
    dice: int
    protection: int
    modifier: int
    effects: Adjustment = NO_ADJUSTMENT  # Part of `modifier`.

    def stopped(self, hits: int, situation: int = 0) -> int:
        return max(0, self.protection * hits + self.modifier + situation) if hits else 0


def strike(sheet: Sheet, action: str, level: int | None = None) -> Strike:
    """An action's numbers. A power may be used at a lower `level` than its own."""
    if level is not None and level < 0:
        raise Refusal("A power is used at level 1 or higher.")
    if (ability := sheet.ability(action)) is None:
        raise Refusal("That weapon or power is no longer on the sheet.")
    is_power, key = isinstance(ability, Power), sheet.skill_for(ability)
    level = (is_power and level) or sheet.level_of(ability)
    skill = sheet.skills.get(key or "")
    attribute = skill.attribute if skill else "mental" if is_power else "physical"
    lacked = ability.school.title() if is_power else str(ability.skill or "Melee")
    first = lead(ability.results, is_attack=True)
    damage = None if first is None else ability.results[first].amount
    if damage is not None and not formulas.is_unknown(damage):
        damage = formulas.filled(damage, sheet, level)
    return Strike(
        action=action,
        ability=ability,
        track=f"{SKILL}{key}" if skill else "",
        skill=skill.name if skill else lacked,
        skill_level=skill.level if skill else 0,
        level=level,
        damage=damage,
        attribute_modifier=sheet.attributes[attribute].modifier,
        effects=adjustment(sheet, "attack"),
    )


def attacks(sheet: Sheet) -> list[Strike]:
    strikes = (strike(sheet, a) for a, ability in sheet.offered.items() if ability.roll == "attack")
    return [each for each in strikes if each.skill_level or not each.power]


def might(blow: Strike, first: float, rest: float) -> float:
    """Roughly the damage to expect, given its `means`, for choosing between attacks."""
    return first * blow.dice / 2 + (blow.modifier + rest) * (1 - 0.5**blow.dice)


def strongest(sheet: Sheet, among: Iterable[Strike]) -> Strike:
    """What is used up is never chosen for anyone."""
    kept = (blow for blow in among if not blow.ability.cost.consumed)
    return max(kept, key=lambda blow: might(blow, *means(blow.ability, sheet, blow.level)))


def declared(sheet: Sheet, action: str) -> str:
    """The action, if the sheet still offers it. If not, the strongest attack."""
    if action == OTHER or sheet.ability(action):
        return action
    return strongest(sheet, (blow for blow in attacks(sheet) if is_loaded(sheet, blow))).action


def is_loaded(sheet: Sheet, blow: Strike) -> bool:
    """Whether its cost can be paid."""
    return not costs.lacking(sheet, blow.ability, blow.level)


def initiative(sheet: Sheet, action: str) -> int:
    action = declared(sheet, action)
    if action == OTHER:
        return sheet.attributes["physical"].modifier
    return strike(sheet, action).attribute_modifier


def guard(house: House, sheet: Sheet, against: AttackType) -> Guard | None:
    """The best single protection against this type of attack."""
    if not sheet.conscious:
        return None
    role = DEFENCES[house.defences][against]
    key = sheet.best_skill(role)
    level = sheet.skills[key].level if key else 0
    items = list(sheet.armour.values())
    for each in sheet.effects.values():
        if protection := each.effect.protection:
            against_what, dice = each.effect.against, each.effect.dice or max(1, level)
            items.append(
                Armour(name=each.name, level=dice, protection=protection, against=against_what)
            )
    effects = adjustment(sheet, "defence")
    if house.innate_protection:
        items.append(Armour(name="Innate protection", level=max(1, level), against=against))
    guards = [
        Guard(
            name=item.name,
            track=SKILL + key if key else "",
            skill=sheet.skills[key].name if key else role.title().replace("Defence", "Defense"),
            dice=max(1, min(level, item.level)),
            protection=item.protection,
            modifier=item.modifier + effects.total,
            effects=effects,
        )
        for item in items
        if item.against == against and (item.protection or item.modifier > 0)
    ]
    return max(guards, key=_merit, default=None)


def _merit(defence: Guard) -> tuple[int, int, int, str]:
    return defence.protection * defence.dice, defence.protection, defence.modifier, defence.name


def die_chance(house: House) -> float:
    return (7 - house.combat_face) / 6


def hit_chance(house: House, dice: int) -> float:
    return any_success(dice, die_chance(house))


def protections(house: House, sheet: Sheet, ability: Usable, cover: int = 0) -> dict[int, float]:
    """The chance of each amount that the sheet's defence roll stops."""
    if (defence := guard(house, sheet, ability.attack_type)) is None:
        return {0: 1.0}
    chances = dict(enumerate(successes(defence.dice, die_chance(house))))
    return mapped(chances, lambda hits: defence.stopped(hits, cover))
