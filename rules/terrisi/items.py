"""What a campaign's catalogue defines. A sheet holds its own copies."""

from collections.abc import Iterator, Mapping
from typing import Annotated, Any, ClassVar, Literal, get_args

from msgspec import Meta

from rules import belongings, creatures, effects, things
from rules.abilities import model
from rules.abilities.model import FOR_ATTACKS, Cost, Results, rolls
from rules.abilities.results import Damage
from rules.counters import Charges
from rules.fields import RARE, FieldError, Record, Remark, Words, explained, only_if
from rules.resistances import Resistances
from rules.terrisi.attributes import (
    SHORT,
    TITLES,
    AttributeName,
    BowSkill,
    HandSkill,
    Score,
    WillPower,
)
from rules.terrisi.coins import MAX_COPPER, WORTH, Amount, Coin
from rules.words import count, listed, signed

MAX_SKILL = 100
GRAVEST = 5  # The most fate that one deed or spell can move.

Location = Literal["head", "chest", "left_arm", "right_arm", "left_leg", "right_leg"]
LOCATIONS: tuple[Location, ...] = get_args(Location)
PLACES = {location: location.replace("_", " ") for location in LOCATIONS}

FORMULA_NAMES = tuple(
    things.Ref(key=key, name=name) for key, name in (*TITLES.items(), *SHORT.items())
)

Style = Literal["hand", "thrown", "bow", "crossbow"]
STYLES = {"hand": "Hand to hand", "thrown": "Thrown", "bow": "Bow", "crossbow": "Crossbow"}

WITHOUT_A_SKILL = only_if(skill=("",))

Target = Annotated[int, Meta(ge=2, le=6)]
Points = Annotated[int, Meta(ge=0, le=20)]
Used = Annotated[
    Style, explained("Style", "It sets the dice and the shots in a round.", STYLES), FOR_ATTACKS
]
Hands = Annotated[
    Literal[0, 1, 2], explained("Hands", "The working arms that it takes."), FOR_ATTACKS
]
CurseTarget = Annotated[
    Target | None,
    explained("Curse", "If it is cursed, the target of the Will Power roll, 2 to 6."),
    RARE,
]


class SkillKind(things.Thing, frozen=True, kw_only=True):
    description: Remark = ""


class WeaponSkill(things.Thing, frozen=True, kw_only=True):
    """A type of weapon, which one either can or cannot use."""


class Save(Record, frozen=True, kw_only=True, omit_defaults=True):
    """With a skill it is a percentage roll, and only `modifier` counts."""

    attribute: Annotated[AttributeName, explained("Attribute", "", TITLES), WITHOUT_A_SKILL] = (
        "dexterity"
    )
    skill: Annotated[things.Ref | None, things.points_at("skill")] = None
    target: Annotated[
        Target, explained("Target", "A die that shows this or more is a hit."), WITHOUT_A_SKILL
    ] = 4
    needed: Annotated[int, Meta(ge=1, le=20), explained("Hits needed"), WITHOUT_A_SKILL] = 3
    modifier: Annotated[
        int,
        Meta(ge=-MAX_SKILL, le=MAX_SKILL),
        explained("Modifier", "To a skill's percentage."),
        only_if(skill=True),
    ] = 0

    def __str__(self) -> str:
        if self.skill:
            return f"{self.skill} roll" + f" at {signed(self.modifier)}%" * bool(self.modifier)
        return f"{TITLES[self.attribute]} roll for {count(self.needed, 'hit')} at {self.target}+"


class Usable(model.Ability, frozen=True, kw_only=True):
    PLACES: ClassVar[Mapping[Any, str]] = {key: f"the {name}" for key, name in PLACES.items()}
    USUAL_PLACE: ClassVar[str] = "chest"

    save: Save = Save()


class Ability(Usable, frozen=True, kw_only=True):
    """What a creature or a character can do that is no spell and needs no thing."""

    roll: Annotated[Literal["attack", "save", "none"], rolls("attack", "save", "none")] = "attack"
    free: model.Free = False
    skill: Annotated[
        things.Ref | None, explained("Weapon skill"), things.points_at("weapon-skill"), FOR_ATTACKS
    ] = None
    style: Used = "hand"
    hands: Hands = 0
    curse: CurseTarget = None


