"""Frozen code still does what its release did."""

from types import SimpleNamespace

from django.db import connection
from psycopg.rows import dict_row

from tests.releases.conftest import VERSION_2, restored
from transfer.upgrades.pages_v2 import indexing


def test_pages_are_indexed_as_version_2_stored_them(django_db_setup, django_db_blocker, tmp_path):
    with django_db_blocker.unblock(), restored(VERSION_2, tmp_path):
        connection.ensure_connection()
        cursor = connection.connection.cursor(row_factory=dict_row)
        rows = cursor.execute("SELECT * FROM journal_page").fetchall()
        for row in rows:
            page = SimpleNamespace(title=row["title"], body=row["body"], secret=row["secret"])
            indexing.derive(page)
            for column in ("terms", "secret_terms"):
                [written] = getattr(page, column).source_expressions
                stored = cursor.execute("SELECT %s::tsvector AS v", [written.value]).fetchone()
                setattr(page, column, stored["v"])
            assert vars(page).items() <= row.items()
    assert len(rows) > 30
