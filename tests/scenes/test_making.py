"""Making a scene, its public routes, and the RM's tools."""

import shutil

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from scenes import lifecycle
from talishar_site.hosting import media
from tests.cast import text_of
from tests.scenes.maps import Sent, decoded, lit, make, press_undo, reveal, saved, tiles_of

RED, BLUE, FOG = (200, 30, 30), (30, 30, 200), (28, 28, 28)


def halves(size=(1200, 600)):
    image = Image.new("RGB", size, RED)
    image.paste(BLUE, (size[0] // 2, 0, *size))
    return image


def colour(person, scene, tile, pixel):
    found = decoded(person.get("scene-tile", scene, *tile)).getpixel(pixel)
    return pytest.approx(found, abs=8)


def test_the_public_routes(cast):
    rm, ana, base = cast.rm.client, cast.ana.client, f"/campaigns/{cast.campaign.pk}/scenes/"
    url = rm.post(f"{base}new/", {"name": "The barrow", "picture": saved(halves())}).url
    assert url == f"{base}{cast.campaign.scenes.get().key}/"
    assert "The barrow" in rm.get(url).text
    assert "The barrow" not in ana.get(base).text

    assert rm.post(f"{url}show/").status_code == 302
    assert "The barrow" in ana.get(base).text
    assert decoded(ana.get(f"{url}tiles/0/0/0.webp")).getcolors() == [(512 * 512, FOG)]

    box = {"x": 400, "y": 0, "width": 400, "height": 600}
    assert rm.post(f"{url}reveal/", box).status_code == 302
    whole = decoded(ana.get(f"{url}tiles/0/0/0.webp"))
    assert whole.format == "WEBP"
    for x, expected in ((50, FOG), (125, RED), (175, BLUE), (250, FOG)):
        assert whole.getpixel((x, 75)) == pytest.approx(expected, abs=8)
    for beyond in ("0/1/0", "2/3/0", "2/0/2", "3/0/0", f"{10**30}/0/0"):
        assert ana.get(f"{url}tiles/{beyond}.webp").status_code == 404


@pytest.mark.parametrize(
    ("kind", "mode"),
    [("JPEG", "RGB"), ("JPEG", "CMYK"), ("WEBP", "RGBA"), ("GIF", "P"), ("PNG", "P")],
)
def test_a_picture_as_people_save_it(cast, kind, mode):
    image = halves().quantize() if mode == "P" else halves().convert(mode)
    cast.rm.does("scene-new", picture=saved(image, kind, "Old_mill 24x12"))
    scene = cast.campaign.scenes.get()
    assert (scene.name, scene.width, scene.height) == ("Old mill 24x12", 1200, 600)
    assert scene.grid.cell == 50
    red, _, blue = decoded(cast.rm.get("scene-tile", scene, 2, 0, 0)).getpixel((9, 9))
    assert red > 2 * blue


@pytest.mark.parametrize(("mode", "grey"), [("L", 128), ("LA", (128, 255)), ("I;16", 128 * 257)])
def test_a_grey_picture(cast, mode, grey):
    scene = make(cast.rm, Image.new(mode, (99, 99), grey))
    assert colour(cast.rm, scene, (0, 0, 0), (9, 9)) == (128, 128, 128)


def test_a_photograph_is_turned_upright(cast):
    exif = Image.Exif()
    exif[0x0112] = 6
    cast.rm.does("scene-new", picture=saved(halves(), "JPEG", exif=exif))
    scene = cast.campaign.scenes.get()
    assert (scene.width, scene.height) == (600, 1200)
    assert colour(cast.rm, scene, (2, 0, 2), (9, 9)) == BLUE


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (lambda: b"%PDF-1.7", "not a JPEG, PNG, WebP or GIF"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a JPEG, PNG, WebP or GIF"),
        (lambda: saved(halves(), "JPEG").read()[:3000], "damaged"),
        (lambda: b"", "empty"),
        (lambda: saved(Image.new("1", (9000, 8000))).read(), "over 64 megapixels"),
        (lambda: saved(Image.new("1", (17000, 40))).read(), "over 16,384 pixels long"),
        (lambda: saved(Image.new("1", (8, 8))).read(), "at least 32 pixels"),
    ],
)
def test_a_picture_that_will_not_do_is_refused_and_the_name_is_kept(cast, content, reason):
    upload, files = SimpleUploadedFile("map.png", content()), media.files()
    told = cast.rm.is_refused("scene-new", name="The barrow", picture=upload)
    assert reason in told
    assert 'value="The barrow"' in told
    assert not cast.campaign.scenes.exists()
    assert media.files() == files


@pytest.mark.parametrize(("limit", "reason"), [("UPLOAD", "is over"), ("STORED", "have reached")])
def test_a_picture_past_a_limit_of_size_is_refused(cast, monkeypatch, limit, reason):
    monkeypatch.setattr(lifecycle, f"MAX_{limit}", 100)
    assert reason in cast.rm.is_refused("scene-new", picture=saved(halves()))


def test_a_player_makes_none(cast):
    assert cast.ana.post("scene-new", name="Mine", picture=saved(halves())).status_code == 403


def test_a_picture_is_cut_in_a_process_of_its_own(cast, settings):
    settings.HEAVY_WORK_APART = True
    assert colour(cast.rm, make(cast.rm, halves()), (2, 2, 0), (9, 9)) == BLUE


def test_a_backup_needs_only_the_picture_since_tiles_are_cut_again(cast, settings):
    scene = make(cast.rm, halves((1200, 601)))
    assert scene.picture.name in media.files() & media.wanted()
    shutil.rmtree(settings.DATA_DIR / "tiles")
    assert {tile.status_code for tile in tiles_of(cast.rm, scene).values()} == {200}
    assert colour(cast.rm, scene, (2, 2, 0), (9, 9)) == BLUE


def test_strokes_are_undone_last_first_and_are_not_in_the_log(cast):
    rm, scene = cast.rm, make(cast.rm)
    rm.does("scene-show", scene)
    length = cast.campaign.length
    strokes = [
        lambda: reveal(rm, scene, 10, 10, 900, 600),
        lambda: rm.does("scene-cover", scene, shape="brush", points="50,50 600,90", radius=20),
        lambda: rm.does("scene-draw", scene, points="20,300 400,300", colour="red"),
        lambda: rm.does("scene-erase", scene, lines=Sent(rm).ground["lines"][0][0]),
        lambda: rm.does("scene-reveal", scene, shape="all"),
    ]
    seen = []
    for stroke in strokes:
        seen.append(Sent(cast.ana).ground)
        stroke()
        assert Sent(cast.ana).ground != seen[-1]
    for ground in reversed(seen):
        press_undo(rm, scene)
        assert Sent(cast.ana).ground == ground
    assert "nothing to undo" in rm.is_refused("scene-undo", scene, stroke="none")
    assert cast.campaign.length == length


def test_a_reveal_gives_new_versions_only_to_the_tiles_that_it_touches(cast):
    scene = make(cast.rm)
    cast.rm.does("scene-show", scene)
    reveal(cast.rm, scene, 0, 0, 1500, 1000)
    before = Sent(cast.ana).ground["fog"]
    reveal(cast.rm, scene, 1600, 1100, 100, 100)
    after = Sent(cast.ana).ground["fog"]
    changed = {tile for tile in after if after[tile] != before.get(tile)}
    assert changed == {"3/3/2", "2/1/1", "1/0/0", "0/0/0"}


@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        ({"x": 1, "y": 1}, "needs its x, y, width and height"),
        ({"x": 9000, "y": 1, "width": 5, "height": 5}, "outside the picture"),
        ({"x": "nan", "y": 1, "width": 5, "height": 5}, "$.x"),
        ({"shape": "polygon", "points": "1,1 9,9"}, "three corners"),
        ({"shape": "polygon", "points": "1,1 " * 501}, "500 points at most"),
        ({"shape": "brush", "points": "1;1", "radius": 9}, "as x,y"),
    ],
)
def test_a_stroke_that_makes_no_sense_is_refused(cast, sent, reason):
    assert reason in cast.rm.is_refused("scene-reveal", make(cast.rm), **sent)


