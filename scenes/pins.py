"""What a pin can link to. An app adds its own kind of target with `register`."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db.models import QuerySet
from django.urls import reverse

from campaigns.models import Campaign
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
    rows: Callable[[Campaign], QuerySet[Any]]
    is_open_to: Callable[[Viewer, Any], bool]  # A pin to any other row is hidden from a player.
    route: str  # Takes the campaign and the key.
    name: str = "name"
    opens: str = ""  # The `data-` attribute that keeps its link from leaving the table, if any.

    def choices(self, campaign: Campaign) -> list[tuple[str, str]]:
        rows = self.rows(campaign).values_list("key", self.name)
        return [(f"{self.slug}:{key}", name) for key, name in rows]


class Destination(NamedTuple):
    kind: PinKind
    row: Any
    target: PinTarget


KINDS: dict[str, PinKind] = {}


def register(kind: PinKind) -> None:
    KINDS[kind.slug] = kind


def destinations(campaign: Campaign, ids: Iterable[str]) -> dict[str, Destination]:
    """By their `kind:key` ids, for all viewers at once. They hold secrets."""
    pairs, found = [each.partition(":") for each in ids], {}
    for slug, kind in KINDS.items():
        keys = [key for of, _, key in pairs if of == slug]
        for row in kind.rows(campaign).filter(key__in=keys) if keys else ():
            url = reverse(kind.route, args=[campaign.pk, row.key])
            target = PinTarget(getattr(row, kind.name), url, kind.icon, kind.opens)
            found[f"{slug}:{row.key}"] = Destination(kind, row, target)
    return found


def seen_by(viewer: Viewer, found: Mapping[str, Destination]) -> dict[str, PinTarget]:
    return {
        id: each.target
        for id, each in found.items()
        if viewer.is_rm or each.kind.is_open_to(viewer, each.row)
    }


def places(viewer: Viewer, ids: Iterable[str]) -> dict[str, PinTarget]:
    return seen_by(viewer, destinations(viewer.campaign, ids))


def _scenes(campaign: Campaign) -> QuerySet[Scene]:
    return Scene.objects.filter(campaign=campaign).existing().without_drawing()


register(PinKind("scene", "Scenes", "map", _scenes, lambda viewer, scene: scene.known, "scene"))
