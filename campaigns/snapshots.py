"""The rows that a table is played with, kept between requests.

The database is the truth. A snapshot is used only once Postgres has said that its revision is the
campaign's, so one that is stale or missing costs a query and nothing else.
"""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sized
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache, partial
from threading import Lock
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from cachetools import LRUCache
from django.db import DEFAULT_DB_ALIAS, connection, models, transaction
from django.db.models.expressions import RawSQL

from campaigns import notify, revisions
from campaigns.models import Campaign, Entry, Member
from common import sql
from rules.names import in_order

# Of rows as JSON, in each process. They take about six times as many bytes of memory.
MOST_CHARACTERS = 2 * 2**20
MOST_DERIVED = 20_000
LATEST_ENTRIES = 3
CAMPAIGN = sql.given("campaign")
# Postgres writes each new state of a row to a new place, and marks it with its transaction.
VERSION = RawSQL("xmin::text || ctid::text", ())
READING = ("SELECT", "SAVEPOINT", "RELEASE")

ModelT = TypeVar("ModelT", bound=models.Model)
SizedT = TypeVar("SizedT", bound=Sized)


@dataclass(frozen=True, eq=False)
class Part(Generic[ModelT]):
    """Some of a campaign's rows. Make each as its module is imported, with `part`."""

    rows: models.QuerySet[ModelT]
    left_out: tuple[str, ...] = ()
    decode: Callable[[ModelT], object] = lambda row: None  # Whatever it leaves on a row is kept.
    order: Callable[[ModelT], Any] | None = None  # Sorting names is slow in Postgres.
    fields: dict[str, "models.Field[Any, Any]"] = field(default_factory=dict)

    def of(self, campaign: Campaign) -> list[ModelT]:
        """As they are stored now. They are the caller's own, to change and to save."""
        rows = [_copy(kept.row, campaign) for kept in _current(campaign).parts[self].values()]
        return sorted(rows, key=self.order) if self.order else rows


class Kept(NamedTuple):
    row: Any
    size: int


class Snapshot(NamedTuple):
    campaign: Campaign
    parts: Mapping[Part[Any], Mapping[str, Kept]]  # Each row is under its version.
    size: int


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


def campaign_now(campaign_id: int, heard: int | None = None) -> Campaign | None:
    """For reading only. All its parts are of this one moment, and take no further query.

    `heard` is the revision that Postgres has just announced, if that was the last of its news.
    """
    with _lock:
        snapshot = _snapshots.get(campaign_id)
    if not snapshot or snapshot.campaign.revision != heard:
        if not (snapshot := _refreshed(campaign_id)):
            return None
        _keep_on_commit(snapshot)
    campaign = _copy(snapshot.campaign)
    vars(campaign)["snapshot"] = snapshot
    return campaign


def publish(campaign: Campaign) -> None:
    """On commit, tell every process to look again, and give this one what it would find."""
    if "unpublished" in vars(campaign):
        vars(campaign)["unpublished"] = True
    else:
        notify.campaign_changed(campaign.pk)


@contextmanager
def trusting(campaign: Campaign) -> Iterator[None]:
    """For a campaign that has just been read: its revision holds until anything is written."""
    with _lock:
        snapshot = _snapshots.get(campaign.pk)
    if not snapshot or snapshot.campaign.revision != campaign.revision:
        if not (snapshot := _refreshed(campaign.pk)):
            raise Campaign.DoesNotExist
        _keep(_snapshots, campaign.pk, snapshot)

    def watch(execute: Callable[..., Any], statement: str, *rest: Any) -> Any:
        if not str(statement).startswith(READING):
            vars(campaign).pop("snapshot", None)
        return execute(statement, *rest)

    vars(campaign).update(snapshot=snapshot, unpublished=False)
    try:
        with connection.execute_wrapper(watch):
            yield
    finally:
        vars(campaign).pop("snapshot", None)
        unpublished = vars(campaign).pop("unpublished")
    # Last, so that it has whatever the view wrote after its action.
    if unpublished and (snapshot := _refreshed(campaign.pk, announce=True)):
        _keep_on_commit(snapshot)


def derived(
    campaign: Campaign, model: type[models.Model], name: Hashable, work: Callable[[], SizedT]
) -> SizedT:
    """What follows from the campaign's rows of one model. It is shared: never alter it."""
    assert revisions.is_watched(model)
    if not (snapshot := vars(campaign).get("snapshot")):
        return work()
    # Rows that are as version 1 left them have no revision, and a restore can reuse an id.
    revision = snapshot.campaign.revisions.get(model._meta.db_table) or campaign.created
    key = campaign.pk, model, revision, name
    with _lock:
        value: SizedT | None = _derived.get(key)
    if value is None:
        _keep(_derived, key, value := work())
    return value


def _current(campaign: Campaign) -> Snapshot:
    snapshot: Snapshot | None = vars(campaign).get("snapshot")
    if not snapshot:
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
    """One statement, and so one moment. Only the rows that we lack are sent and decoded."""
    with _lock:
        last = _snapshots.get(campaign_id)
    had = [last.parts.get(each, {}) if last else {} for each in _parts]
    statement, parameters = _statement(*_parts, announce=announce)
    known = {str(place): " ".join(versions) for place, versions in enumerate(had)}
    [answers] = sql.fetch(statement, sql.bound(parameters, campaign=campaign_id, **known))
    if not answers[0]:
        return None
    parts: dict[Part[Any], dict[str, Kept]] = {}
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
    """Of each part, a line for each row: its version and, unless we have that, its JSON."""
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


def _decoded(of: Part[Any], text: str, campaign: Campaign | None) -> Kept:
    stored = msgspec.json.decode(text)
    values = [each.to_python(stored[name]) for name, each in of.fields.items()]
    row = of.rows.model.from_db(DEFAULT_DB_ALIAS, list(of.fields), values)
    if campaign:
        row.campaign = campaign
    of.decode(row)
    return Kept(row, len(text))


def _copy(row: ModelT, campaign: Campaign | None = None) -> ModelT:
    """Values are shared, which is safe because JSON is replaced and never altered."""
    twin = object.__new__(type(row))
    twin.__dict__ = vars(row).copy()
    twin._state = state = type(row._state)()
    state.adding, state.db = False, row._state.db
    state.fields_cache = {"campaign": campaign} if campaign else {}
    if "logged" in vars(row):
        vars(twin)["logged"] = vars(row)["logged"].copy()
    return twin
