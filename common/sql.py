"""The statements of every roll, move and import, which take the ORM longer to build than to run.

Anything else should use the ORM as usual.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache, cached_property, lru_cache
from operator import itemgetter
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
import psycopg
from django.core.exceptions import EmptyResultSet
from django.db import DEFAULT_DB_ALIAS, connection, connections, models
from django.db.backends.utils import CursorWrapper
from django.db.models.expressions import RawSQL
from psycopg.copy import LibpqWriter
from psycopg.types.json import set_json_dumps

ModelT = TypeVar("ModelT", bound=models.Model)
Step = tuple[type[models.Model], tuple[str, ...]]  # A model, and the fields to update.

STREAMED = 50
# A COPY's send buffer, so that we carry on while Postgres stores each batch of rows.
BYTES_AHEAD = 12 * 2**20
LENGTH = re.compile(r"\([0-9]+\)")  # Of a varchar.

# msgspec takes no subclass of str, and rendered HTML is one.
_as_json = msgspec.json.Encoder(enc_hook=str.__str__).encode


class _Given(NamedTuple):
    name: str


def given(name: str, sql: str = "%s") -> RawSQL:
    """A named placeholder in a queryset, whose value is given each time that it is run."""
    return RawSQL(sql, [_Given(name)] * sql.count("%s"))


def bound(parameters: Sequence[Any], **values: Any) -> list[Any]:
    return [values[each.name] if isinstance(each, _Given) else each for each in parameters]


class Lookup(Generic[ModelT]):
    """A queryset for whole rows, which is compiled only once."""

    def __init__(self, queryset: Callable[[], models.QuerySet[ModelT]]) -> None:
        self._queryset = queryset

    @cached_property
    def _compiled(self) -> tuple[type[ModelT], str, Sequence[Any]]:
        queryset = self._queryset()
        return queryset.model, *queryset.query.sql_with_params()

    def __call__(self, **values: Any) -> ModelT | None:
        """Its first row."""
        return next(iter(self.all(**values)), None)

    def all(self, **values: Any) -> list[ModelT]:
        model, sql, parameters = self._compiled
        return [_row(model, stored) for stored in fetch(sql, bound(parameters, **values))]


def _row(model: type[ModelT], stored: Sequence[Any]) -> ModelT:
    values = [
        field.from_db_value(value, None, connection) if hasattr(field, "from_db_value") else value
        for field, value in zip(model._meta.concrete_fields, stored, strict=True)
    ]
    return model.from_db(connection.alias, (), values)


class Scalar:
    """Likewise for one field of one row, which saves making the row."""

    def __init__(self, field: str, queryset: Callable[[], models.QuerySet[Any]]) -> None:
        self._field, self._queryset = field, queryset

    @cached_property
    def _compiled(self) -> tuple[str, Sequence[Any]]:
        return self._queryset().values_list(self._field).query.sql_with_params()

    def __call__(self, **values: Any) -> Any:
        sql, parameters = self._compiled
        return rows[0][0] if (rows := fetch(sql, bound(parameters, **values))) else None


def fetch(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    """Run it as a prepared statement, which Django's own cursors never do."""
    db = connections[DEFAULT_DB_ALIAS]
    db.ensure_connection()
    # Django could not log the text of a statement that was prepared.
    preparing = None if db.queries_logged else psycopg.RawCursor(db.connection)
    with CursorWrapper(preparing, db) if preparing else db.cursor() as cursor:
        cursor.execute(_numbered(sql, len(parameters)) if preparing else sql, parameters)
        return list(cursor.fetchall())


@lru_cache(maxsize=256)
def _numbered(sql: str, count: int) -> str:
    """With Postgres's own placeholders. psycopg would parse a long statement afresh each time."""
    return sql % tuple(f"${number}" for number in range(1, count + 1))


def streamed(rows: "models.QuerySet[Any, Any]") -> Iterator[tuple[Any, ...]]:
    """Stream a `values_list` of plain columns. The connection can run nothing else meanwhile."""
    connection.ensure_connection()
    cursor = psycopg.Cursor(connection.connection)
    with cursor, connection.wrap_database_errors, suppress(EmptyResultSet):
        # With bound parameters it would get a generic plan, which sorts every row before the first.
        statement = psycopg.ClientCursor(cursor.connection).mogrify(*rows.query.sql_with_params())
        yield from cursor.stream(statement, binary=True, size=STREAMED)


