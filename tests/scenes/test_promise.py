"""What is under the fog is never sent to a player."""

from random import Random

import pytest
from PIL import Image, ImageChops, ImageDraw, ImageFilter

from tests.journal.desk import picture, write
from tests.scenes.maps import Sent, decoded, lit, make, press_undo, put, reveal, saved, tiles_of

SIZE = (1301, 707)
MARKER, GRASS = (255, 0, 255), (40, 160, 40)
# The edges are odd, so that at every zoom some pixel has both sides of one beneath it.
ROOM, CORNER, PILLAR = (101, 33, 598, 530), (1201, 601, 1300, 706), (301, 201, 352, 254)


def explore(rm, scene):
    """Gives the pixels that are then revealed, in white."""
    known = Image.new("L", SIZE)
    for route, (left, top, right, bottom) in [
        ("scene-reveal", ROOM),
        ("scene-reveal", CORNER),
        ("scene-cover", PILLAR),
    ]:
        rm.does(route, scene, x=left, y=top, width=right - left + 1, height=bottom - top + 1)
        ImageDraw.Draw(known).rectangle((left, top, right, bottom), 255 * (route == "scene-reveal"))
    rm.does("scene-reveal", scene, shape="all")
    press_undo(rm, scene)
    rm.does("scene-show", scene)
    return known


def revealed_by_exploring(rm):
    return explore(rm, make(rm, Image.new("RGB", SIZE)))


def marked_pixels(response):
    """Those with more red or blue than green. Neither grass nor fog, nor any mix of them, has."""
    red, green, blue, _ = decoded(response).convert("RGBA").split()
    excess = ImageChops.subtract(ImageChops.lighter(red, blue), green)
    return sum(excess.histogram()[32:])


def noise(seed, mode="RGB"):
    return Image.frombytes(mode, SIZE, Random(seed).randbytes(SIZE[0] * SIZE[1] * len(mode)))


def fetched(person, scene):
    """Each tile, with all its headers that are not the same for every answer."""
    return {
        place: (response.content, response["ETag"], response.get("Last-Modified"))
        for place, response in tiles_of(person, scene).items()
    }


def test_the_marker_colour_is_in_nothing_that_a_player_can_fetch(cast):
    image = Image.new("RGB", SIZE, MARKER)
    image.paste(GRASS, mask=revealed_by_exploring(cast.rm))
    scene = make(cast.rm, image)
    # The RM looks first, so that whatever is cached is cached whole.
    assert all(map(marked_pixels, tiles_of(cast.rm, scene).values()))
    explore(cast.rm, scene)

    for query in ({}, {"fogged": ""}, {"preview": "", "as": cast.rm.member.key}):
        tiles = tiles_of(cast.ana, scene, **query)
        assert {place: marked_pixels(tile) for place, tile in tiles.items()} == dict.fromkeys(
            tiles, 0
        )
    assert {decoded(tile).mode for tile in tiles.values()} == {"RGB"}
    assert decoded(tiles[2, 0, 0]).getpixel((150, 100)) == pytest.approx(GRASS, abs=8)
    assert decoded(tiles[0, 0, 0]).getpixel((40, 30)) == pytest.approx(GRASS, abs=8)

    assert cast.ana.get("scene-veil", scene, 0, 0, 0).status_code == 403
    assert cast.ana.get("campaign-export").status_code == 403
    pages = "".join(cast.ana.read(*page) for page in (["scenes"], ["scene", scene], ["table"]))
    assert scene.picture.name.rpartition("/")[2] not in pages + Sent(cast.ana).text


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_two_maps_that_differ_only_under_fog_give_a_player_the_same_bytes(cast, mode):
    known, one = revealed_by_exploring(cast.rm), noise(1, mode)
    scenes = [make(cast.rm, each) for each in (one, Image.composite(one, noise(2, mode), known))]
    sent = []
    for scene in scenes:
        explore(cast.rm, scene)
        sent.append((fetched(cast.ana, scene), Sent(cast.ana).ground))
    assert sent[0] == sent[1]
    assert cast.rm.get("scene-tile", scenes[0], 0, 0, 0).content != (
        cast.rm.get("scene-tile", scenes[1], 0, 0, 0).content
    )


def test_so_do_two_that_are_revealed_by_polygon_and_brush(cast):
    corners, path = [(40, 50), (700, 130), (333, 640)], [(800, 90), (1030, 515), (1250, 300)]
    known = Image.new("L", SIZE)
    pen = ImageDraw.Draw(known)
    pen.polygon(corners, 255)
    pen.line(path, 255, 60)
    for point in path:
        pen.circle(point, 30, 255)
    # Which pixels a slanting edge takes in is a matter of rounding.
    known = known.filter(ImageFilter.MaxFilter(3))

    sent = []
    for image in (noise(1), Image.composite(noise(1), noise(2), known)):
        scene = make(cast.rm, image)
        for shape, points in (("polygon", corners), ("brush", path)):
            written = " ".join(f"{x},{y}" for x, y in points)
            cast.rm.does("scene-reveal", scene, shape=shape, points=written, radius=30)
        cast.rm.does("scene-show", scene)
        sent.append(fetched(cast.ana, scene))
    assert sent[0] == sent[1]
    assert len({content for content, *_ in sent[0].values()}) > 5


def test_a_transparent_pixel_keeps_no_colour(cast):
    scene = make(cast.rm, Image.new("RGBA", (300, 200), (*MARKER, 0)))
    reveal(cast.rm, scene, 0, 0, 300, 200)
    cast.rm.does("scene-show", scene)
    assert marked_pixels(cast.ana.get("scene-tile", scene, 0, 0, 0)) == 0


