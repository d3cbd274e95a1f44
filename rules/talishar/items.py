"""What a campaign's catalogue defines. A sheet holds its own copies."""

from typing import Annotated, Literal

from msgspec import Meta

from rules import belongings, effects, impacts, things
from rules.fields import Remark, Words, explained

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
    description: Remark = ""


class TalisharEffect(effects.Effect, frozen=True, kw_only=True):
    attribute: Annotated[DamageType, explained("Hurts or heals")] = "physical"
    against: Annotated[AttackType, explained("Protects against")] = "physical"

    @property
    def where(self) -> str:
        return self.attribute


class Weapon(things.Thing, frozen=True, kw_only=True):
    skill: Annotated[
        things.Ref | None,
        explained("Skill", "With none, it uses the best melee skill."),
        things.points_at("skill"),
    ] = None
    level: Annotated[ItemLevel, explained("Level", "The most dice it allows.")] = 1
    damage: Annotated[Points, explained("Damage", "For each success.")] = 1
    modifier: Annotated[Modifier, explained("Modifier", "Added once to a hit.")] = 0
    attack_type: AttackType = "physical"
    damage_type: DamageType = "physical"
    lays: impacts.Lays = None
    ammunition: belongings.Ammunition = None
    price: belongings.Price = 0
    description: Remark = ""


class Armour(things.Thing, frozen=True, kw_only=True):
    level: Annotated[ItemLevel, explained("Level", "The most dice it allows.")] = 1
    protection: Annotated[Points, explained("Protection", "For each success.")] = 1
    modifier: Annotated[Modifier, explained("Modifier", "Added once, given a success.")] = 0
    against: AttackType = "physical"
    price: belongings.Price = 0
    description: Remark = ""


class Gear(things.Thing, frozen=True, kw_only=True):
    quantity: belongings.Quantity = 1
    description: Remark = ""
    price: belongings.Price = 0
    healing: Annotated[Points, explained("Healing", "When one is used.")] = 0
    heals: DamageType = "physical"
    lays: impacts.Lays = None
    lifts: impacts.Lifts = ()


class Power(things.Thing, frozen=True, kw_only=True):
    """A spell or a psionic ability."""

    school: School = "magic"
    effect: Literal["attack", "protect", "heal", "lay or lift", "narrated"] = "attack"
    base_level: ItemLevel = 1
    growth: Annotated[
        ItemLevel, explained("Grows every", "It gains a level for this many in Magic or Psionic.")
    ] = 2
    attack_type: Annotated[
        AttackType, explained("Attack type", "What it attacks as, or protects against.")
    ] = "physical"
    damage_type: DamageType = "physical"
    damage: Points = 0
    protection: Points = 0
    targets: Annotated[int, Meta(ge=1, le=20), explained("Most targets")] = 1
    description: Remark = ""
    healing: Annotated[Points, explained("Healing", "For each success, of its damage type.")] = 0
    lays: impacts.Lays = None
    lifts: impacts.Lifts = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        foreign = "psionic" if self.school == "magic" else "magical"
        if self.effect == "attack" and self.attack_type == foreign:
            raise ValueError(
                "A spell attacks as Physical or Magical, a psionic power as Physical or Psionic."
            )


class Creature(things.Thing, frozen=True, kw_only=True):
    """Flat, so that it fits one short form and one row of a spreadsheet."""

    physical: ItemLevel = 10
    mental: ItemLevel = 10
    perception: Level = 10
    melee: Level = 1
    defense: Level = 1
    weapon: Annotated[Words, explained("Weapon", "Such as Bite or Spear.")] = ""
    damage: Points = 2
    protection: Points = 0
    magic: Level = 0
    psionic: Level = 0
    powers: Annotated[things.Refs, things.points_at("power")] = ()
    description: Remark = ""
    attack_type: AttackType = "physical"
    damage_type: DamageType = "physical"
    lays: impacts.Lays = None
    loot: belongings.Loot = ()
    coins: belongings.Coins = 0


class Kit(things.Thing, frozen=True, kw_only=True):
    items: Annotated[
        things.Refs,
        explained("Items", "Weapons, armour, gear or powers, with commas between."),
        things.points_at("weapon", "armour", "power", "gear", loose=True),
    ] = ()
    coins: belongings.Coins = 0
    calling: Annotated[Words, explained("Calling", "Who starts with it, such as Archer.")] = ""
    description: Remark = ""
