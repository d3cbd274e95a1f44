"""Frozen code still does what its release did."""

import ast
from pathlib import Path
from types import SimpleNamespace

import pytest
from django.db import connection
from msgspec import convert
from psycopg.rows import dict_row

from rules.report import Report
from rules.talishar.basis import Roller, basis_of
from tests.releases.conftest import VERSION_2, restored
from transfer.upgrades import entries_v2
from transfer.upgrades.pages_v2 import indexing

ROOT = Path(__file__).parents[2]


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


def test_no_data_migration_calls_live_code():
    """Only a field's or a model's declaration may name ours, which Django compares by its path."""
    ours = {path.parent.name for path in ROOT.glob("*/__init__.py")}
    paths = [path for app in ours for path in (ROOT / app).glob("**/migrations/0*.py")]
    for path in paths:
        nodes = list(ast.walk(ast.parse(path.read_text())))
        sources = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        live = {name for name in sources if name.split(".")[0] in ours}
        assert all(name.startswith("transfer.upgrades") for name in live), path
        for function in (node for node in nodes if isinstance(node, ast.FunctionDef)):
            names = [node for node in ast.walk(function) if isinstance(node, ast.Name)]
            local = {name.id for name in names if isinstance(name.ctx, ast.Store)}
            assert ours.isdisjoint({name.id for name in names} - local), path
    assert len(paths) > 15


def test_json_inside_a_basis_becomes_typed_values():
    flat = {
        "track ann": "magic",
        "xp ann": 10,
        "name ann": "Ann",
        "course": '{"track": "magic", "name": "Magic", "level": 2}',
        "had": 4,
        "works bob": '{"cause": "Mend", "amount": 3}',
        "did bob": '{"moved": 2, "where": "physical", "before": {}}',
    }
    facts = {"title": "Ann rests", "steps": [{"title": "Ann uses Mend", "basis": flat}]}
    entry = {"kind": "rest", "audience": "public", "facts": facts, "result": None, "event": {}}
    [step] = convert(entries_v2.upgraded(entry, "talishar", ())["facts"], Report).steps
    check = basis_of(step)
    assert check.rollers == [Roller("ann", "magic", 10, "Ann")]
    assert (check.course.level, check.had) == (2, 4)
    assert (check.use.results[0].amount, check.applied[0].moved) == (3, 2)


@pytest.mark.parametrize(
    ("kind", "audience", "event", "gains"),
    [
        ("chat", "public", {"manner": "speech"}, {"name": "Tom, to Ana"}),
        ("chat", "private", {"manner": "speech"}, {"name": "Tom"}),
        ("chat", "private", {}, {}),
        ("dice", "private", {"spans": [{}]}, {"whisper": True}),
        ("dice", "public", {"spans": [{}]}, {}),
    ],
)
def test_a_message_gains_what_only_its_words_told(kind, audience, event, gains):
    entry = {"kind": kind, "audience": audience, "event": event, "result": None}
    entry["facts"] = {"title": "Tom, to Ana"}
    assert entries_v2.upgraded(entry, "terrisi", ())["event"] == event | gains
