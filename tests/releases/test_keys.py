"""Things that version 2 stored keep their keys, and every change to them can still be undone."""

import json
from types import SimpleNamespace

import msgspec

from campaigns.log.changes import Change
from rules.talishar.sheet import Sheet
from tests.releases.conftest import VERSION_2
from transfer.upgrades import abilities_v2, changes_v2, things_v2

OLD = json.loads((VERSION_2 / "renames.json").read_text())


def upgraded(sheet):
    return abilities_v2.within("talishar", "", ["data"], things_v2.holder(sheet))


def test_references_keep_their_keys():
    sheet = msgspec.convert(upgraded(OLD["entries"][-1]["sheet_before"]), Sheet)
    assert (sheet.skills["swords"].key, sheet.skills["swords"].name) == ("swords", "Blades")
    assert sheet.weapons["short sword"].skill == sheet.skills["bows"].ref
    assert [(ref.key, ref.name) for ref in sheet.gear["salve"].results[-1].effects] == [
        ("poisoned", "Envenomed"),
        ("blessed", "Blessed"),
    ]


def test_undoing_each_rename_gives_the_sheet_as_it_was():
    log = changes_v2.Log(
        "talishar",
        [(entry["key"], entry["changes"]) for entry in OLD["entries"]],
        [("characters.character", {"key": OLD["character"], "data": OLD["sheet"]})],
    )
    row = SimpleNamespace(data=upgraded(OLD["sheet"]))
    for entry in reversed(OLD["entries"]):
        changes = log.entry(entry)["changes"]
        for change in msgspec.convert(changes, list[Change]):
            change.revert(row)
        assert row.data == upgraded(entry["sheet_before"])


def test_a_drafts_boxes_and_choices_go_by_key():
    typed = OLD["choices"] | {"level-swords": "2"}
    draft = things_v2.Characters(OLD["items"]).upgraded({"data": {}, "choices": typed})
    assert {field: text for field, text in draft["choices"].items() if text} == {
        "race": "dwarf",
        "melee": "swords",
        "kit": "axe kit",
        "level-swords": "1",  # It is now called Blades.
        "level-swords~2": "2",
        "level-sea%20lore": "1",
    }
