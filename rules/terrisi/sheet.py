"""A character sheet, and what follows from its numbers alone."""

from typing import Annotated, Any, Literal

from msgspec import Meta, structs

from rules import sheets
from rules.abilities.plan import Hit
from rules.abilities.results import Damage
from rules.effects import Borne, adjustment
from rules.fields import Record, Words, explained
from rules.terrisi import items, tables
from rules.terrisi.attributes import ATTRIBUTES, Attributes
from rules.terrisi.coins import MAX_COPPER, Coins
from rules.terrisi.items import Location
from rules.terrisi.peoples import CLASSES, CharacterClass

FULL_FATE = 50
DEEDS_PER_POINT = 10
MAX_XP = 999_999_999
MAX_BLOWS = 200
VITAL: tuple[Location, ...] = ("head", "chest")
FISTS = items.Ability(name="Unarmed", results=(Damage(amount=1),))

Lost = Annotated[int, Meta(ge=0, le=tables.CHEST_WOUNDS[tables.MOST])]


class Identity(Record, frozen=True, kw_only=True):
    character_class: Annotated[
        str,
        explained(
            "Race and class",
            "Changing it here changes no attribute.",
            {key: each.title for key, each in CLASSES.items()},
        ),
    ] = ""  # A creature has none.
    guild: Annotated[Words, explained("Guild", "A Dal-Thri Mage belongs to one.")] = ""
    occupation: Words = ""

    def __post_init__(self) -> None:
        if self.character_class and self.character_class not in CLASSES:
            raise ValueError("Terrisi has no such class.")


class Consent(Record, frozen=True, kw_only=True):
    """What the GM has allowed."""

    character_class: str = ""
    spells: bool = False


class Skill(items.SkillKind, frozen=True, kw_only=True):
    percent: Annotated[int, Meta(ge=0, le=items.MAX_SKILL)] = 10


class Injuries(Record, frozen=True, kw_only=True):
    """Wounds lost rather than left, because the full number follows from Toughness."""

    head: Annotated[Lost, explained("Lost from the head")] = 0
    chest: Annotated[Lost, explained("Lost from the chest")] = 0
    left_arm: Annotated[Lost, explained("Lost from the left arm")] = 0
    right_arm: Annotated[Lost, explained("Lost from the right arm")] = 0
    left_leg: Annotated[Lost, explained("Lost from the left leg")] = 0
    right_leg: Annotated[Lost, explained("Lost from the right leg")] = 0


class Blow(Record, frozen=True, kw_only=True):
    """An attack that has hit, and waits for the GM to say where and how hard."""

    source: str  # In words that anyone may read.
    hit: Hit


class Purse(Record, frozen=True, kw_only=True):
    copper: Annotated[
        int,
        Meta(ge=0, le=MAX_COPPER),
        explained("Worth in copper", "A silver crown is 10, and a gold crown 300."),
    ] = 0

    @property
    def coins(self) -> Coins:
        return Coins.change_for(self.copper)


class Fate(Record, frozen=True, kw_only=True):
    points: Annotated[int, Meta(ge=0, le=FULL_FATE), explained("Fate points")] = FULL_FATE
    good_deeds: Annotated[
        int, Meta(ge=0, le=DEEDS_PER_POINT - 1), explained("Good deeds", "Toward the next point.")
    ] = 0
    evil: Annotated[bool, explained("Turned evil")] = False
    offered: Annotated[bool, explained("May roll to turn back")] = False

    @property
    def threshold(self) -> int:
        return 2 * self.points


class Experience(Record, frozen=True, kw_only=True):
    xp: Annotated[int, Meta(ge=0, le=MAX_XP), explained("XP")] = 0


class Draft(Record, frozen=True, kw_only=True):
    """Creation so far. The rolls are kept here so that none is made twice."""

    rolls: tuple[int, ...] = ()
    scores: Attributes | None = None  # Before the race's modifiers.
    race: str = ""
    gold_roll: int | None = None
    declined: Words = ""  # The title of the last class that the GM declined.


