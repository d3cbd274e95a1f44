from common import glyphs
from talishar_site.hosting.warming import warm_up


def test_a_server_that_has_warmed_up_compiles_no_panel_for_a_fight(skirmish, monkeypatch):
    warm_up()
    read = []
    monkeypatch.setattr("jinja2.FileSystemLoader.get_source", lambda *args: read.append(args))
    skirmish.rm.read("table")
    assert not read
    assert glyphs.icon.cache_info().currsize > 50
