"""A pack of the stated size, out and in. Run it with `-s` to see how long each step takes."""

import time
from io import BytesIO
from random import Random

import pytest
from django.core.files.base import ContentFile
from msgspec import structs
from PIL import Image

from campaigns.game import GAMES
from characters import catalogue
from scenes.lifecycle import UploadScene
from scenes.pyramid import Pyramid
from tests.packs.carrying import campaign_of, confirm, elsewhere, packed, page, previewed, send
from transfer.packs.models import Delivery

pytestmark = pytest.mark.drill

PARAGRAPH = "The road bends north past the mill, where a toll of 2d6 coins is asked of all. " * 8


def painted(seed):
    """4,000 by 3,000 pixels, and about 5 MB."""
    noise = Image.frombytes("RGB", (1000, 750), Random(seed).randbytes(1000 * 750 * 3))
    noise.resize((4000, 3000)).save(file := BytesIO(), "JPEG", quality=85)
    return ContentFile(file.getvalue(), "map.jpg")


def timed(step, work):
    start, used = time.perf_counter(), time.process_time()
    result = work()
    took, used = time.perf_counter() - start, time.process_time() - used
    print(f"{step}: {took:.1f} s, {used:.1f} s in Python")
    return result


def test_500_things_200_pages_and_10_maps_go_out_and_in(cast):
    starter = GAMES["talishar"].starter
    names = [f"Thing {n}" for n in range(500)]
    models = (starter[n % len(starter)] for n in range(500))
    things = [structs.replace(t, name=n, key=n.lower()) for t, n in zip(models, names, strict=True)]
    catalogue.stock(cast.campaign, things)
    for n in range(200):
        links = f"[[Page {(n + 1) % 200}]], [[Thing {n}]] and [[Map {n % 10}]].\n\n"
        page(cast.rm, f"Page {n}", links + f"{PARAGRAPH}\n\n" * 6, secret=PARAGRAPH)
    for n in range(10):
        send(cast.rm, UploadScene(f"Map {n}", painted(n), Pyramid(4000, 3000)))
    other = elsewhere(cast.rm)
    file = timed("Out", lambda: packed(cast.rm, "all"))
    preview = timed(f"Preview of {len(file) // 2**20} MB", lambda: previewed(other, file))
    timed("In", lambda: confirm(other, preview))
    there = campaign_of(other)
    counts = there.items.filter(name__in=names).count(), there.pages.count(), there.scenes.count()
    assert counts == (500, 200, 10)
    timed("Preview again", lambda: previewed(other, file))
    timed("Take back", lambda: other.does("pack-take-back", Delivery.objects.get()))
    assert not there.pages.exists()
