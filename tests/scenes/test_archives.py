import pytest
from PIL import Image

from campaigns import membership
from talishar_site.hosting import media
from tests.archive.files import exported, imported, packed, send
from tests.cast import Person, text_of
from tests.scenes.maps import Sent, make, put, reveal, saved, tiles_of


@pytest.fixture
def scene(cast):
    scene = make(cast.rm, Image.effect_mandelbrot((700, 500), (-2, -1, 1, 1), 20))
    reveal(cast.rm, scene, 30, 30, 300, 300)
    cast.rm.does("scene-show", scene)
    cast.rm.does("scene-draw", scene, points="50,50 600,90", colour="blue")
    put(cast.rm, scene, 99, 99, who=cast.fighter.key)
    put(cast.rm, scene, 600, 400, label="A wight")
    return scene


def test_an_imported_scene_is_as_it_was_for_the_rm_and_for_a_player(cast, scene):
    rm = imported(cast.rm, exported(cast.rm))
    ana = Person(membership.claim(rm.member.campaign, cast.ana.member.user, cast.ana.member.key))

    def seen(person):
        tiles = [tile.content for tile in tiles_of(person, scene).values()]
        return Sent(person).ground, Sent(person).places, tiles

    assert seen(rm) == seen(cast.rm) != seen(cast.ana) == seen(ana)


@pytest.mark.parametrize(
    ("part", "change"),
    [
        ("scenes.jsonl", {"width": 900}),
        ("scenes.jsonl", {"height": 10**6}),
        ("scenes.jsonl", {"masks": {"0/0/0": "not a mask"}}),
        ("scenes.jsonl", {"masks": {"9/0/0": "open"}}),
        ("scenes.jsonl", {"masks": {"north": "open"}}),
        ("scenes.jsonl", {"layout": {"cell": 0}}),
        ("tokens.jsonl", {"scene": "aaaaaaaaaa"}),
        ("tokens.jsonl", {"size": 5000}),
    ],
)
def test_a_damaged_scene_is_refused_and_leaves_no_file(cast, scene, part, change):
    parts, files = exported(cast.rm), media.files()
    parts[part][0] |= change
    assert part in text_of(send(cast.rm, packed(parts)))
    assert media.files() == files


def test_a_picture_that_is_not_the_scenes_is_refused(cast, scene):
    parts = exported(cast.rm) | {f"scenes/{scene.key}": saved(Image.new("L", (99, 99))).read()}
    assert "not of the scene's size" in text_of(send(cast.rm, packed(parts)))
