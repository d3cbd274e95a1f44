"""Modules and style sheets, as they are served in production."""

import re
import shutil
from urllib.parse import urljoin

from django.contrib.staticfiles.storage import staticfiles_storage
from django.core.management import call_command

from common.es_modules import module_urls
from talishar_site.storage import StaticFiles
from tests.servers import ROOT

SHEETS = sorted((ROOT / "static/css").glob("*.css"))


def test_imports_are_hashed_and_preloaded_and_a_change_renames_its_importers(
    settings, tmp_path, monkeypatch
):
    sources = shutil.copytree(ROOT / "static", tmp_path / "sources")
    settings.STATICFILES_DIRS, settings.STATIC_ROOT = [sources], tmp_path / "static"
    settings.STORAGES = settings.STORAGES | {
        "staticfiles": {"BACKEND": "talishar_site.storage.StaticFiles"}
    }
    monkeypatch.setattr(StaticFiles, "compress_files", lambda *_: ())  # It takes seconds.

    def collect():
        call_command("collectstatic", interactive=False, verbosity=0)
        for module in (sources / "js").rglob("*.js"):
            urls = module_urls(module.relative_to(sources).as_posix())
            served = (tmp_path / urls[0].lstrip("/")).read_text()
            imports = re.findall(r'^import\b[^"]*"(.+)";', served, re.MULTILINE)
            assert {urljoin(urls[0], each) for each in imports} <= set(urls)
        return staticfiles_storage.url("js/table/main.js")

    before = collect()
    with (sources / "js/morph.js").open("a") as indirect_import:
        indirect_import.write("// Upgraded.\n")
    assert collect() != before


def test_leaflet_is_loaded_only_by_a_scene():
    assert any("vendor/leaflet" in url for url in module_urls("js/scenes/view.js"))
    assert not any("leaflet" in url for url in module_urls("js/table/main.js"))


def test_media_queries_use_the_named_breakpoints():
    queries = re.findall(r"@media[^{]*", "".join(sheet.read_text() for sheet in SHEETS))
    conditions = " ".join(re.findall(r"\([^()]*width[^()]*\)", "".join(queries)))
    assert set(re.findall(r"[\d.]+\w+", conditions)) == {f"{n}rem" for n in (30, 44, 62, 78, 112)}


def test_every_rule_is_in_a_layer():
    """One that was not would override all the rest."""
    for sheet in SHEETS:
        assert re.findall(r"^(?!@layer)\S.*\{", sheet.read_text(), re.MULTILINE) == [], sheet.name
