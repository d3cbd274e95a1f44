"""The eight attributes, and what the tables make of them."""

from typing import Annotated, Literal, get_args

from msgspec import Meta

from rules.fields import Record, explained
from rules.terrisi import tables

AttributeName = Literal[
    "strength",
    "bow_skill",
    "weapon_skill",
    "toughness",
    "dexterity",
    "will_power",
    "wisdom",
    "luck",
]

ATTRIBUTES: tuple[AttributeName, ...] = get_args(AttributeName)
TITLES = {name: name.replace("_", " ").title() for name in ATTRIBUTES}
SHORT = dict(zip(ATTRIBUTES, ("Str", "BS", "WS", "T", "Dex", "WP", "Wis", "Lck"), strict=True))

Score = Annotated[int, Meta(ge=tables.LEAST, le=tables.MOST)]
BowSkill = Annotated[Score, explained("Bow Skill")]
HandSkill = Annotated[Score, explained("Weapon Skill")]
WillPower = Annotated[Score, explained("Will Power")]


class Attributes(Record, frozen=True, kw_only=True):
    strength: Score = 7
    bow_skill: BowSkill = 7
    weapon_skill: HandSkill = 7
    toughness: Score = 7
    dexterity: Score = 7
    will_power: WillPower = 7
    wisdom: Score = 7
    luck: Score = 7

    def of(self, name: AttributeName) -> int:
        score: int = getattr(self, name)
        return score

    @property
    def target_number(self) -> int:
        """What an enemy's dice must show."""
        return tables.TARGET_NUMBER[self.dexterity]

    @property
    def bow_attacks(self) -> int:
        return tables.BOW_ATTACKS[self.dexterity]

    @property
    def crossbow_attacks(self) -> int:
        return tables.CROSSBOW_ATTACKS[self.strength]

    @property
    def damage_bonus(self) -> int:
        return tables.DAMAGE_BONUS[self.strength]

    @property
    def starting_spells(self) -> int:
        return tables.SPELLS[self.wisdom]

    @property
    def character_points(self) -> int:
        return tables.CHARACTER_POINTS[self.wisdom]

    @property
    def starting_weapon_skills(self) -> int:
        return tables.WEAPON_SKILLS[self.wisdom]
