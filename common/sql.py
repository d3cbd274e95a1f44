"""The statements of every roll, move and import, which take the ORM longer to build than to run.

Anything else should use the ORM as usual.
"""

import re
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

# More rows than this are rare, and not worth a prepared statement for each number of them.
FEW = 8
STREAMED = 50
# A COPY's send buffer, so that we carry on while Postgres stores each batch of rows.
BYTES_AHEAD = 12 * 2**20
LENGTH = re.compile(r"\([0-9]+\)")  # Of a varchar.


class _Given(NamedTuple):
    name: str


def given(name: str, sql: str = "%s") -> RawSQL:
    """A named placeholder in a queryset, whose value is given each time that it is run."""
    return RawSQL(sql, [_Given(name)] * sql.count("%s"))


def bound(parameters: Sequence[Any], **values: Any) -> list[Any]:
    return [values[each.name] if isinstance(each, _Given) else each for each in parameters]


class Lookup(Generic[ModelT]):
    """A queryset for one whole row, which is compiled only once."""

    def __init__(self, queryset: Callable[[], models.QuerySet[ModelT]]) -> None:
        self._queryset = queryset

    @cached_property
    def _compiled(self) -> tuple[type[ModelT], str, Sequence[Any]]:
        queryset = self._queryset()
        return queryset.model, *queryset.query.sql_with_params()

    def __call__(self, **values: Any) -> ModelT | None:
        model, sql, parameters = self._compiled
        if not (rows := fetch(sql, bound(parameters, **values))):
            return None
        row = [
            field.from_db_value(value, None, connection)
            if hasattr(field, "from_db_value")
            else value
            for field, value in zip(model._meta.concrete_fields, rows[0], strict=True)
        ]
        return model.from_db(connection.alias, (), row)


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
    changed: Mapping[ModelT, Iterable[str]] | None = None, added: Sequence[models.Model] = ()
) -> None:
    """Update these fields of some rows, and insert others of one model. A few share a query."""
    updates = list((changed or {}).items())
    while len(updates) > FEW or (updates and not 0 < len(added) <= FEW):
        _along_with(updates[:FEW], "SELECT", [])
        del updates[:FEW]
    if len(added) > FEW:
        type(added[0])._base_manager.bulk_create(added)
    elif added:
        sql, fields = _inserting(type(added[0]), len(added))
        for row in added:
            for field in fields:
                # Its related row may have been given its id only just now.
                if field.is_relation and (related := field.get_cached_value(row, None)):
                    setattr(row, field.name, related)
        ids = _along_with(updates, sql, _values(added, fields))
        for row, (pk,) in zip(added, ids, strict=True):
            row.pk, row._state.adding, row._state.db = pk, False, DEFAULT_DB_ALIAS


def _along_with(
    updates: Sequence[tuple[models.Model, Iterable[str]]], sql: str, parameters: list[Any]
) -> list[tuple[Any, ...]]:
    steps, values = [], []
    for place, (row, names) in enumerate(updates):
        change, fields = _updating(type(row), *sorted(names))
        # Run the updates in order, since one may free a unique name that the next takes.
        after = f"FROM (SELECT count(*) FROM step{place - 1}) done" if place else ""
        steps.append(f"step{place} AS ({change} {after} WHERE id = %s RETURNING 1)")
        values += _values([row], fields)
    return fetch(f"WITH {', '.join(steps)} {sql}" if steps else sql, values + parameters)


def _values(rows: Sequence[models.Model], fields: Sequence[Any]) -> list[Any]:
    return [_value(field, getattr(row, field.attname)) for row in rows for field in fields]


def _value(field: "models.Field[Any, Any]", value: Any) -> Any:
    """psycopg takes all of our other kinds of value as they are."""
    is_json = value is not None and isinstance(field, models.JSONField)
    return msgspec.json.encode(value).decode() if is_json else value


@cache
def _inserting(model: type[models.Model], count: int) -> tuple[str, list[Any]]:
    meta = model._meta
    fields = [field for field in meta.concrete_fields if field is not meta.auto_field]
    columns = ", ".join(f'"{field.column}"' for field in fields)
    rows = ", ".join([f"({', '.join(['%s'] * len(fields))})"] * count)
    sql = f"INSERT INTO {meta.db_table} ({columns}) VALUES {rows} RETURNING {meta.pk.column}"
    return sql, fields


@cache
def _updating(model: type[models.Model], *names: str) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in names]
    columns = ", ".join(f'"{field.column}" = %s' for field in fields)
    return f"UPDATE {model._meta.db_table} SET {columns}", [*fields, model._meta.pk]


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
