"""The tables that make up a campaign, and the shape of a row of each in an archive.

A row has its model's fields, under the model's limits, and names other rows by their keys.
"""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Annotated, Any, Literal

import msgspec
from django.contrib.postgres.fields import ArrayField
from django.db import models
from msgspec import Meta

from campaigns.game import GAMES
from campaigns.log.changes import Change
from campaigns.log.events import Event
from campaigns.models import Campaign, Entry, Member
from characters.catalogue import MAX_ITEMS
from characters.models import Character, Item, XpEntry
from journal.indexing import DERIVED
from journal.models import (
    Image,
    Link,
    Page,
    Property,
    Reminder,
    Revision,
    SharedCounter,
    WrittenRules,
)
from journal.models.property import MOST_PROPERTIES, Options
from nights.models import Night
from notices.models import Bookmark
from play.models import Call, Challenge, Encounter, Store
from rules.calendars.model import Calendar
from rules.challenges import Terms
from rules.counters import Counter
from rules.report import Report
from rules.shops import Shop
from rules.turns import Fight
from scenes.grid import Grid
from scenes.lifecycle import MAX_SCENES
from scenes.lines import MOST_LINES, Line
from scenes.models import Scene, Token
from scenes.opening import Opening
from transfer.packs.models import Arrival, Delivery, Recipe
from transfer.packs.recipes import Chosen
from transfer.shared.keys import Key, KeyIfAny, TargetId
from transfer.shared.manifest import Label
from transfer.vaults.models import Version

Row = dict[str, Any]
Code = Annotated[str, Meta(max_length=30)]
Slug = Annotated[str, Meta(pattern=r"^[-\w]{1,20}\Z")]
# Below the columns' own limits, so that an imported campaign can go on counting.
LARGEST_NUMBER, LATEST_CLOCK = 2 * 10**9, 10**15
YEARS = range(2, 9000)


class Manifest(Label):
    exported: datetime
    seat: str  # The key of the member whose place the importer takes.
    rows: dict[str, int]  # In each table, so that a short one is noticed.
    reader: int  # The `journal.indexing.READER` that made the rows of its links.


@dataclass(frozen=True, eq=False)
class RowFile:
    name: str
    model: type[models.Model]
    most: int
    left_out: tuple[str, ...] = ()
    campaign: str = "campaign"  # The path from a row to its campaign.

    @property
    def file(self) -> str:
        return f"{self.name}.jsonl"

    @property
    def fields(self) -> list["models.Field[Any, Any]"]:
        skipped = ("id", "campaign", *self.left_out)
        return [each for each in self.model._meta.concrete_fields if each.name not in skipped]


COUNTERS = ("length", "edition", "revision", "revisions")
FOR_UNDO = ("reads", "affects", "undoable")
# A row refers only to rows that come before it.
TABLES = (
    RowFile("campaign", Campaign, 1, ("game", "invitation", *COUNTERS), "pk"),
    RowFile("members", Member, 1000, ("user",)),
    RowFile("images", Image, 20_000, ("file", "size")),
    RowFile("items", Item, MAX_ITEMS, ("void",)),
    RowFile("characters", Character, 200_000),
    RowFile("encounters", Encounter, 50_000),
    RowFile("calls", Call, 1_000_000),
    RowFile("challenges", Challenge, 50_000),
    RowFile("stores", Store, 50_000),
    RowFile("entries", Entry, 1_000_000, ("imported", *FOR_UNDO)),
    RowFile("xp", XpEntry, 5_000_000, campaign="character__campaign"),
    RowFile("properties", Property, MOST_PROPERTIES),
    RowFile("pages", Page, 20_000, DERIVED),
    RowFile("revisions", Revision, 1_000_000, campaign="page__campaign"),
    RowFile("versions", Version, 1_000_000),
    RowFile("counters", SharedCounter, 50_000),
    RowFile("reminders", Reminder, 100_000),
    RowFile("rules", WrittenRules, 1, ("void",)),
    RowFile("links", Link, 2_000_000),
    RowFile("nights", Night, 10_000),
    RowFile("scenes", Scene, MAX_SCENES, ("picture", "signals")),
    RowFile("tokens", Token, 300_000, ("moves",), "scene__campaign"),
    RowFile("recipes", Recipe, 1000),
    RowFile("deliveries", Delivery, 100_000),
    RowFile("arrivals", Arrival, 1_000_000),
    RowFile("bookmarks", Bookmark, 1000, ("seen", "screens", "looking_until"), "member__campaign"),
)


