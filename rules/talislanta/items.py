"""What a campaign's catalogue defines. A sheet holds its own copies."""

from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Meta

from rules import belongings, effects, impacts, things
from rules.fields import Record, Remark, Words, explained

# The game has no caps. These are far beyond anything that one d20 can tell apart.
MAX_LEVEL = 200
MAX_POINTS = 9999

AttributeName = Literal["STR", "DEX", "CON", "SPD", "INT", "PER", "WIL", "CHA", "CR", "MR"]
Category = Literal[
    "Common",
    "Language",
    "Combat",
    "Performing",
    "Scholar",
    "Thieving",
    "Trade",
    "Wilderness",
    "Magical",
    "Special Abilities",
]

ATTRIBUTES: tuple[AttributeName, ...] = get_args(AttributeName)
CATEGORIES: tuple[Category, ...] = get_args(Category)

Score = Annotated[int, Meta(ge=-50, le=50)]
Level = Annotated[int, Meta(ge=0, le=MAX_LEVEL)]
Points = Annotated[int, Meta(ge=0, le=MAX_POINTS)]
FullPoints = Annotated[int, Meta(ge=1, le=MAX_POINTS)]


class Attributes(Record, frozen=True, kw_only=True):
    """Signed, with 0 for average."""

    STR: Annotated[Score, explained("Strength")] = 0
    DEX: Annotated[Score, explained("Dexterity")] = 0
    CON: Annotated[Score, explained("Constitution")] = 0
    SPD: Annotated[Score, explained("Speed")] = 0
    INT: Annotated[Score, explained("Intelligence")] = 0
    PER: Annotated[Score, explained("Perception")] = 0
    WIL: Annotated[Score, explained("Will")] = 0
    CHA: Annotated[Score, explained("Charisma")] = 0
    CR: Annotated[Score, explained("Combat rating")] = 0
    MR: Annotated[Score, explained("Magic rating")] = 0

    def of(self, name: AttributeName) -> int:
        score: int = getattr(self, name)
        return score


class SkillKind(things.Thing, frozen=True, kw_only=True):
    category: Category = "Common"
    attribute: AttributeName = "INT"
    weeks: Annotated[int, Meta(ge=1, le=520), explained("Weeks to learn")] = 4
    trained_only: Annotated[
        bool, explained("Trained only", "As magic, alchemy and special abilities are.")
    ] = False
    defends: Annotated[bool, explained("Defends", "It can oppose an attack.")] = False


class Race(things.Thing, frozen=True, kw_only=True):
    skills: Annotated[
        things.Refs,
        explained("Skills", "Known from the start, with commas between."),
        things.points_at("skill", loose=True),
    ] = ()
    description: Remark = ""


class Path(things.Thing, frozen=True, kw_only=True):
    """A way of life. Its skills are preferred, whether or not they were taken."""

    skills: Annotated[
        things.Refs,
        explained("Preferred skills", "With commas between."),
        things.points_at("skill", loose=True),
    ] = ()
    gear: Annotated[
        things.Refs,
        explained("Starting gear", "Weapons, armour or gear, with commas between."),
        things.points_at("weapon", "armour", "gear", loose=True),
    ] = ()
    description: Remark = ""


class Weapon(things.Thing, frozen=True, kw_only=True):
    skill: Annotated[things.Ref, things.points_at("skill")] = things.Ref(name="Brawling")
    damage: Annotated[Points, explained("Damage", "A partial success deals half.")] = 4
    attribute: Annotated[
        AttributeName, explained("Attribute", "Rolled by someone who lacks the skill.")
    ] = "CR"
    trained_only: Annotated[bool, explained("Trained only", "Useless without the skill.")] = False
    lays: impacts.Lays = None
    ammunition: belongings.Ammunition = None
    price: belongings.Price = 0
    description: Remark = ""


class Armour(things.Thing, frozen=True, kw_only=True):
    protection: Annotated[Points, explained("Protection", "Only the best armour counts.")] = 1
    price: belongings.Price = 0
    description: Remark = ""


class Gear(things.Thing, frozen=True, kw_only=True):
    quantity: belongings.Quantity = 1
    description: Remark = ""
    price: belongings.Price = 0
    healing: Annotated[Points, explained("Healing", "When one is used.")] = 0
    lays: impacts.Lays = None
    lifts: impacts.Lifts = ()


class TalislantaEffect(effects.Effect, frozen=True, kw_only=True):
    ROUND: ClassVar[int] = 6


class Spell(things.Thing, frozen=True, kw_only=True):
    skill: Annotated[
        things.Ref, explained("Skill", "A caster must have it."), things.points_at("skill")
    ]
    difficulty: Annotated[int, Meta(ge=-100, le=100)] = 0
    damage: Annotated[Points, explained("Damage", "Armour stops none of it.")] = 0
    healing: Points = 0
    lays: impacts.Lays = None
    lifts: impacts.Lifts = ()
    description: Remark = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.damage and self.healing:
            raise ValueError("A spell deals damage or heals, but not both.")

    @property
    def terms(self) -> str:
        amount = f"heals {self.healing}" if self.healing else ""
        return impacts.terms(self, f"{self.damage} damage" if self.damage else amount)


class Creature(things.Thing, frozen=True, kw_only=True):
    """Flat, so that it fits one short form and one row of a spreadsheet."""

    hit_points: FullPoints = 12
    attack: Annotated[Level, explained("Attack level", "Its rating adds CR.")] = 1
    defence: Annotated[Level, explained("Defence level", "Its rating adds CR.")] = 1
    weapon: Annotated[Words, explained("Weapon", "Such as Bite or Spear.")] = ""
    damage: Points = 4
    protection: Points = 0
    STR: Score = 0
    DEX: Score = 0
    CON: Score = 0
    SPD: Score = 0
    INT: Score = 0
    PER: Score = 0
    WIL: Score = 0
    CHA: Score = 0
    CR: Score = 0
    MR: Score = 0
    skills: Annotated[things.Refs, explained("Other skills"), things.points_at("skill")] = ()
    skill_level: Annotated[Level, explained("Level in those skills")] = 1
    description: Remark = ""
    lays: impacts.Lays = None
    spells: Annotated[
        things.Refs, explained("Spells", "Give it their skills too."), things.points_at("spell")
    ] = ()
    loot: belongings.Loot = ()
    coins: belongings.Coins = 0


class Archetype(things.Thing, frozen=True, kw_only=True):
    """Choices from which a new character can start. All of them can then be changed."""

    race: Annotated[things.Ref | None, things.points_at("race")] = None
    paths: Annotated[things.Refs, things.points_at("path")] = ()
    hit_points: FullPoints = 20
    STR: Score = 0
    DEX: Score = 0
    CON: Score = 0
    SPD: Score = 0
    INT: Score = 0
    PER: Score = 0
    WIL: Score = 0
    CHA: Score = 0
    CR: Score = 0
    MR: Score = 0
    strong: Annotated[things.Refs, explained("Skills at level 4"), things.points_at("skill")] = ()
    fair: Annotated[things.Refs, explained("Skills at level 2"), things.points_at("skill")] = ()
    spells: Annotated[things.Refs, things.points_at("spell")] = ()
    description: Remark = ""

    @property
    def levels(self) -> dict[str, int]:
        """By the skill's key."""
        return {ref.key: 2 for ref in self.fair} | {ref.key: 4 for ref in self.strong}