def test_players_keep_a_scene_that_is_put_away_until_the_rm_takes_it_back(cast):
    scene = lit(cast.rm)
    cast.rm.does("scene-put-away")
    assert not Sent(cast.ana).has_scene
    assert Sent(cast.ana, page=f"scene:{scene.key}").has_scene
    assert "not on the table" in cast.ana.is_refused("scene-ping", scene, x=1, y=1)

    cast.rm.does("scene-edit", scene, name="<b>The tomb")
    assert cast.ana.get("scene", scene).status_code == 404
    assert "&lt;b&gt;The tomb" in cast.rm.get("scenes").text


def test_a_deleted_scene_comes_back_unseen_until_it_is_deleted_for_good(
    cast, django_capture_on_commit_callbacks
):
    scene = lit(cast.rm, image=halves())
    assert "Delete it first" in cast.rm.is_refused("scene-destroy", scene)
    cast.rm.does("scene-delete", scene)
    assert not Sent(cast.ana).has_scene
    assert f'data-undo="{cast.rm.url("scene-restore", scene)}"' in cast.rm.read("scenes")
    cast.rm.does("scene-restore", scene)
    assert colour(cast.rm, scene, (2, 0, 0), (9, 9)) == RED
    assert "The barrow" not in text_of(cast.ana.get("scenes"))

    cast.rm.does("scene-delete", scene)
    with django_capture_on_commit_callbacks(execute=True):
        cast.rm.does("scene-destroy", scene)
    assert scene.picture.name not in media.files()


def test_a_thumbnail_is_filled_by_the_picture(cast):
    make(cast.rm, Image.new("RGB", (600, 400)))
    # The picture is 400 of its tile's 1,024 pixels high, and the thumbnail is 64.
    assert 'width="164"' in cast.rm.get("scenes").text
