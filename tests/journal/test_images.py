from datetime import timedelta
from io import BytesIO
from pathlib import Path

import PIL.Image
import pytest
import pyvips
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone
from PIL import ImageCms

from journal import images
from journal.models import Image
from tests.cast import Cast
from tests.journal.desk import Editor, picture, upload, write


def fetched(person, key):
    response = person.get("image", key)
    assert response["Content-Type"] == "image/webp"
    return PIL.Image.open(BytesIO(response.content))


def sees(person, key):
    return {200: True, 404: False}[person.get("image", key).status_code]


def test_a_photograph_is_turned_upright_shrunk_and_stripped(cast):
    exif = PIL.Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "A camera"
    stored = fetched(cast.ana, upload(cast.ana, picture((3000, 300), "JPEG", exif=exif)))
    assert stored.size == (240, 2400)
    assert not stored.getexif()


@pytest.mark.parametrize(
    ("kind", "mode"), [("PNG", "RGBA"), ("GIF", "P"), ("JPEG", "CMYK"), ("WEBP", "RGB")]
)
def test_pictures_are_taken_as_people_save_them(cast, kind, mode):
    stored = fetched(cast.ana, upload(cast.ana, picture(kind=kind, mode=mode)))
    assert (stored.size, stored.mode) == ((60, 40), "RGBA" if mode == "RGBA" else "RGB")


def test_a_sixteen_bit_scan_keeps_its_greys(cast):
    stored = fetched(cast.ana, upload(cast.ana, picture(mode="I;16", colour=2**15)))
    assert stored.getpixel((0, 0)) == pytest.approx((128, 128, 128), abs=2)


def test_what_is_no_picture_or_too_large_is_refused(cast, monkeypatch):
    def refusal(content):
        return cast.ana.is_refused("image-new", picture=SimpleUploadedFile("a.png", content))

    assert "not a JPEG" in refusal(b"<svg onload='alert(1)'/>")
    assert "damaged" in refusal(picture((500, 500)).read()[:200])
    assert "empty" in refusal(b"")
    assert "over 15 MB" in refusal(bytes(15 * 2**20 + 1))
    assert "64 megapixels" in refusal(picture((9000, 8000), mode="1").read())
    monkeypatch.setattr(images, "MAX_STORED", 10)
    assert "have reached" in refusal(picture().read())
    assert not Image.objects.exists()


def test_a_picture_is_served_only_to_those_who_can_see_where_it_is_used(cast):
    shown, secret = upload(cast.rm), upload(cast.rm)
    page = write(cast.rm, "Map", f"![](image:{shown})", "secret", secret=f"![](image:{secret})")
    assert not sees(cast.ana, shown)
    assert Editor(cast.rm, page).save(audience="private", readers=[cast.ana.member.key])
    assert f'<img src="{cast.ana.url("image", shown)}"' in cast.ana.read("page", page)
    assert sees(cast.ana, shown)
    assert not sees(cast.ana, secret)
    assert not sees(cast.ben, shown)
    url = cast.rm.url("image", shown)
    assert Client().get(url).status_code == 302
    assert Cast("talishar", "2").rm.client.get(url).status_code == 404


def test_a_browsers_copy_is_checked_each_time(cast):
    key = upload(cast.rm)
    page, first = write(cast.rm, "Map", f"![](image:{key})"), cast.ana.get("image", key)
    assert first["Cache-Control"] == "private, no-cache"
    again = {"path": cast.ana.url("image", key), "headers": {"If-None-Match": first["ETag"]}}
    assert cast.ana.client.get(**again).status_code == 304
    cast.rm.does("page-delete", page)
    assert cast.ana.client.get(**again).status_code == 404


def test_naming_a_hidden_picture_does_not_open_it(cast):
    key = upload(cast.rm)
    page = {"title": "Mine", "kind": "note", "audience": "public", "body": f"![](image:{key})"}
    assert "There is no picture" in cast.ana.is_refused("page-new", state="open", **page)
    assert not sees(cast.ana, key)


def test_a_portrait_is_set_by_whoever_holds_the_sheet_and_seen_by_the_party(cast):
    assert cast.ben.post("portrait", cast.fighter, picture=picture()).status_code == 404
    assert "Choose a picture" in cast.ana.is_refused("portrait", cast.fighter)
    cast.ana.does("portrait", cast.fighter, picture=picture())
    key = cast.named("Brann").portrait
    assert fetched(cast.ben, key).size == (400, 400)
    for route in ("table", "roster"):
        assert cast.ben.url("image", key) in cast.ben.read(route)
    cast.ana.does("portrait", cast.fighter, verb="remove")
    assert not sees(cast.ben, key)


