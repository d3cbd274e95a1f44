"""What a campaign's catalogue defines. A sheet holds its own copies."""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal

from msgspec import Meta

from rules import belongings, creatures, effects, things
from rules.abilities import model
from rules.abilities.model import FOR_ATTACKS, Cost, Results, rolls
from rules.abilities.results import Damage, Result, Ward
from rules.counters import Charges
from rules.fields import RARE, FieldError, Record, Remark, Words, explained, only_if, rare_unless
from rules.resistances import Resistances
from rules.words import signed

# The game has no cap. This one keeps a pool of dice drawable, and no campaign comes near it.
MAX_LEVEL = 200

AttributeName = Literal["physical", "mental", "perception"]
AttackType = Literal["physical", "magical", "psionic"]
DamageType = Literal["physical", "mental"]
School = Literal["magic", "psionic"]
Role = Literal[
    "melee",
    "ranged",
    "defence",
    "magic",
    "psionic",
    "magic defence",
    "psionic defence",
    "language",
    "other",
]

ATTRIBUTES: tuple[AttributeName, ...] = ("physical", "mental", "perception")
FORMULA_NAMES = tuple(things.Ref(name=name.title()) for name in ATTRIBUTES)

Level = Annotated[int, Meta(ge=0, le=MAX_LEVEL)]
ItemLevel = Annotated[int, Meta(ge=1, le=MAX_LEVEL)]
Points = Annotated[int, Meta(ge=0, le=1000)]
Modifier = Annotated[int, Meta(ge=-100, le=100)]
Cap = Annotated[ItemLevel | None, explained("Cap", "The highest level it can reach, if any.")]


class SkillKind(things.Thing, frozen=True, kw_only=True):
    attribute: AttributeName = "physical"
    role: Annotated[Role, explained("Role", "What the rules use it for.")] = "other"
    cap: Cap = None
    trained_only: bool = False


class Race(things.Thing, frozen=True, kw_only=True):
    physical: Modifier = 0
    mental: Modifier = 0
    perception: Modifier = 0
    physical_cap: Annotated[ItemLevel | None, explained("Physical cap")] = None
    mental_cap: Annotated[ItemLevel | None, explained("Mental cap")] = None
    perception_cap: Annotated[ItemLevel | None, explained("Perception cap")] = None
    resistances: Resistances = Resistances()
    description: Remark = ""


class TalisharEffect(effects.Effect, frozen=True, kw_only=True):
    attribute: Annotated[DamageType, explained("Hurts or heals"), effects.IF_IT_TICKS] = "physical"
    against: Annotated[AttackType, explained("Protects against"), only_if(protection=True)] = (
        "physical"
    )
    # The most dice that its protection allows, for a ward that a power has raised.
    dice: Annotated[Level, things.INTERNAL] = 0

    @property
    def where(self) -> str:
        return self.attribute


class Save(Record, frozen=True, kw_only=True, omit_defaults=True):
    attribute: Annotated[
        AttributeName,
        explained("Attribute", "What is rolled or, with a skill, what that rests on."),
    ] = "physical"
    skill: Annotated[things.Ref | None, things.points_at("skill")] = None
    task: Annotated[int, Meta(ge=-999, le=999), explained("Task level")] = 0
    relative: Annotated[bool, explained("It is counted from the roller's own level")] = True

    def __str__(self) -> str:
        own = f"own level {signed(self.task)}" if self.task else "own level"
        at = own if self.relative else f"task level {self.task}"
        return f"{self.skill or self.attribute.title()} check at {at}"


class Usable(model.Ability, frozen=True, kw_only=True):
    PLACES: ClassVar[Mapping[Any, str]] = {name: name.title() for name in ATTRIBUTES}
    USUAL_PLACE: ClassVar[str] = "physical"

    save: Save = Save()
    attack_type: Annotated[
        AttackType,
        explained("Attack type", "What it attacks as, or protects against."),
        rare_unless(roll=("attack",), results=("ward",)),
    ] = "physical"

    def ward_terms(self, sheet: Any, level: int) -> dict[str, Any]:
        return {"against": self.attack_type}

    def aside(self, result: Result, *, leads: bool) -> str:
        if isinstance(result, Ward):
            return f", stopping that much of {self.attack_type.title()} attacks for each success"
        return " a success" if leads and self.roll in ("attack", "casting") else ""