def test_a_tile_that_is_covered_again_is_not_served_from_any_cache(cast):
    scene = make(cast.rm, Image.new("RGB", (300, 200), MARKER))
    cast.rm.does("scene-reveal", scene, shape="all")
    cast.rm.does("scene-show", scene)
    url = cast.ana.url("scene-tile", scene, 0, 0, 0)
    seen = cast.ana.client.get(url)
    again = {"If-None-Match": seen["ETag"]}
    assert marked_pixels(seen)
    assert seen["Cache-Control"] == "private, no-cache"
    assert cast.ana.client.get(url, headers=again).status_code == 304

    cast.rm.does("scene-cover", scene, shape="all")
    assert marked_pixels(cast.ana.client.get(url, headers=again)) == 0
    cast.rm.does("scene-delete", scene)
    assert cast.ana.client.get(url, headers=again).status_code == 404


def test_nothing_that_the_rm_does_in_the_fog_changes_what_a_player_is_sent(cast):
    rm, scene = cast.rm, make(cast.rm)
    reveal(rm, scene, 0, 0, 700, 700)
    rm.does("scene-show", scene)
    put(rm, scene, 105, 105, who=cast.fighter.key)
    public, secret = write(rm, "The well"), write(rm, "The shaft", audience="secret")
    unshown = make(rm, name="The crypt")
    before = Sent(cast.ana).text

    rm.does("token-new", scene, label="A mimic", x=1500, y=900, hidden="on")
    mimic = scene.tokens.latest("id")
    rm.does("token", scene, mimic, label="A mimic", size=2)
    rm.does("token-move", scene, mimic, x=1000, y=1000)
    put(rm, scene, 300, 300, label="A pit", hidden="on")
    put(rm, scene, 1400, 300, leads_to=f"page:{public.key}")
    put(rm, scene, 300, 400, leads_to=f"page:{secret.key}")
    put(rm, scene, 300, 500, leads_to=f"scene:{unshown.key}")
    rm.does("scene-draw", scene, points="900,100 1200,650", colour="red")
    rm.does("fight-new", name="An ambush", creature="goblin", number=2)
    rm.does("token-new", scene, fight=cast.campaign.encounters.get().key, x=200, y=200)
    rm.does("scene-reveal", unshown, shape="all")

    assert Sent(cast.ana).text == before
    assert len(Sent(rm).places) == 8
    assert cast.ana.post("token-move", scene, mimic, x=1, y=1).status_code == 404


def test_a_line_is_cut_where_it_goes_under_the_fog(cast):
    scene = make(cast.rm)
    reveal(cast.rm, scene, 0, 0, 500, 500)
    cast.rm.does("scene-show", scene)
    cast.rm.does("scene-draw", scene, points="100,100 900,100 900,300 100,300", colour="black")

    [(_, _, [out, back])] = Sent(cast.ana).ground["lines"]
    assert (out[0], back[-1]) == ([100, 100], [100, 300])
    assert [490 < x < 500 for x, _ in (out[-1], back[0])] == [True, True]
    assert len(out) == len(back) == 2


def test_a_scene_that_was_never_shown_is_one_that_never_was(cast):
    def seen():
        return [cast.ana.read("scenes").partition("<main")[2], Sent(cast.ana).text]

    before = seen()
    scene = make(cast.rm, Image.new("RGB", (99, 99)))
    cast.rm.does("scene-reveal", scene, shape="all")
    token = put(cast.rm, scene, 9, 9, who=cast.fighter.key)
    assert seen() == before
    assert cast.ana.get("scene", scene).status_code == 404
    assert cast.ana.get("scene-tile", scene, 0, 0, 0).status_code == 404
    for kind in ("scene", "preview"):
        assert cast.ana.get("updates", page=f"{kind}:{scene.key}").status_code == 404
    assert cast.ana.post("scene-ping", scene, x=1, y=1).status_code == 404
    assert cast.ana.post("token-move", scene, token, x=1, y=1).status_code == 404


def test_a_portrait_can_be_fetched_only_while_its_token_is_in_sight(cast):
    npc = cast.add(cast.rm, "The ferryman", cast.sheet(cast.fighter), npc=True)
    cast.rm.does("portrait", npc, picture=picture())
    portrait, scene = cast.named(npc.name).portrait, lit(cast.rm)
    assert cast.ana.get("image", portrait).status_code == 404
    put(cast.rm, scene, 105, 105, who=npc.key)
    assert cast.ana.get("image", portrait).status_code == 200
    cast.rm.does("scene-cover", scene, shape="all")
    assert cast.ana.get("image", portrait).status_code == 404


def test_the_rms_preview_is_what_a_player_gets(cast):
    cast.rm.does("scene-new", name="The barrow", picture=saved(noise(1)))
    scene = cast.campaign.scenes.get()
    explore(cast.rm, scene)
    put(cast.rm, scene, 150, 100, label="A cart")
    put(cast.rm, scene, 900, 100, label="A wight")

    preview, real = Sent(cast.rm, page=f"preview:{scene.key}"), Sent(cast.ana)
    assert (preview.ground, preview.places) == (real.ground, real.places)
    assert list(real.places) == ["A cart"]
    fogged = cast.rm.get("scene-tile", scene, 0, 0, 0, fogged="")
    assert fogged.content == cast.ana.get("scene-tile", scene, 0, 0, 0).content
