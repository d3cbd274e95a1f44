"""A savepoint that is taken only if something is written under it.

A roll writes nothing until it can no longer be refused, and so is spared two round trips.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def taken_back_on(failure: type[Exception]) -> Iterator[None]:
    """Inside a transaction, which goes on afterwards as if the block had never run."""
    savepoint, needed, hooks = "", False, len(connection.run_on_commit)

    def watch(execute: Callable[..., Any], statement: str, *rest: Any) -> Any:
        nonlocal savepoint, needed
        if not needed and _acts(str(statement)):
            needed = True  # First, since the savepoint's own statement comes this way too.
            savepoint = transaction.savepoint()
        return execute(statement, *rest)

    try:
        with connection.execute_wrapper(watch):
            yield
    except failure:
        del connection.run_on_commit[hooks:]
        transaction.set_rollback(False)
        if savepoint:
            transaction.savepoint_rollback(savepoint)
        raise


def _acts(statement: str) -> bool:
    return not statement.startswith("SELECT") or "pg_notify" in statement
