"""What a pin can link to. An app adds its own kind of target with `register`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from campaigns.viewer import Viewer
from scenes.models import Scene


class PinTarget(NamedTuple):
    name: str
    url: str
    icon: str
    opens: str


@dataclass(frozen=True)
class PinKind:
    slug: str
    heading: str
    icon: str
    visible: Callable[[Viewer], QuerySet[Any]]  # A pin to any other row is hidden.
    route: str  # Takes the campaign and the key.
    name: str = "name"
    opens: str = ""  # The `data-` attribute that keeps its link from leaving the table, if any.

    def choices(self, viewer: Viewer) -> list[tuple[str, str]]:
        rows = self.visible(viewer).values_list("key", self.name)
        return [(f"{self.slug}:{key}", name) for key, name in rows]

    def places(self, viewer: Viewer, keys: Iterable[str]) -> dict[str, PinTarget]:
        rows = self.visible(viewer).filter(key__in=keys)
        return {
            f"{self.slug}:{key}": PinTarget(
                name, reverse(self.route, args=[viewer.campaign.pk, key]), self.icon, self.opens
            )
            for key, name in rows.values_list("key", self.name)
        }


KINDS: dict[str, PinKind] = {}


def register(kind: PinKind) -> None:
    KINDS[kind.slug] = kind


def places(viewer: Viewer, ids: Iterable[str]) -> dict[str, PinTarget]:
    """The targets with these `kind:key` ids that the viewer may see."""
    pairs, found = [each.partition(":") for each in ids], dict[str, PinTarget]()
    for slug, kind in KINDS.items():
        if keys := [key for of, _, key in pairs if of == slug]:
            found |= kind.places(viewer, keys)
    return found


register(PinKind("scene", "Scenes", "map", Scene.objects.visible_to, "scene"))