def image_file(key: str, ending: str) -> str:
    return f"images/{key}{ending}"


def map_file(key: str) -> str:
    return f"scenes/{key}"


@cache
def row_type(table: RowFile, game: str) -> type[msgspec.Struct]:
    particular = _particular(game).get(table.model, {})
    fields = [(f.name, particular.get(f.name) or _type_of(f)) for f in table.fields]
    return msgspec.defstruct(table.name, fields)


def _particular(game: str) -> dict[type[models.Model], dict[str, Any]]:
    """The types of the columns whose model field does not say enough, such as JSON fields."""
    system = GAMES[game].system
    return {
        Campaign: {
            "house_rules": system.house_rules,
            "calendar": Calendar | None,
            "fight": KeyIfAny,
            "scene": KeyIfAny,
        },
        Item: {"data": dict[str, Any]},  # Its record depends on its kind.
        Character: {"data": system.sheet, "portrait": KeyIfAny, "choices": dict[str, str]},
        Property: {"options": Options},
        Page: {"aside_writers": dict[str, Key], "character": KeyIfAny},
        Version: {"page": Key, "links": dict[str, TargetId]},
        Recipe: {"chosen": Chosen},
        Arrival: {"offered": dict[str, Any], "replaced": dict[str, Any]},
        Challenge: {"data": Terms},
        SharedCounter: {"page": KeyIfAny, "data": Counter},
        Reminder: {"page": KeyIfAny},
        Revision: {"links": dict[str, dict[str, TargetId]], "readers": list[Key]},
        Night: {"answers": dict[Key, tuple[Literal["yes", "maybe", "no"], int]]},
        Scene: {
            "layout": Grid,
            "prepared": Opening | None,
            "masks": dict[str, str],
            "drawing": Annotated[list[Line], Meta(max_length=MOST_LINES)],
        },
        Token: {"fight": KeyIfAny},
        Encounter: {"data": Fight, "plan": KeyIfAny},
        Store: {"data": system.trade.stash | Shop if system.trade else Shop},
        Call: {
            "ask": GAMES[game].ask,
            "batch": Key,
            "challenge": KeyIfAny,
            "waived": Annotated[list[Code], Meta(max_length=50)],
        },
        Entry: {
            "facts": Report,
            "result": Report | None,
            "event": Event,
            "rollers": dict[KeyIfAny, Key],
            "fight": KeyIfAny,
            "changes": list[Change],
        },
    }


def _type_of(field: "models.Field[Any, Any]") -> Any:
    kind: Any
    match field:
        case _ if field.is_relation or field.name == "key":
            kind = Key
        case _ if field.choices:
            kind = Literal[(*[""] * field.blank, *(value for value, _ in field.flatchoices))]
        case ArrayField():
            kind = list[Key]
        case models.BooleanField():
            kind = bool
        case models.DateTimeField():
            kind = Annotated[datetime, Meta(tz=True)]
        case models.PositiveBigIntegerField():
            kind = Annotated[int, Meta(ge=0, le=LATEST_CLOCK)]
        case models.PositiveIntegerField():
            kind = Annotated[int, Meta(ge=0, le=LARGEST_NUMBER)]
        case models.IntegerField():
            kind = Annotated[int, Meta(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
        case models.SlugField():
            kind = Slug
        case models.CharField() | models.TextField():
            kind = Annotated[str, Meta(max_length=field.max_length)]
        case _:
            raise TypeError(f"An archive has no type for {field}.")
    return kind | None if field.null else kind
