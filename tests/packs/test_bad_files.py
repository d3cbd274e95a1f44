"""A damaged, foreign or oversized pack is refused with a reason, and changes nothing."""

from pathlib import Path

from tests.cast import text_of
from tests.packs.carrying import (
    campaign_of,
    confirm,
    elsewhere,
    packed,
    parts,
    prepare,
    previewed,
)
from tests.vaults.carrying import zipped


def test_each_kind_of_bad_file_is_refused_with_its_reason(cast):
    file = packed(cast.rm, prepare(cast.rm).tower)
    other, good = elsewhere(cast.rm), parts(file)

    def spoiled(name, old, new):
        assert old in good[name]
        return zipped(good | {name: good[name].replace(old, new, 1)}).read()

    without_files = {name: part for name, part in good.items() if not name.startswith("files/")}
    for content, reason in [
        (b"Dear diary", "not a pack"),
        (file[:-40], "cannot be unpacked"),
        (zipped({"Note.md": "Hello"}).read(), "not a pack"),
        (cast.rm.get("campaign-export").getvalue(), "That is a whole campaign"),
        (zipped(without_files).read(), "is missing"),
        (spoiled("manifest.json", b'"version": 3', b'"version": 4'), "newer Talishar"),
        (spoiled("manifest.json", b'"game": "talishar"', b'"game": "chess"'), "this server lacks"),
        (spoiled("manifest.json", b'"pages": 1', b'"pages": 2'), "should have 2 lines"),
        (spoiled("manifest.json", b'"pages": 1', b'"pages": 99999'), "limit on pages is 10,000"),
        (spoiled("things.jsonl", b'"list":"', b'"list":"x'), "has no list of"),
        (spoiled("npcs.jsonl", b'"full":10', b'"full":-1'), "npcs.jsonl, line 1"),
        (spoiled("scenes.jsonl", b'"width":700', b'"width":0'), "a scene is from 1"),
    ]:
        response = previewed(other, content)
        assert (response.status_code, reason in text_of(response)) == (422, True), reason


def test_a_fault_that_is_found_late_leaves_nothing_behind(cast, settings):
    good = parts(packed(cast.rm, prepare(cast.rm).tower))
    good["scenes.jsonl"] = good["scenes.jsonl"].replace(b'"width":700', b'"width":701')
    other = elsewhere(cast.rm)
    stored = set(Path(settings.MEDIA_ROOT).rglob("*.webp"))
    response = confirm(other, previewed(other, zipped(good).read()))
    assert "not of the scene's size" in text_of(response)
    there = campaign_of(other)
    assert (there.pages.count(), there.images.count(), there.length) == (0, 0, 0)
    assert set(Path(settings.MEDIA_ROOT).rglob("*.webp")) == stored
