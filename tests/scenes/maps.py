"""Making scenes as the RM's browser does, and reading what a screen is sent of them."""

import json
import re
from io import BytesIO

from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils.html import strip_tags
from PIL import Image

from scenes.models import Scene
from talishar_site.benchmark.sweep.forms import Filled

TILE = 512


def saved(image, kind="PNG", name="map", **options):
    image.save(file := BytesIO(), kind, **options)
    return SimpleUploadedFile(f"{name}.{kind.lower()}", file.getvalue())


def make(rm, image=None, name="The barrow", **fields):
    """With no picture, a blank grid of squares that are 70 pixels across."""
    rm.does("scene-new", name=name, **fields, **({"picture": saved(image)} if image else {}))
    return Scene.objects.latest("id")


def lit(rm, **fields):
    """A blank grid on the table, with no fog."""
    scene = make(rm, **fields)
    rm.does("scene-reveal", scene, shape="all")
    rm.does("scene-show", scene)
    return scene


def reveal(rm, scene, x, y, width, height):
    rm.does("scene-reveal", scene, x=x, y=y, width=width, height=height)


def put(rm, scene, x, y, **what):
    """`who` is a character, `label` a marker and `leads_to` a pin."""
    rm.does("pin-new" if "leads_to" in what else "token-new", scene, **what)
    token = scene.tokens.latest("id")
    rm.does("token-move", scene, token, x=x, y=y)
    return token


def change(person, route, *args, **typed):
    """Send a form as it opens, but for what is `typed`."""
    person.does(route, *args, **Filled(person.get(route, *args).text).values | typed)


def levels(size):
    """How many of the picture's pixels go into one, at each Z."""
    scales = [1]
    while max(size) > TILE * scales[0]:
        scales.insert(0, 2 * scales[0])
    return scales


def tiles_of(person, scene, **query):
    size = scene.width, scene.height
    return {
        (z, x, y): person.get("scene-tile", scene, z, x, y, **query)
        for z, scale in enumerate(levels(size))
        for x in range(-(-size[0] // (TILE * scale)))
        for y in range(-(-size[1] // (TILE * scale)))
    }


def decoded(response):
    assert response.status_code == 200
    return Image.open(BytesIO(response.content))


class Sent:
    """What a page that has just opened is sent."""

    def __init__(self, person, **query):
        self.text = person.get("updates", **query).text
        self.panels = {each["id"]: each["html"] for each in json.loads(self.text)["panels"]}

    @property
    def has_scene(self):
        return "scene-ground" in self.panels

    @property
    def ground(self):
        return self._data("scene-ground")

    @property
    def signals(self):
        return self._data("scene-places")["signals"]

    @property
    def rows(self):
        found = re.finditer(r'<li [^>]* data-name="(.*?)".*?</li>', self._tokens, re.DOTALL)
        return {row[1]: row[0] for row in found}

    @property
    def places(self):
        """By name."""
        places = self._data("scene-places")["tokens"]
        named = re.findall(r'data-key="(\w+)" data-name="(.*?)"', self._tokens)
        assert places.keys() == dict(named).keys()
        return {name: tuple(places[key][:2]) for key, name in named}

    @property
    def undo(self):
        """What the map's Undo says, and the stroke that pressing it names."""
        button = self.panels["scene-undo"]
        words = re.search(r'"unless-sketching">(.*?)</span>', button)[1]
        return strip_tags(words), re.search(r'data-stroke="(\w*)"', button)[1]

    @property
    def _tokens(self):
        return self.panels["scene-tokens"]

    def _data(self, panel):
        return json.loads(re.search(r">(.*)</script>", self.panels[panel], re.DOTALL)[1])


def press_undo(rm, scene):
    words, stroke = Sent(rm, page=f"scene:{scene.key}").undo
    rm.does("scene-undo", scene, stroke=stroke)
    return words
