"""A cache, in each process, of the rows that a campaign is played with.

A snapshot is used only after Postgres has confirmed that its revision is still the
campaign's, so one that is stale or missing costs a query and nothing else.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sized
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar, cast

import msgspec
import psycopg
from cachetools import LRUCache
from django.db import DEFAULT_DB_ALIAS, connection, models, transaction
from django.db.models.expressions import RawSQL

from campaigns import notify, revisions
from campaigns.models import Campaign, Entry, Member, Undoable
from common import sql
from rules.names import in_order

# The cache's size, in characters of JSON. Decoded, they take about six times as many bytes.
MOST_CHARACTERS = 2 * 2**20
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
    decode: Callable[[ModelT], object] = lambda row: None  # Fills a row's cached properties.
    order: Callable[[ModelT], Any] | None = None  # Sorting names is slow in Postgres.
    fields: dict[str, "models.Field[Any, Any]"] = field(default_factory=dict)

    def of(self, campaign: Campaign) -> list[ModelT]:
        """Copies of the rows as they are stored now, which the caller may change and save."""
        rows = [_copy(kept.row, campaign) for kept in _current(campaign).parts[self].values()]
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
    must_publish: bool = False


_parts: list[Part[Any]] = []
_snapshots: LRUCache[int, Snapshot] = LRUCache(MOST_CHARACTERS, lambda snapshot: snapshot.size)
_derived: LRUCache[Hashable, Any] = LRUCache(MOST_DERIVED, lambda value: len(value) + 1)
_lock = Lock()


def part(rows: models.QuerySet[ModelT], **options: Any) -> Part[ModelT]:
    """`rows` selects by `CAMPAIGN`, and joins no other table."""
    # An entry never changes, and a new one changes the campaign's length.
    assert revisions.is_watched(rows.model) or rows.model in (Campaign, Entry)
    made = Part(rows, **options)
    stored = rows.model._meta.concrete_fields
    made.fields.update({f.attname: f for f in stored if f.name not in made.left_out})
    _parts.append(made)
    return made


_OWN_ROW = part(Campaign.objects.filter(pk=CAMPAIGN))
SEATS = part(
    Member.objects.filter(campaign=CAMPAIGN).order_by("pk"),
    order=lambda seat: (not seat.is_rm, in_order(seat.name)),
)
LATEST = part(
    Entry.objects.filter(campaign=CAMPAIGN).order_by("-number")[:LATEST_ENTRIES],
    left_out=("changes", "words", "secret_words", "reads", "affects"),
)


def campaign_now(campaign_id: int, announced: int | None = None) -> Campaign | None:
    """A read-only campaign, pinned to a current snapshot so that its parts need no query.

    A snapshot whose revision is the one `announced` in the latest NOTIFY needs no check.
    """
    with _lock:
        snapshot = _snapshots.get(campaign_id)
    if not snapshot or snapshot.campaign.revision != announced:
        if not (snapshot := _refreshed(campaign_id)):
            return None
        _keep_on_commit(snapshot)
    campaign = _copy(snapshot.campaign)
    campaign.pin = Pin(snapshot)
    return campaign


def publish(campaign: Campaign) -> None:
    """On commit, tell every process that the campaign has changed."""
    if campaign.pin:
        campaign.pin.must_publish = True
    else:
        notify.campaign_changed(campaign.pk)


@contextmanager
def pinned(campaign: Campaign, *, writing: bool = False) -> Iterator[None]:
    """Serve the rows of a campaign that has just been loaded from the snapshot at its revision.

    A block that is `writing` must be in a transaction. It uses the snapshot until Postgres
    reports a new revision, and reads from the database after that.
    """
    with _lock:
        snapshot = _snapshots.get(campaign.pk)
    if not snapshot or snapshot.campaign.revision != campaign.revision:
        if not (snapshot := _refreshed(campaign.pk)):
            raise Campaign.DoesNotExist
        _keep(_snapshots, campaign.pk, snapshot)
    pin = campaign.pin = Pin(snapshot)

    def drop_if_revised(notice: psycopg.errors.Diagnostic) -> None:
        if notice.sqlstate == revisions.REVISED:
            pin.snapshot = None

    with ExitStack() as stack:
        stack.callback(setattr, campaign, "pin", None)
        if writing:
            connection.connection.add_notice_handler(drop_if_revised)
            stack.callback(connection.connection.remove_notice_handler, drop_if_revised)
        yield
    # This comes last so that the new snapshot includes everything that the block wrote.
    if pin.must_publish and (snapshot := _refreshed(campaign.pk, announce=True)):
        _keep_on_commit(snapshot)


def derived(
    campaign: Campaign, model: type[models.Model], name: Hashable, work: Callable[[], SizedT]
) -> SizedT:
    """Cache `work()` until the campaign's rows of `model` change. Never alter the result."""
    assert revisions.is_watched(model)
    if not (snapshot := campaign.pin and campaign.pin.snapshot):
        return work()
    # A table has no revision until it is written to. `created` tells apart campaigns of one id.
    revision = snapshot.campaign.revisions.get(model._meta.db_table) or campaign.created
    key = campaign.pk, model, revision, name
    with _lock:
        value: SizedT | None = _derived.get(key)
    if value is None:
        _keep(_derived, key, value := work())
    return value


