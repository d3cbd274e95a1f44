"""What a character can attack with, and what that would roll."""

from typing import NamedTuple

from rules.abilities import costs
from rules.effects import adjustment
from rules.refusal import Refusal
from rules.terrisi.attributes import AttributeName
from rules.terrisi.house import House
from rules.terrisi.items import Ability
from rules.terrisi.rolls import Pool
from rules.terrisi.sheet import Sheet
from rules.words import count, signed


class Strike(NamedTuple):
    action: str
    weapon: Ability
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
        """'2 shots of 7 dice, +1 to damage'."""
        shots = f"{self.shots} shots of " if self.shots > 1 else ""
        dice = count(self.dice, "die", "dice")
        return (
            shots
            + dice
            + f", {signed(self.bonus)} to damage" * bool(self.bonus and self.weapon.damage)
        )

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


def weapons(sheet: Sheet) -> dict[str, Ability]:
    """Everything that the sheet can attack with, by action."""
    return {action: each for action, each in sheet.offered.items() if each.roll == "attack"}


def strikes(house: House, sheet: Sheet) -> list[Strike]:
    return [strike(house, sheet, action) for action in weapons(sheet)]


def strike(house: House, sheet: Sheet, action: str) -> Strike:
    weapon, scores = sheet.ability(action), sheet.attributes
    if weapon is None or weapon.roll != "attack":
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
    if (loaded := costs.shots(sheet, weapon)) == 0:
        hindrance = "has no ammunition left for that weapon"
    effects = adjustment(sheet, "attack")
    # One thing that is used up is thrown once. A sweep is one roll against each whom it reaches.
    allowed = max(1 if weapon.cost.consumed else shots.get(weapon.style, 1), weapon.reach(sheet, 1))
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
