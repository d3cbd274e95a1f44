"""Only what a file holds can have it called damaged."""

import errno
import io

import openpyxl
import pytest
import pyvips
from django.templatetags.static import static

from campaigns.game import GAMES
from characters.spreadsheets import reading
from common.heavy import pictures
from rules.refusal import Refusal
from tests.archive.files import exported, imported, packed, picture, send, upload
from tests.cast import text_of
from tests.journal.desk import write
from tests.scenes.maps import Sent, lit
from transfer.shared.unpacking import Package
from transfer.vaults.files import File


def failing(error):
    def fail(*args, **kwargs):
        raise error

    return fail


@pytest.mark.parametrize(
    "manifest", [None, '{"version": "1.1", "paths": {"old.css": "old.1.css"}}']
)
def test_a_scene_on_the_table_imports_before_static_files_are_collected(
    cast, settings, tmp_path, manifest
):
    lit(cast.rm)
    parts = exported(cast.rm)
    if manifest:
        (tmp_path / "staticfiles.json").write_text(manifest)
    settings.STATIC_ROOT = tmp_path
    real = {"BACKEND": "talishar_site.storage.StaticFiles"}
    settings.STORAGES = settings.STORAGES | {"staticfiles": real}
    assert Sent(imported(cast.rm, parts)).has_scene
    with pytest.raises(ValueError, match=r"misspelt\.css"):
        static("css/misspelt.css")


@pytest.mark.parametrize("error", [ValueError, KeyError])
@pytest.mark.parametrize(
    "place",
    ["common.jinja.draw", "journal.indexing.derive", "transfer.archive.importing._as_a_record"],
)
def test_a_fault_in_importing_a_campaign_is_owned_up_to(cast, monkeypatch, caplog, place, error):
    write(cast.rm, "The well")
    content = packed(exported(cast.rm))
    with monkeypatch.context() as patch:
        patch.setattr(place, failing(error("ours")))
        said = text_of(send(cast.rm, content))
    assert "a fault of its own" in said
    assert "damaged" not in said
    assert "ours" in caplog.text
    assert cast.rm.member.user.memberships.count() == 1


def test_a_fault_in_importing_a_character_is_owned_up_to(cast, monkeypatch):
    file = upload(cast.ana.get("character-export", cast.fighter).content)
    monkeypatch.setattr("common.jinja.draw", failing(ValueError()))
    assert "a fault of its own" in cast.ana.is_refused("character-import", file=file)


def test_a_disk_that_fails_is_not_a_broken_zip(monkeypatch):
    package = Package(io.BytesIO(packed({"manifest.json": {}})), "talishar-campaign")
    failure = OSError(errno.EIO, "I/O")
    monkeypatch.setattr("zipfile.ZipExtFile.read", failing(failure))
    with pytest.raises(OSError, match="I/O"):
        package.read("manifest.json")
    with pytest.raises(OSError, match="I/O"):
        File("Tom.md", 9, failing(failure)).read()


def test_a_fault_in_finding_a_workbooks_headings_is_not_the_workbooks(monkeypatch):
    openpyxl.Workbook().save(file := io.BytesIO())
    monkeypatch.setattr(reading, "_header", failing(KeyError("ours")))
    with pytest.raises(KeyError, match="ours"):
        reading.read(file.getvalue(), GAMES["talishar"].kind("gear"))


def test_a_picture_is_damaged_only_if_it_does_not_decode(tmp_path, monkeypatch):
    path, whole = tmp_path / "picture", picture(side=200)
    with pytest.raises(FileNotFoundError):
        pictures.shrunk(path, 99)
    path.write_bytes(whole[:-60])
    with pytest.raises(Refusal, match="damaged"):
        pictures.shrunk(path, 99)
    path.write_bytes(whole)
    monkeypatch.setattr(pictures, "as_webp", failing(pyvips.Error("ours")))
    with pytest.raises(pyvips.Error, match="ours"):
        pictures.shrunk(path, 99)