def _current(campaign: Campaign) -> Snapshot:
    if not (snapshot := campaign.pin and campaign.pin.snapshot):
        if not (snapshot := _refreshed(campaign.pk)):
            raise Campaign.DoesNotExist
        _keep_on_commit(snapshot)
    return snapshot


def _keep_on_commit(snapshot: Snapshot) -> None:
    transaction.on_commit(partial(_keep, _snapshots, snapshot.campaign.pk, snapshot))


def _keep(kept: LRUCache[Any, Any], key: Hashable, value: Any) -> None:
    with _lock:
        if kept.getsizeof(value) <= kept.maxsize:
            kept[key] = value


def _refreshed(campaign_id: int, *, announce: bool = False) -> Snapshot | None:
    """Load in one statement, so that the parts are consistent. Unchanged rows are reused."""
    with _lock:
        last = _snapshots.get(campaign_id)
    had = [last.parts.get(each, {}) if last else {} for each in _parts]
    statement, parameters = _statement(*_parts, announce=announce)
    known = {str(place): " ".join(versions) for place, versions in enumerate(had)}
    [answers] = sql.fetch(statement, sql.bound(parameters, campaign=campaign_id, **known))
    if not answers[0]:
        return None
    parts: dict[Part[Any], dict[str, CachedRow]] = {}
    campaign = None
    for each, old, answer in zip(_parts, had, answers, strict=False):
        rows = parts[each] = {}
        for line in answer.split("\n") if answer else ():
            version, _, text = line.partition(" ")
            rows[version] = old.get(version) or _decoded(each, text, campaign)
            campaign = campaign or rows[version].row
    assert campaign
    return Snapshot(campaign, parts, sum(k.size for rows in parts.values() for k in rows.values()))


@cache
def _statement(*parts: Part[Any], announce: bool) -> tuple[str, list[Any]]:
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
    if announce:
        columns.append(notify.ANNOUNCEMENT)
        parameters += CAMPAIGN.params
    return f"SELECT {', '.join(columns)}", parameters


def _decoded(of: Part[Any], text: str, campaign: Campaign | None) -> CachedRow:
    stored = msgspec.json.decode(text)
    values = [each.to_python(stored[name]) for name, each in of.fields.items()]
    row = of.rows.model.from_db(DEFAULT_DB_ALIAS, list(of.fields), values)
    if campaign:
        row.campaign = campaign
    of.decode(row)
    return CachedRow(row, len(text))


def _copy(row: ModelT, campaign: Campaign | None = None) -> ModelT:
    """Values are shared, which is safe because JSON is replaced and never altered."""
    twin: Any = object.__new__(type(row))
    vars(twin).update(vars(row), _state=type(row._state)())
    twin._state.adding, twin._state.db = False, row._state.db
    if campaign:
        twin.campaign = campaign
    if isinstance(row, Undoable):
        twin.logged = row.logged.copy()
    return cast(ModelT, twin)
