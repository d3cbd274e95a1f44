"""What the creatures of all games share, and giving that to a copy's sheet."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from msgspec import Meta, structs

from rules import belongings, sheets, things
from rules.counters import COUNTER
from rules.effects import EFFECT, Borne
from rules.fields import RARE, FieldError, Record, Remark, explained
from rules.refusal import Refusal
from rules.resistances import Resistances
from rules.sheets import Nature

MAX_ABILITIES = 60
NATURAL = "Natural weapons"  # The ability that a creature has until it is given others.

Shelves = Mapping[str, Mapping[str, Any]]  # A catalogue's records: by kind, and then by key.
SheetT = TypeVar("SheetT", bound=sheets.Sheet)


class Rank(Record, frozen=True, kw_only=True):
    """A skill at a level or, in Terrisi, at a percentage."""

    skill: Annotated[things.Ref, things.points_at("skill")]
    level: Annotated[int, Meta(ge=0, le=200)] = 1

    def __str__(self) -> str:
        return f"{self.skill} {self.level}" if self.level else str(self.skill)


Ranks = Annotated[tuple[Rank, ...], Meta(max_length=200), explained("Skills")]


class Creature(things.Thing, frozen=True, kw_only=True):
    """Each game's subclass adds its numbers, and `abilities` of its own type."""

    description: Remark = ""
    # An image's key.
    picture: Annotated[str, Meta(pattern=r"^[a-z0-9]{0,10}\Z"), things.INTERNAL] = ""
    abilities: tuple[Any, ...] = ()
    actions: sheets.Actions = 1
    routine: sheets.Routine = ()
    weapons_only: sheets.WeaponsOnly = False
    skills: Ranks = ()
    resistances: Resistances = Resistances()
    traits: sheets.Traits = ""
    effects: Annotated[
        things.Refs,
        explained("Always has", "Effects, such as one that heals it each round."),
        things.points_at(EFFECT),
    ] = ()
    counters: Annotated[things.Refs, explained("Counters"), things.points_at(COUNTER), RARE] = ()
    loot: belongings.Loot = ()

    def __post_init__(self) -> None:
        super().__post_init__()
        if len({ability.key for ability in self.abilities}) < len(self.abilities):
            raise FieldError("Two of its abilities have the same name.", "abilities")

    def find(self, shelves: Shelves, kind: str, ref: things.Ref) -> Any:
        if ref.key not in shelves[kind]:
            raise Refusal(f"{self.name} has {ref}, which is not among the catalogue's {kind}s.")
        return shelves[kind][ref.key]


def endowed(sheet: SheetT, creature: Creature, shelves: Shelves) -> SheetT:
    """The sheet, with the creature's nature, abilities, lasting effects and counters."""
    nature = Nature(**{name: getattr(creature, name) for name in Nature.__struct_fields__})
    lasting = [creature.find(shelves, EFFECT, ref) for ref in creature.effects]
    sheet = structs.replace(
        sheet,
        nature=nature,
        abilities={ability.key: ability for ability in creature.abilities},
        # They are hidden, since players learn a creature's traits only by fighting it.
        effects={each.key: Borne(effect=each, hidden=True) for each in lasting},
    )
    spent = [ability.cost.counter for ability in sheet.offered.values() if ability.cost.counter]
    held = [creature.find(shelves, COUNTER, ref) for ref in (*creature.counters, *spent)]
    return structs.replace(sheet, counters={counter.key: counter for counter in held})
