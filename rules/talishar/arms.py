"""What a character can attack and defend with, worked out from the sheet."""

from typing import NamedTuple

from rules import belongings, things
from rules.effects import NO_ADJUSTMENT, Adjustment, adjustment
from rules.refusal import Refusal
from rules.talishar.checks import any_success, successes
from rules.talishar.house import House
from rules.talishar.items import Armour, AttackType, DamageType, Power, Role, Weapon
from rules.talishar.sheet import Attribute, Sheet
from rules.talishar.traits import SKILL

# A declared action is one of these two, or one of the prefixes and a key.
UNARMED, OTHER = "unarmed", "other"
WEAPON, POWER = "weapon:", "power:"

DEFENCES: dict[str, dict[AttackType, Role]] = {
    "own": {"physical": "defence", "magical": "magic", "psionic": "psionic"},
    "separate": {"physical": "defence", "magical": "magic defence", "psionic": "psionic defence"},
}


class Strike(NamedTuple):
    action: str
    name: str
    track: str  # The skill's XP track, or "" if the sheet lacks the skill.
    skill: str
    skill_level: int
    level: int
    damage: int
    attribute_modifier: int
    item_modifier: int
    attack_type: AttackType
    damage_type: DamageType
    power: Power | None = None
    weapon: Weapon | None = None
    effects: Adjustment = NO_ADJUSTMENT

    @property
    def dice(self) -> int:
        return max(1, min(self.skill_level, self.level))

    @property
    def modifier(self) -> int:
        return self.attribute_modifier + self.item_modifier + self.effects.total

    def dealt(self, house: House, hits: int, situation: int = 0) -> int:
        if not hits:
            return 0
        return max(house.least_damage, self.damage * hits + self.modifier + situation)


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


class AttackOdds(NamedTuple):
    hit: float
    mean_damage: float
    fell: float  # Down or dead.
    kill: float


def strike(sheet: Sheet, action: str, level: int | None = None) -> Strike:
    """An action's numbers. A power may be used at a lower `level` than its own."""
    power = sheet.powers.get(action.removeprefix(POWER)) if action.startswith(POWER) else None
    item: Weapon | Power
    if level is not None and level < 0:
        raise Refusal("A power is used at level 1 or higher.")
    if power:
        item, key, item_modifier = power, sheet.best_skill(power.school), 0
        skill_name, level = power.school.title(), level or sheet.level_of(power)
    else:
        item = _weapon(sheet, action)
        key = things.key_of(item.skill) or sheet.best_skill("melee")
        skill_name, level, item_modifier = str(item.skill or "Melee"), item.level, item.modifier
    skill = sheet.skills.get(key or "")
    attribute = skill.attribute if skill else "mental" if power else "physical"
    return Strike(
        action=action,
        name=item.name,
        track=f"{SKILL}{key}" if skill else "",
        skill=skill.name if skill else skill_name,
        skill_level=skill.level if skill else 0,
        level=level,
        damage=item.damage,
        attribute_modifier=sheet.attributes[attribute].modifier,
        item_modifier=item_modifier,
        attack_type=item.attack_type,
        damage_type=item.damage_type,
        power=power,
        weapon=item if isinstance(item, Weapon) else None,
        effects=adjustment(sheet, "attack"),
    )


def _weapon(sheet: Sheet, action: str) -> Weapon:
    if action == UNARMED:
        return Weapon(name="Unarmed", level=max(1, sheet.level_in("melee")), damage=1)
    if action.startswith(WEAPON) and (weapon := sheet.weapons.get(action.removeprefix(WEAPON))):
        return weapon
    raise Refusal("That weapon or power is no longer on the sheet.")


def actions(sheet: Sheet) -> list[str]:
    weapons = (WEAPON + key for key, _ in things.by_name(sheet.weapons))
    return [*weapons, UNARMED, *(POWER + key for key, _ in things.by_name(sheet.powers))]


def offers(sheet: Sheet, action: str) -> bool:
    if action.startswith(WEAPON):
        return action.removeprefix(WEAPON) in sheet.weapons
    if action.startswith(POWER):
        return action.removeprefix(POWER) in sheet.powers
    return action == UNARMED


def attacks(sheet: Sheet) -> list[Strike]:
    strikes = (strike(sheet, action) for action in actions(sheet))
    return [s for s in strikes if not s.power or (s.power.effect == "attack" and s.skill_level)]


def might(blow: Strike) -> float:
    """Roughly the damage to expect, for choosing between attacks."""
    return blow.damage * blow.dice / 2 + blow.modifier * (1 - 0.5**blow.dice)


def declared(sheet: Sheet, action: str) -> str:
    """The action, if the sheet still offers it. If not, the strongest attack."""
    if action == OTHER or offers(sheet, action):
        return action
    return max((blow for blow in attacks(sheet) if is_loaded(sheet, blow)), key=might).action


def is_loaded(sheet: Sheet, blow: Strike) -> bool:
    return blow.weapon is None or belongings.shots(sheet, blow.weapon) != 0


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
    items = [*sheet.armour.values(), *sheet.wards.values()]
    for each in sheet.effects.values():
        if protection := each.effect.protection:
            against_what, dice = each.effect.against, max(1, level)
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


def attack_odds(
    house: House, blow: Strike, target: Sheet, situation: int = 0, cover: int = 0
) -> AttackOdds:
    defence = guard(house, target, blow.attack_type)
    stops = [(0, 1.0)]
    if defence:
        chances = successes(defence.dice, die_chance(house))
        stops = [(defence.stopped(hits, cover), p) for hits, p in enumerate(chances)]
    losses = [
        (max(0, blow.dealt(house, hits, situation) - stopped), p * q)
        for hits, p in enumerate(successes(blow.dice, die_chance(house)))
        for stopped, q in stops
    ]
    struck: Attribute = target.attributes[blow.damage_type]
    return AttackOdds(
        hit=hit_chance(house, blow.dice),
        mean_damage=sum(loss * p for loss, p in losses),
        fell=sum(p for loss, p in losses if struck.current - loss <= 0),
        kill=sum(p for loss, p in losses if struck.current - loss <= struck.fatal_level),
    )
