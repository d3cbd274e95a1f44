"""What a character can attack with, and what that would roll."""

from typing import NamedTuple

from rules import belongings
from rules.effects import adjustment
from rules.refusal import Refusal
from rules.terrisi.attributes import AttributeName
from rules.terrisi.house import House
from rules.terrisi.items import Weapon
from rules.terrisi.rolls import Pool
from rules.terrisi.sheet import Sheet
from rules.words import count, term

# A combatant's action is one of these two, or "weapon:" and a weapon's key.
UNARMED = "unarmed"
OTHER = "other"

FISTS = Weapon(name="Unarmed", damage=1, hands=0)


class Strike(NamedTuple):
    action: str
    weapon: Weapon
    attribute: AttributeName
    dice: int
    shots: int
    needed: int
    bonus: int
    hindrance: str  # Why the rules object to it, said of the attacker: "lacks the skill…".
    sixes: int = 1
    effects: str = ""  # Describes the effects included in `dice`.

    @property
    def terms(self) -> str:
        """'2 shots of 7 dice, 2 + 1 damage'."""
        shots = f"{self.shots} shots of " if self.shots > 1 else ""
        dice = count(self.dice, "die", "dice")
        return f"{shots}{dice}, {self.weapon.damage}{term(self.bonus)} damage"

    def against(self, target: Sheet, modifier: int = 0) -> Pool:
        """One shot's pool. `modifier` moves the target number, within 2 to 6."""
        defence = adjustment(target, "defence")
        number = max(2, min(6, target.attributes.target_number + modifier + defence.total))
        effects = " against ".join(filter(None, [self.effects, defence.words]))
        return Pool(
            dice=self.dice, target=number, needed=self.needed, sixes=self.sixes, effects=effects
        )

    def chance(self, target: Sheet, modifier: int = 0) -> float:
        """The chance that at least one shot hits."""
        each = self.against(target, modifier).chance
        # Many sure shots must not round to a certainty.
        return min(1 - (1 - each) ** self.shots, 1 - 1e-15)


def weapons(sheet: Sheet) -> dict[str, Weapon]:
    """Everything that the sheet can attack with, by action."""
    return {f"weapon:{key}": weapon for key, weapon in sheet.weapons.items()} | {UNARMED: FISTS}


def strikes(house: House, sheet: Sheet) -> list[Strike]:
    return [strike(house, sheet, action) for action in weapons(sheet)]


def strike(house: House, sheet: Sheet, action: str) -> Strike:
    weapon, scores = weapons(sheet).get(action), sheet.attributes
    if weapon is None:
        raise Refusal("That weapon is not on the sheet.")
    attribute: AttributeName = "weapon_skill" if weapon.style == "hand" else "bow_skill"
    shots = {"bow": scores.bow_attacks, "crossbow": scores.crossbow_attacks}
    dice, hindrance = scores.of(attribute), ""
    if not sheet.knows_how(weapon):
        if house.unskilled == "half":
            dice -= dice // 2
        elif house.unskilled == "refused":
            hindrance = "lacks the skill for that weapon"
    if weapon.hands > sheet.working_arms:
        hindrance = "has too few working arms for that weapon"
    if (loaded := belongings.shots(sheet, weapon)) == 0:
        hindrance = "has no ammunition left for that weapon"
    allowed, effects = shots.get(weapon.style, 1), adjustment(sheet, "attack")
    return Strike(
        action,
        weapon,
        attribute,
        max(1, dice + effects.total),
        shots=min(allowed, loaded or allowed),
        needed=house.attack_hits,
        bonus=scores.damage_bonus if house.missile_bonus or weapon.style not in shots else 0,
        hindrance=hindrance,
        sixes=house.sixes,
        effects=effects.words,
    )
