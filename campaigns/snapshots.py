"""A cache, in each process, of the rows that a campaign is played with.

A snapshot is used only after Postgres has confirmed that its revision is still the
campaign's, so one that is stale or missing costs a query and nothing else.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Sized
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar, cast

import msgspec
import psycopg
from cachetools import LRUCache
from django.db import DEFAULT_DB_ALIAS, connection, models
from django.db.models.expressions import RawSQL

from campaigns import revisions
from campaigns.models import Campaign, Entry, Member, Tracked, Undoable
from campaigns.notify import CLOCK
from common import sql
from rules.names import in_order

# The cache's size, in bytes of JSON. Decoded, they take about six times as many.
MOST_JSON = 2 * 2**20
MOST_DERIVED = 20_000
LATEST_ENTRIES = 3
CAMPAIGN = sql.given("campaign")
# These system columns change whenever a row is updated, so together they are its version.
VERSION = RawSQL("xmin::text || ctid::text", ())

ModelT = TypeVar("ModelT", bound=models.Model)
SizedT = TypeVar("SizedT", bound=Sized)


@dataclass(frozen=True, eq=False)
class Part(Generic[ModelT]):
    """One queryset that snapshots hold. Declare it at import time, with `part`."""

    rows: models.QuerySet[ModelT]
    left_out: tuple[str, ...] = ()
    decoded: str = "pk"  # A property that caches itself, and is read once for all copies.
    order: Callable[[ModelT], Any] | None = None  # Sorting names is slow in Postgres.
    # The fields that play changes. A write to any other means that anything may have changed.
    in_play: frozenset[str] = frozenset()
    # Values inside those fields, by the name that a notice has for a change to each.
    aspects: Callable[[ModelT], Mapping[str, object]] = lambda row: {}
    fields: dict[str, "models.Field[Any, Any]"] = field(default_factory=dict)

    def decode(self, row: ModelT) -> None:
        # JSON that cannot be decoded should break only the pages that show it.
        with suppress(msgspec.ValidationError):
            getattr(row, self.decoded)

    def of(self, campaign: Campaign, only: Callable[[ModelT], bool] | None = None) -> list[ModelT]:
        """Copies of the rows as they are stored now, which the caller may change and save."""
        stored = (kept.row for kept in _current(campaign).parts[self].values())
        rows = [copied(row, campaign) for row in filter(only, stored)]
        return sorted(rows, key=self.order) if self.order else rows


class CachedRow(NamedTuple):
    row: Any
    size: int


class Snapshot(NamedTuple):
    campaign: Campaign
    parts: Mapping[Part[Any], Mapping[str, CachedRow]]  # Rows by their version.
    size: int


@dataclass
class Pin:
    """Ties one `Campaign` instance to the snapshot that it reads its rows from."""

    snapshot: Snapshot | None  # None once the campaign has been written to.


PARTS: dict[type[models.Model], Part[Any]] = {}
_snapshots: LRUCache[int, Snapshot] = LRUCache(MOST_JSON, lambda snapshot: snapshot.size)
_derived: LRUCache[Hashable, Any] = LRUCache(MOST_DERIVED, lambda value: len(value) + 1)
_lock = Lock()


def part(rows: models.QuerySet[ModelT], **options: Any) -> Part[ModelT]:
    """`rows` selects by `CAMPAIGN`, and joins no other table."""
    # An entry never changes, and a new one changes the campaign's length.
    assert revisions.is_watched(rows.model) or rows.model in (Campaign, Entry)
    made = Part(rows, **options)
    stored = rows.model._meta.concrete_fields
    made.fields.update({f.attname: f for f in stored if f.name not in made.left_out})
    PARTS[rows.model] = made
    return made


part(
    Campaign.objects.filter(pk=CAMPAIGN),
    in_play=frozenset({"revision", "length", "clock"}),
    aspects=lambda campaign: {CLOCK: campaign.clock},
)
SEATS = part(
    Member.objects.filter(campaign=CAMPAIGN).order_by("pk"),
    order=lambda seat: (not seat.is_rm, in_order(seat.name)),
)
LATEST = part(Entry.objects.filter(campaign=CAMPAIGN).order_by("-number")[:LATEST_ENTRIES])


def add_authors(campaign: Campaign, entries: Sequence[Entry]) -> None:
    wanted = {entry.author_id for entry in entries}
    authors = {seat.pk: seat for seat in SEATS.of(campaign, lambda seat: seat.pk in wanted)}
    for entry in entries:
        entry.author = authors[entry.author_id]


def campaign_now(campaign_id: int, announced: int | None = None) -> Campaign | None:
    """A read-only campaign, pinned to a current snapshot so that its parts need no query.

    A snapshot whose revision is the one `announced` in the latest NOTIFY needs no check.
    """
    if not (snapshot := _at(campaign_id, announced)):
        return None
    campaign = copied(snapshot.campaign)
    campaign.pin = Pin(snapshot)
    return campaign


@contextmanager
def pinned(campaign: Campaign, *, writing: bool = False) -> Iterator[None]:
    """Serve the rows of a campaign that has just been loaded from the snapshot at its revision.

    A block that is `writing` must be in a transaction. It uses the snapshot until Postgres
    reports a new revision, and reads from the database after that.
    """
    if not (snapshot := _at(campaign.pk, campaign.revision)):
        raise Campaign.DoesNotExist
    pin = campaign.pin = Pin(snapshot)

    def drop_if_revised(notice: psycopg.errors.Diagnostic) -> None:
        if notice.sqlstate == revisions.REVISED:
            pin.snapshot = None

    with ExitStack() as stack:
        stack.callback(vars(campaign).update, pin=None, table_state=None)
        if writing:
            connection.connection.add_notice_handler(drop_if_revised)
            stack.callback(connection.connection.remove_notice_handler, drop_if_revised)
        yield


def derived(
    campaign: Campaign,
    name: Hashable,
    work: Callable[[], SizedT],
    table: type[Tracked] | None = None,
) -> SizedT:
    """Cache `work()` until the campaign changes, or just its rows in one `table`.

    Never alter the result.
    """
    if not (snapshot := campaign.pin and campaign.pin.snapshot):
        return work()
    now = snapshot.campaign
    # A table has no revision until it is written to. `created` tells apart campaigns of one id.
    revision = now.revisions.get(table._meta.db_table) if table else now.revision
    key = now.pk, now.created, revision, name
    with _lock:
        value: SizedT | None = _derived.get(key)
    if value is None:
        _keep(_derived, key, value := work())
    return value


def _at(campaign_id: int, revision: int | None) -> Snapshot | None:
    with _lock:
        last = _snapshots.get(campaign_id)
    return last if last and last.campaign.revision == revision else _refreshed(campaign_id)


def _current(campaign: Campaign) -> Snapshot:
    if not (snapshot := (campaign.pin and campaign.pin.snapshot) or _refreshed(campaign.pk)):
        raise Campaign.DoesNotExist
    return snapshot


def remember(campaign: Campaign, parts: Mapping[Part[Any], Mapping[str, CachedRow]]) -> Snapshot:
    """It need not wait for a commit, since a revision that is rolled back never returns."""
    size = sum(kept.size for rows in parts.values() for kept in rows.values())
    _keep(_snapshots, campaign.pk, snapshot := Snapshot(campaign, parts, size))
    return snapshot


def _keep(kept: LRUCache[Any, Any], key: Hashable, value: Any) -> None:
    with _lock:
        if kept.getsizeof(value) <= kept.maxsize:
            kept[key] = value


def _refreshed(campaign_id: int) -> Snapshot | None:
    """Load in one statement, so that the parts are consistent. Unchanged rows are reused."""
    with _lock:
        last = _snapshots.get(campaign_id)
    had = [last.parts.get(each, {}) if last else {} for each in PARTS.values()]
    statement, parameters = _statement(*PARTS.values())
    known = {str(place): " ".join(versions) for place, versions in enumerate(had)}
    [answers] = sql.fetch(statement, sql.bound(parameters, campaign=campaign_id, **known))
    if not answers[0]:
        return None
    parts: dict[Part[Any], dict[str, CachedRow]] = {}
    campaign = None
    for each, old, answer in zip(PARTS.values(), had, answers, strict=True):
        rows = parts[each] = {}
        for line in answer.split("\n") if answer else ():
            version, _, text = line.partition(" ")
            rows[version] = old.get(version) or _decoded(each, text, campaign)
            campaign = campaign or rows[version].row
    assert campaign
    return remember(campaign, parts)


@cache
def _statement(*parts: Part[Any]) -> tuple[str, list[Any]]:
    """A column for each part, with a line for each row: its version and, if new, its JSON."""
    columns, parameters = [], []
    for place, each in enumerate(parts):
        rows = each.rows.annotate(version=VERSION).values(*each.fields, "version")
        select, its_own = rows.query.sql_with_params()
        columns.append(
            "array_to_string(ARRAY(SELECT CASE WHEN version = ANY(string_to_array(%s, ' '))"
            f" THEN version ELSE version || ' ' || to_json(r) END FROM ({select}) r), E'\\n')"
        )
        parameters += [*sql.given(str(place)).params, *its_own]
    return f"SELECT {', '.join(columns)}", parameters


def _decoded(of: Part[Any], text: str, campaign: Campaign | None) -> CachedRow:
    stored = msgspec.json.decode(text)
    values = [each.to_python(stored[name]) for name, each in of.fields.items()]
    row = of.rows.model.from_db(DEFAULT_DB_ALIAS, list(of.fields), values)
    if campaign:
        row.campaign = campaign
    of.decode(row)
    return CachedRow(row, len(text))


def copied(row: ModelT, campaign: Campaign | None = None) -> ModelT:
    """Values are shared, which is safe because JSON is replaced and never altered."""
    twin: Any = object.__new__(type(row))
    vars(twin).update(vars(row), _state=type(row._state)())
    twin._state.adding, twin._state.db = False, row._state.db
    if campaign:
        twin.campaign = campaign
    if isinstance(row, Undoable):
        twin.logged = row.logged.copy()
    return cast(ModelT, twin)
