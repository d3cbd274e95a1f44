"""What a campaign's catalogue defines. A sheet holds its own copies."""

from collections.abc import Iterator
from typing import Annotated, Literal, get_args

from msgspec import Meta

from rules import belongings, effects, impacts, things
from rules.fields import Remark, Words, explained
from rules.terrisi.attributes import BowSkill, HandSkill, Score, WillPower
from rules.terrisi.coins import MAX_COPPER, WORTH, Amount, Coin
from rules.words import count, listed, signed

MAX_SKILL = 100
GRAVEST = 5  # The most fate that one deed or spell can move.

Location = Literal["head", "chest", "left_arm", "right_arm", "left_leg", "right_leg"]
LOCATIONS: tuple[Location, ...] = get_args(Location)
PLACES = {location: location.replace("_", " ") for location in LOCATIONS}

Style = Literal["hand", "thrown", "bow", "crossbow"]
STYLES = {"hand": "Hand to hand", "thrown": "Thrown", "bow": "Bow", "crossbow": "Crossbow"}

Target = Annotated[int, Meta(ge=2, le=6)]
Points = Annotated[int, Meta(ge=0, le=20)]
Damage = Annotated[Points, explained("Damage", "Wounds, before the bonus and armour.")]
Used = Annotated[Style, explained("Style", "It sets the dice and the shots in a round.", STYLES)]
CurseTarget = Annotated[
    Target | None, explained("Curse", "If it is cursed, the target of the Will Power roll, 2 to 6.")
]


class SkillKind(things.Thing, frozen=True, kw_only=True):
    description: Remark = ""


class WeaponSkill(things.Thing, frozen=True, kw_only=True):
    """A type of weapon, which one either can or cannot use."""


class Ware(things.Thing, frozen=True, kw_only=True):
    price: Amount = 0
    coin: Coin = "gold"

    @property
    def cost(self) -> int:
        """In copper."""
        return self.price * WORTH[self.coin]


class Weapon(Ware, frozen=True, kw_only=True):
    skill: Annotated[
        things.Ref | None, explained("Weapon skill"), things.points_at("weapon-skill")
    ] = None
    style: Used = "hand"
    damage: Damage = 2
    hands: Annotated[Literal[0, 1, 2], explained("Hands", "The working arms that it takes.")] = 1
    curse: CurseTarget = None
    lays: impacts.Lays = None
    ammunition: belongings.Ammunition = None
    description: Remark = ""


class Armour(Ware, frozen=True, kw_only=True):
    protection: Annotated[Points, explained("Protection", "Wounds that it stops in a hit.")] = 1
    head: bool = False
    chest: bool = False
    left_arm: bool = False
    right_arm: bool = False
    left_leg: bool = False
    right_leg: bool = False
    curse: CurseTarget = None
    description: Remark = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.covers:
            raise ValueError("Armour must cover at least one location.")

    @property
    def covers(self) -> list[Location]:
        return [location for location in LOCATIONS if getattr(self, location)]


class Gear(Ware, frozen=True, kw_only=True):
    quantity: belongings.Quantity = 1
    curse: CurseTarget = None
    description: Remark = ""
    healing: Annotated[Points, explained("Healing", "In one location, when one is used.")] = 0
    lays: impacts.Lays = None
    lifts: impacts.Lifts = ()


class TerrisiEffect(effects.Effect, frozen=True, kw_only=True):
    """Modifiers to rolls and attacks add dice. Defence moves the attacker's target number."""

    percent: Annotated[effects.Bonus, explained("To skills", "In percentage points.")] = 0
    location: Annotated[Location, explained("Hurts or heals", "", PLACES)] = "chest"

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


class Spell(things.Thing, frozen=True, kw_only=True):
    target: Annotated[Target, explained("Target", "For the Wisdom roll that casts it.")] = 5
    fate: Annotated[
        int,
        Meta(ge=0, le=GRAVEST),
        explained("Fate cost", "What learning it costs: 1 to 5 if it is evil."),
    ] = 0
    guild: Annotated[Words, explained("Guild", "The only one that teaches it, if any.")] = ""
    description: Remark = ""
    damage: Annotated[Points, explained("Damage", "In one location. Armour stops none.")] = 0
    healing: Annotated[Points, explained("Healing", "In one location.")] = 0
    lays: impacts.Lays = None
    lifts: impacts.Lifts = ()
    resisted: Annotated[
        bool, explained("Its target resists", "With Will Power, as against any damage.")
    ] = False

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.damage and self.healing:
            raise ValueError("A spell deals damage or heals, but not both.")

    @property
    def terms(self) -> str:
        amount = f"heals {self.healing}" if self.healing else ""
        return impacts.terms(self, count(self.damage, "wound") if self.damage else amount)


class Creature(things.Thing, frozen=True, kw_only=True):
    """Flat, so that it fits one short form and one row of a spreadsheet."""

    strength: Score = 5
    bow_skill: BowSkill = 5
    weapon_skill: HandSkill = 5
    toughness: Score = 5
    dexterity: Score = 5
    will_power: WillPower = 5
    wisdom: Score = 5
    luck: Score = 5
    weapon: Annotated[Words, explained("Weapon", "Such as Bite or Spear.")] = ""
    style: Used = "hand"
    damage: Damage = 2
    armour: Annotated[Points, explained("Armour", "Its protection in every location.")] = 0
    spells: Annotated[things.Refs, things.points_at("spell")] = ()
    description: Remark = ""
    lays: impacts.Lays = None
    loot: belongings.Loot = ()
    coins: Annotated[int, Meta(ge=0, le=MAX_COPPER), explained("Coins", "In copper.")] = 0