class Sheet(sheets.Sheet, frozen=True, kw_only=True):
    """Each thing in a dict is filed under a key that no rename changes."""

    version: Literal[1] = 1
    identity: Identity = Identity()
    consent: Consent = Consent()
    attributes: Attributes = Attributes()
    injuries: Injuries = Injuries()
    blows: Annotated[tuple[Blow, ...], Meta(max_length=MAX_BLOWS)] = ()
    skills: dict[str, Skill] = {}
    weapon_skills: dict[str, items.WeaponSkill] = {}
    spells: dict[str, items.Spell] = {}
    abilities: dict[str, items.Ability] = {}
    weapons: dict[str, items.Weapon] = {}
    armour: dict[str, items.Armour] = {}
    gear: dict[str, items.Gear] = {}
    purse: Purse = Purse()
    effects: dict[str, Borne[items.TerrisiEffect]] = {}
    fate: Fate = Fate()
    experience: Experience = Experience()
    dead: bool = False
    demon_spawn: bool = False
    draft: Draft | None = None

    @property
    def character_class(self) -> CharacterClass | None:
        return CLASSES.get(self.identity.character_class)

    @property
    def awaits_consent(self) -> bool:
        chosen = self.character_class
        return bool(chosen and chosen.starred and self.consent.character_class != chosen.key)

    @property
    def caster(self) -> bool:
        return self.consent.spells or bool(self.character_class and self.character_class.caster)

    @property
    def hurt(self) -> bool:
        return self.injuries != Injuries()

    @property
    def gone(self) -> bool:
        return self.dead or self.demon_spawn

    @property
    def dying(self) -> bool:
        """Head or chest at 0, with the GM yet to confirm the death."""
        return not self.gone and not all(map(self.wounds_left, VITAL))

    @property
    def doomed(self) -> bool:
        """Out of fate, with the GM yet to confirm the demon spawn."""
        return not self.gone and self.fate.points == 0

    @property
    def able(self) -> bool:
        return not (self.gone or self.dying or self.doomed)

    @property
    def working_arms(self) -> int:
        return bool(self.wounds_left("left_arm")) + bool(self.wounds_left("right_arm"))

    def full_wounds(self, location: Location) -> int:
        table = tables.CHEST_WOUNDS if location == "chest" else tables.HEAD_AND_LIMB_WOUNDS
        return table[self.attributes.toughness]

    def wounds_lost(self, location: Location) -> int:
        lost: int = getattr(self.injuries, location)
        return lost

    def wounds_left(self, location: Location) -> int:
        return max(0, self.full_wounds(location) - self.wounds_lost(location))

    def protection(self, location: Location) -> int:
        """Only the best piece on a location counts. Effects add to it."""
        worn = max((a.protection for a in self.armour.values() if location in a.covers), default=0)
        return worn + adjustment(self, "protection").total

    def score(self, attribute: Any) -> int:
        return self.attributes.of(attribute) if attribute in ATTRIBUTES else 0

    def rank(self, skill: str) -> int:
        return self.skills[skill].percent // 10 if skill in self.skills else 0

    def level_of(self, ability: items.Usable) -> int:
        """Terrisi has no levels."""
        return 1

    @property
    def unarmed(self) -> items.Ability:
        return FISTS

    def knows_how(self, weapon: items.Ability) -> bool:
        return not weapon.skill or weapon.skill.key in self.weapon_skills

    def with_wounds_left(self, location: Location, left: int) -> "Sheet":
        """Within 0 and full: nothing overflows to another location."""
        full = self.full_wounds(location)
        lost = full - max(0, min(full, left))
        return structs.replace(self, injuries=structs.replace(self.injuries, **{location: lost}))

    def with_fate(self, **changes: Any) -> "Sheet":
        return structs.replace(self, fate=structs.replace(self.fate, **changes))