class Ability(Usable, frozen=True, kw_only=True):
    """What a creature or a character can do that is no power and needs no thing."""

    roll: Annotated[Literal["attack", "save", "none"], rolls("attack", "save", "none")] = "attack"
    free: model.Free = False
    skill: Annotated[
        things.Ref | None,
        explained("Skill", "With none, it uses the best melee skill."),
        rare_unless(roll=("attack",)),
        things.points_at("skill"),
    ] = None
    level: Annotated[
        ItemLevel | None,
        explained("Level", "The most dice it allows. With none, the skill's."),
        rare_unless(roll=("attack",)),
    ] = None
    modifier: Annotated[Modifier, explained("Modifier", "Added once to a hit."), FOR_ATTACKS] = 0


class Weapon(Ability, frozen=True, kw_only=True):
    level: Annotated[ItemLevel, explained("Level", "The most dice it allows.")] = 1
    results: Results = (Damage(amount=1),)
    price: belongings.Price = 0


class Armour(things.Thing, frozen=True, kw_only=True):
    level: Annotated[ItemLevel, explained("Level", "The most dice it allows.")] = 1
    protection: Annotated[Points, explained("Protection", "For each success.")] = 1
    modifier: Annotated[Modifier, explained("Modifier", "Added once, given a success.")] = 0
    against: AttackType = "physical"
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


class Power(Usable, frozen=True, kw_only=True):
    """A spell or a psionic ability."""

    roll: Annotated[Literal["attack", "casting", "save", "none"], rolls(*model.ROLLS)] = "attack"
    school: School = "magic"
    base_level: ItemLevel = 1
    growth: Annotated[
        ItemLevel, explained("Grows every", "It gains a level for this many in Magic or Psionic.")
    ] = 2

    def __post_init__(self) -> None:
        super().__post_init__()
        foreign = "psionic" if self.school == "magic" else "magical"
        if self.roll == "attack" and self.attack_type == foreign:
            raise FieldError(
                "A spell attacks as Physical or Magical, a psionic power as Physical or Psionic.",
                "attack_type",
            )

    @classmethod
    def suiting(cls, values: Mapping[str, Any], *, is_new: bool) -> dict[str, Any]:
        own = "psionic" if values.get("school") == "psionic" else "magical"
        is_foreign = values.get("roll") == "attack" and values.get("attack_type") != "physical"
        return (
            {"attack_type": own}
            if is_foreign or (is_new and values.get("roll") == "attack")
            else {}
        )

    def ward_terms(self, sheet: Any, level: int) -> dict[str, Any]:
        dice = max(1, min(sheet.level_in(self.school), level))
        return super().ward_terms(sheet, level) | {"dice": dice}


class Hazard(Usable, frozen=True, kw_only=True):
    """A trap, a fall or the like, which nobody uses."""

    roll: Annotated[Literal["save", "none"], rolls("save", "none")] = "save"


class Creature(creatures.Creature, frozen=True, kw_only=True):
    physical: ItemLevel = 10
    mental: ItemLevel = 10
    perception: Level = 10
    melee: Level = 1
    defense: Level = 1
    protection: Points = 0
    magic: Level = 0
    psionic: Level = 0
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=creatures.MAX_ABILITIES)] = (
        Ability(name=creatures.NATURAL, results=(Damage(amount=2),)),
    )
    powers: Annotated[things.Refs, things.points_at("power")] = ()
    coins: belongings.Coins = 0


class Kit(things.Thing, frozen=True, kw_only=True):
    items: Annotated[
        things.Refs,
        explained("Items", "Weapons, armour, gear or powers."),
        things.points_at("weapon", "armour", "power", "gear", loose=True),
    ] = ()
    coins: belongings.Coins = 0
    calling: Annotated[Words, explained("Calling", "Who starts with it, such as Archer.")] = ""
    description: Remark = ""
