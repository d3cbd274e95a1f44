"""What version 2 left under way carries on."""

import pytest

from tests.releases.conftest import VERSION_2
from tests.releases.test_every_release import every_game


@pytest.fixture(scope="module")
def release():
    return VERSION_2


@every_game
def test_effects_tick_shops_sell_and_nights_repeat(resumed, game):
    cast = resumed(game)
    assert "Poisoned" in cast.ana.read("sheet", cast.fighter)
    assert "The chandler" in cast.rm.read("shops")
    assert cast.campaign.nights.filter(repeats="weekly").count() > 1
    cast.rm.does("undo", cast.campaign.entries.filter(kind="effect", audience="public").last())
    assert "Poisoned" not in cast.ana.read("sheet", cast.fighter)


@every_game
def test_the_scene_is_still_on_the_table_and_partly_fogged(resumed, game):
    cast = resumed(game)
    scene = cast.campaign.scenes.get(key=cast.campaign.scene)
    tiles = [person.get("scene-tile", scene, 0, 0, 0) for person in (cast.rm, cast.ana)]
    assert [tile.status_code for tile in tiles] == [200, 200]
    assert tiles[0].getvalue() != tiles[1].getvalue()
