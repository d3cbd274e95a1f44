"""Loading, before the first request, what would otherwise hold up the first rolls."""

import re
from collections.abc import Iterator
from pathlib import Path

from django.apps import apps
from django.template import Engine, loader
from django.urls import reverse

from common import glyphs, jinja

ICON = re.compile(r"""\bicon[ (]["']([-\w]+)["']""")


def warm_up() -> None:
    reverse("home")  # This imports every view, and the libraries that they use.
    for name, file in _templates():
        if file.suffix == ".jinja":
            jinja.environment().get_template(name)
        else:
            loader.get_template(name)
        # The library opens its archive again for each icon.
        for icon in ICON.findall(file.read_text("utf-8")):
            glyphs.icon(icon)


def _templates() -> Iterator[tuple[str, Path]]:
    """Ours, which a wheel carries inside this app."""
    packaged = Path(apps.get_app_config("talishar_site").path, "templates")
    for folder in map(Path, (*Engine.get_default().dirs, packaged)):
        for file in (*folder.rglob("*.jinja"), *folder.rglob("*.html")):
            yield file.relative_to(folder).as_posix(), file