def _copper(ware: "Ware") -> int:
    """Its price, in the smallest coin."""
    return ware.price * WORTH[ware.coin]


class Weapon(Ability, frozen=True, kw_only=True):
    price: Amount = 0
    coin: Coin = "gold"
    hands: Hands = 1
    results: Results = (Damage(amount=2),)

    copper = property(_copper)


class Armour(things.Thing, frozen=True, kw_only=True):
    price: Amount = 0
    coin: Coin = "gold"
    protection: Annotated[Points, explained("Protection", "Wounds that it stops in a hit.")] = 1
    head: bool = False
    chest: bool = False
    left_arm: bool = False
    right_arm: bool = False
    left_leg: bool = False
    right_leg: bool = False
    curse: CurseTarget = None
    description: Remark = ""
    resistances: Annotated[Resistances, RARE] = Resistances()
    worn: effects.WhileWorn = effects.NOTHING_WORN
    counter: Charges | None = None

    copper = property(_copper)

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.covers:
            raise FieldError("Armour must cover at least one location.", "chest")

    @property
    def covers(self) -> list[Location]:
        return [location for location in LOCATIONS if getattr(self, location)]


class Gear(Ability, frozen=True, kw_only=True):
    price: Amount = 0
    coin: Coin = "gold"
    roll: Annotated[Literal["attack", "save", "none"], rolls("attack", "save", "none")] = "none"
    cost: Cost = Cost(consumed=True)
    quantity: belongings.Quantity = 1
    resistances: Annotated[Resistances, RARE] = Resistances()
    worn: effects.WhileWorn = effects.NOTHING_WORN

    copper = property(_copper)


Ware = Weapon | Armour | Gear


class TerrisiEffect(effects.Effect, frozen=True, kw_only=True):
    """Modifiers to rolls and attacks add dice. Defence moves the attacker's target number."""

    STACKING: ClassVar[Mapping[str, int]] = {**effects.Effect.STACKING, "percent": MAX_SKILL}

    percent: Annotated[effects.Bonus, explained("To skills", "In percentage points.")] = 0
    location: Annotated[Location, explained("Hurts or heals", "", PLACES), effects.IF_IT_TICKS] = (
        "chest"
    )

    @property
    def where(self) -> str:
        return self.location

    @property
    def bonuses(self) -> tuple[int, ...]:
        return *super().bonuses, self.percent

    def _terms(self) -> Iterator[str]:
        yield from super()._terms()
        if self.percent:
            yield f"{signed(self.percent)}% to {listed(self.rolls) or 'skills'}"


class Spell(Usable, frozen=True, kw_only=True):
    roll: Annotated[Literal["casting", "save", "none"], rolls("casting", "save", "none")] = (
        "casting"
    )
    target: Annotated[Target, explained("Target", "For the Wisdom roll that casts it.")] = 5
    fate: Annotated[
        int,
        Meta(ge=0, le=GRAVEST),
        explained("Fate cost", "What learning it costs: 1 to 5 if it is evil."),
        RARE,
    ] = 0
    guild: Annotated[Words, explained("Guild", "The only one that teaches it, if any."), RARE] = ""
    resisted: Annotated[
        bool, explained("Its target resists", "With Will Power, as against any damage.")
    ] = False


class Hazard(Usable, frozen=True, kw_only=True):
    """A trap, a fall or the like, which nobody uses."""

    roll: Annotated[Literal["save", "none"], rolls("save", "none")] = "save"


class Creature(creatures.Creature, frozen=True, kw_only=True):
    strength: Score = 5
    bow_skill: BowSkill = 5
    weapon_skill: HandSkill = 5
    toughness: Score = 5
    dexterity: Score = 5
    will_power: WillPower = 5
    wisdom: Score = 5
    luck: Score = 5
    abilities: Annotated[tuple[Ability, ...], Meta(max_length=creatures.MAX_ABILITIES)] = (
        Ability(name=creatures.NATURAL, results=(Damage(amount=2),)),
    )
    armour: Annotated[Points, explained("Armour", "Its protection in every location.")] = 0
    spells: Annotated[things.Refs, things.points_at("spell")] = ()
    coins: Annotated[int, Meta(ge=0, le=MAX_COPPER), explained("Coins", "In copper.")] = 0
