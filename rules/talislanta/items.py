"""What a campaign's catalogue defines. A sheet holds its own copies."""

from collections.abc import Mapping
from typing import Annotated, ClassVar, Literal, get_args

from msgspec import Meta

from rules import belongings, creatures, effects, things
from rules.abilities import model
from rules.abilities.model import FOR_ATTACKS, Cost, Results, rolls
from rules.abilities.results import Damage
from rules.counters import Charges, Counter
from rules.fields import RARE, Record, Remark, explained, only_if, rare_unless
from rules.resistances import Resistances
from rules.words import count, minus, signed

# The game has no caps. These are far beyond anything that one d20 can tell apart.
MAX_SCORE = 50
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
FORMULA_NAMES = tuple(things.Ref(key=name, name=name) for name in ATTRIBUTES)
CATEGORIES: tuple[Category, ...] = get_args(Category)

Score = Annotated[int, Meta(ge=-MAX_SCORE, le=MAX_SCORE)]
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


class Talent(creatures.Rank, frozen=True, kw_only=True):
    """A race's skill. One that the catalogue lacks is not known, but is still preferred."""

    skill: Annotated[things.Ref, things.points_at("skill", loose=True)]
    level: Level = 0


class Race(things.Thing, frozen=True, kw_only=True):
    """Its attributes are added to a new character's own."""

    hit_points: Annotated[
        FullPoints | None, explained("Hit points", "For a new character who gives none.")
    ] = None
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
    skills: Annotated[
        tuple[Talent, ...], Meta(max_length=200), explained("Skills", "Known from the start.")
    ] = ()
    description: Remark = ""
    resistances: Resistances = Resistances()

    @property
    def gifts(self) -> str:
        """'STR +6, 34 hit points, Climbing 5'."""
        said = [f"{name} {signed(n)}" for name in ATTRIBUTES if (n := getattr(self, name))]
        said += [count(self.hit_points, "hit point")] if self.hit_points else []
        return ", ".join([*said, *map(str, self.skills)])


class Path(things.Thing, frozen=True, kw_only=True):
    """A way of life. Its skills are preferred, whether or not they were taken."""

    skills: Annotated[
        things.Refs,
        explained("Preferred skills"),
        things.points_at("skill", loose=True),
    ] = ()
    gear: Annotated[
        things.Refs,
        explained("Starting gear", "Weapons, armour or gear."),
        things.points_at("weapon", "armour", "gear", loose=True),
    ] = ()
    description: Remark = ""


class Save(Record, frozen=True, kw_only=True, omit_defaults=True):
    attribute: Annotated[
        AttributeName,
        explained("Attribute", "What is rolled, or else by someone without the skill."),
    ] = "DEX"
    skill: Annotated[things.Ref | None, things.points_at("skill")] = None
    difficulty: Annotated[int, Meta(ge=-100, le=100)] = 0

    def __str__(self) -> str:
        return f"{self.skill or self.attribute} roll at difficulty {minus(self.difficulty)}"


class Usable(model.Ability, frozen=True, kw_only=True):
    save: Save = Save()


class Ability(Usable, frozen=True, kw_only=True):
    """What a creature or a character can do that is no spell and needs no thing."""

    roll: Annotated[Literal["attack", "save", "none"], rolls("attack", "save", "none")] = "attack"
    free: model.Free = False
    skill: Annotated[
        things.Ref | None,
        explained("Skill", "With none, a creature uses its attack level, and others Brawling."),
        rare_unless(roll=("attack",)),
        things.points_at("skill"),
    ] = None
    attribute: Annotated[
        AttributeName,
        explained("Attribute", "Rolled by someone who lacks the skill."),
        FOR_ATTACKS,
        RARE,
    ] = "CR"
    trained_only: Annotated[bool, explained("Trained only", "Useless without the skill."), RARE] = (
        False
    )


class Weapon(Ability, frozen=True, kw_only=True):
    skill: Annotated[things.Ref, things.points_at("skill")] = things.Ref(name="Brawling")
    results: Results = (Damage(amount=4),)
    price: belongings.Price = 0


class Armour(things.Thing, frozen=True, kw_only=True):
    protection: Annotated[Points, explained("Protection", "Only the best armour counts.")] = 1
    price: belongings.Price = 0
    description: Remark = ""
    resistances: Annotated[Resistances, RARE] = Resistances()
    worn: effects.WhileWorn = effects.NOTHING_WORN
    counter: Charges | None = None


class Gear(Ability, frozen=True, kw_only=True):
    roll: Annotated[Literal["attack", "save", "none"], rolls("attack", "save", "none")] = "none"
    cost: Cost = Cost(consumed=True)
    quantity: belongings.Quantity = 1
    price: belongings.Price = 0
    resistances: Annotated[Resistances, RARE] = Resistances()
    worn: effects.WhileWorn = effects.NOTHING_WORN


class TalislantaEffect(effects.Effect, frozen=True, kw_only=True):
    ROUND: ClassVar[int] = 6


class Spell(Usable, frozen=True, kw_only=True):
    attribute: ClassVar[AttributeName] = "MR"
    trained_only: ClassVar[bool] = True

    roll: Annotated[Literal["casting", "save", "none"], rolls("casting", "save", "none")] = (
        "casting"
    )
    skill: Annotated[
        things.Ref, explained("Skill", "A caster must have it."), things.points_at("skill")
    ]
    difficulty: Annotated[int, Meta(ge=-100, le=100), only_if(roll=("casting",))] = 0
    chooses_level: Annotated[
        bool,
        explained(
            "Its caster chooses its level",
            "From 1 to their level in its skill. That adds to the difficulty, and is “level” in "
            "its formulas. This rule is from outside the rulebook.",
        ),
    ] = False

    def limits_for(self, counters: Mapping[str, Counter] | None) -> str:
        chosen = "At a level of its caster's choice" * self.chooses_level
        return " · ".join(filter(None, [super().limits_for(counters), chosen]))


class Hazard(Usable, frozen=True, kw_only=True):
    """A trap, a fall or the like, which nobody uses."""

    roll: Annotated[Literal["save", "none"], rolls("save", "none")] = "save"


class Creature(creatures.Creature, frozen=True, kw_only=True):
    hit_points: FullPoints = 12
    attack: Annotated[Level, explained("Attack level", "Its rating adds CR.")] = 1
    defence: Annotated[Level, explained("Defence level", "Its rating adds CR.")] = 1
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
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=creatures.MAX_ABILITIES)] = (
        Ability(name=creatures.NATURAL, results=(Damage(amount=4),)),
    )
    spells: Annotated[
        things.Refs, explained("Spells", "Give it their skills too."), things.points_at("spell")
    ] = ()
    coins: belongings.Coins = 0


class Archetype(things.Thing, frozen=True, kw_only=True):
    """Choices from which a new character can start. Its race's attributes are added to its own."""

    race: Annotated[things.Ref | None, things.points_at("race")] = None
    paths: Annotated[things.Refs, things.points_at("path")] = ()
    hit_points: Annotated[
        FullPoints | None, explained("Hit points", "With none, its race's, or else 20.")
    ] = None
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
    skills: creatures.Ranks = ()
    spells: Annotated[things.Refs, things.points_at("spell")] = ()
    description: Remark = ""