@pytest.mark.parametrize("hidden", [False, True])
def test_a_foes_portrait_is_seen_only_while_the_foe_is(cast, hidden):
    foes = {"creature": "goblin", "number": 1} | ({"hidden": "on"} if hidden else {})
    cast.rm.does("fight-new", **foes)
    goblin = cast.campaign.characters.get(kind="creature")
    cast.rm.does("portrait", goblin, picture=picture())
    goblin.refresh_from_db()
    assert not sees(cast.ana, goblin.portrait)
    cast.rm.does("fight-start", cast.campaign.encounters.get())
    assert sees(cast.ana, goblin.portrait) is not hidden
    assert (goblin.portrait in cast.ana.read("table")) is not hidden


def test_old_unused_pictures_are_cleared_away(cast):
    _, shown, secret = (upload(cast.rm) for _ in range(3))
    write(cast.rm, "Map", f"![](image:{shown})", secret=f"![](image:{secret})")
    cast.ana.does("portrait", cast.fighter, picture=picture())
    Image.objects.update(uploaded=timezone.now() - timedelta(days=3))
    kept = {shown, secret, cast.named("Brann").portrait, upload(cast.rm), upload(cast.rm)}
    assert set(Image.objects.values_list("key", flat=True)) == kept


def test_deleting_a_campaign_deletes_its_files(cast, django_capture_on_commit_callbacks):
    file = Path(Image.objects.get(key=upload(cast.ana)).file.path)
    write(cast.ana, "Notes")
    assert file.exists()
    with django_capture_on_commit_callbacks(execute=True):
        cast.rm.does("campaign-delete", name="The Salt Road")
    assert not file.exists()


@pytest.mark.parametrize(
    "exif",
    [
        b"Exif\0\0",
        b"Exif\0\0not a TIFF header",
        b"Exif\0\0II*\0\xff\xff\xff\x7f",
        # An orientation that is text, then one that is out of range.
        b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x02\0\x02\0\0\0x\0\0\0\0\0\0\0",
        b"Exif\0\0II*\0\x08\0\0\0\x01\0\x12\x01\x03\0\x01\0\0\0\x63\0\0\0\0\0\0\0",
    ],
)
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_odd_exif_is_passed_over(cast, kind, exif):
    assert fetched(cast.ana, upload(cast.ana, picture(kind=kind, exif=exif))).size == (60, 40)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_colour_profile_is_applied(cast, kind):
    p3 = bytes(pyvips.Image.profile_load("p3"))
    sent = picture(kind=kind, colour=(200, 100, 60), icc_profile=p3)
    # LittleCMS through Pillow is the oracle.
    plain = PIL.Image.new("RGB", (1, 1), (200, 100, 60))
    right = ImageCms.profileToProfile(plain, BytesIO(p3), ImageCms.createProfile("sRGB"))
    assert right.getpixel((0, 0))[0] > 210
    stored = fetched(cast.ana, upload(cast.ana, sent))
    assert stored.getpixel((5, 5)) == pytest.approx(right.getpixel((0, 0)), abs=4)


@pytest.mark.parametrize("mode", ["RGB", "L"])
@pytest.mark.parametrize("profile", [b"nonsense" * 20, "cmyk"])
def test_a_profile_that_does_not_fit_is_passed_over(cast, mode, profile):
    profile = bytes(pyvips.Image.profile_load(profile)) if profile == "cmyk" else profile
    sent = picture(kind="JPEG", mode=mode, colour="gray", icc_profile=profile)
    stored = fetched(cast.ana, upload(cast.ana, sent))
    assert stored.getpixel((5, 5)) == pytest.approx((128, 128, 128), abs=4)


def test_other_formats_never_reach_their_decoders(cast):
    for kind in ("TIFF", "BMP"):
        assert "not a JPEG" in cast.ana.is_refused("image-new", picture=picture(kind=kind))


def test_removing_a_portrait_asks_first(cast):
    cast.ana.does("portrait", cast.fighter, picture=picture())
    assert 'value="remove"' not in cast.ana.read("portrait", cast.fighter)
    assert "cannot be undone" in cast.ana.read("portrait", cast.fighter, remove="")
    assert cast.named("Brann").portrait
