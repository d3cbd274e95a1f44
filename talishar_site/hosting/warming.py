"""Loading, before the first request, what would otherwise hold up the first rolls."""

from collections.abc import Iterator
from pathlib import Path

from django.apps import apps
from django.template import Engine, loader
from django.urls import reverse

from common import jinja


def warm_up() -> None:
    reverse("home")  # This imports every view, and the libraries that they use.
    for name in template_names("*.jinja"):
        jinja.environment().get_template(name)
    for name in template_names("*.html"):
        loader.get_template(name)


def template_names(pattern: str) -> Iterator[str]:
    """Ours, which a wheel carries inside this app."""
    packaged = Path(apps.get_app_config("talishar_site").path, "templates")
    for folder in map(Path, (*Engine.get_default().dirs, packaged)):
        yield from (file.relative_to(folder).as_posix() for file in folder.rglob(pattern))