def save(
    changed: Mapping[Any, Iterable[str]],
    added: Sequence[models.Model] = (),
    then: tuple[str, Sequence[Any]] = ("NULL", ()),
) -> Any:
    """In one statement, update these fields of some rows, insert others, and select `then`.

    A new row may refer to a new row of a model that comes earlier in `added`.
    """
    updates: dict[Step, list[dict[str, Any]]] = defaultdict(list)
    for row, names in changed.items():
        step = type(row), tuple(sorted(names))
        updates[step].append({name: getattr(row, name) for name in ("id", *step[1])})
    inserts: dict[type[models.Model], list[models.Model]] = defaultdict(list)
    for row in added:
        inserts[type(row)].append(row)
    new = [[_columns(row, inserts) for row in rows] for rows in inserts.values()]
    # Each step's rows are one parameter, so a few prepared statements serve every roll.
    values = [_as_json(rows).decode() for rows in (*updates.values(), *new)]
    counts = tuple((step, len(rows)) for step, rows in updates.items())
    [(answer, *ids)] = fetch(_saving(counts, tuple(inserts), then[0]), [*values, *then[1]])
    for rows, pks in zip(inserts.values(), ids, strict=True):
        for row, pk in zip(rows, pks, strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS
    return answer


def _columns(row: models.Model, new: Mapping[Any, list[models.Model]]) -> dict[str, Any]:
    """A foreign key to a row that has no id yet is -1 for the first of the `new`, and so on."""
    values = {}
    for field in _inserted(type(row)):
        value = getattr(row, field.attname)
        if value is None and field.is_relation and (related := getattr(row, field.name)):
            value = related.pk or -1 - new[type(related)].index(related)
        values[field.column] = rf"\x{value.hex()}" if isinstance(value, bytes) else value
    return values


@cache
def _inserted(model: type[models.Model]) -> list[Any]:
    return [field for field in model._meta.concrete_fields if field is not model._meta.auto_field]


@lru_cache(maxsize=256)
def _saving(
    updates: tuple[tuple[Step, int], ...], inserts: tuple[type[models.Model], ...], then: str
) -> str:
    steps, ids = [], dict[Any, str]()
    for place, ((model, names), count) in enumerate(updates):
        table, columns = model._meta.db_table, ", ".join(f'"{name}" = r."{name}"' for name in names)
        # Without a limit, the planner would expect a hundred rows and might scan the whole table.
        rows = f"(SELECT * FROM jsonb_populate_recordset(NULL::{table}, %s) LIMIT {count}) r"
        steps.append(f"u{place} AS (UPDATE {table} t SET {columns} FROM {rows} WHERE t.id = r.id)")
    for place, model in enumerate(inserts):
        table, fields = model._meta.db_table, _inserted(model)
        columns = ", ".join(f'"{field.column}"' for field in fields)
        # An array has nothing at a negative index, so a real id falls through to itself.
        values = ", ".join(
            f'coalesce(({ids[field.related_model]})[-r."{field.column}"], r."{field.column}")'
            if field.related_model in ids
            else f'r."{field.column}"'
            for field in fields
        )
        steps.append(
            f"i{place} AS (INSERT INTO {table} ({columns}) SELECT {values} FROM"
            f" jsonb_populate_recordset(NULL::{table}, %s) r RETURNING {model._meta.pk.column} pk)"
        )
        ids[model] = f"ARRAY(SELECT pk FROM i{place})"
    return f"WITH {', '.join(steps)} SELECT {', '.join([then, *ids.values()])}"


def as_stored(value: Any, was: Any = None) -> Any:
    """JSON with its keys in the order in which Postgres gives them back: shorter ones first.

    Whatever is the same in `was`, which came from Postgres, is taken from there.
    """
    if value == was:
        return was
    if isinstance(value, dict):
        keys = sorted(value, key=lambda key: (len(key.encode()), key))
        return {k: as_stored(value[k], was.get(k) if isinstance(was, dict) else None) for k in keys}
    return [as_stored(each) for each in value] if isinstance(value, list) else value


def new_ids(model: type[models.Model], count: int) -> list[int]:
    numbering = "SELECT nextval(s) FROM pg_get_serial_sequence(%s, 'id') s, generate_series(1, %s)"
    return sorted(pk for (pk,) in fetch(numbering, [model._meta.db_table, count]))


@contextmanager
def copying(model: type[models.Model]) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Gives a function that inserts a row, by its fields' `attname`s and with one of `new_ids`.

    Postgres stores each while the next is made. The connection can run nothing else meanwhile.
    """
    meta = model._meta
    fields = meta.concrete_fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    values = itemgetter(*(field.attname for field in fields))
    # In binary, neither end has to go through every character for those that need escaping.
    statement = f"COPY {meta.db_table} ({columns}) FROM STDIN (FORMAT BINARY)"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        set_json_dumps(msgspec.json.encode, cursor.cursor)
        writer = LibpqWriter(cursor.cursor, flush_threshold=BYTES_AHEAD)
        with cursor.copy(statement, writer=writer) as stream:
            stream.set_types([LENGTH.sub("", str(field.db_type(connection))) for field in fields])
            yield lambda row: stream.write_row(values(row))
