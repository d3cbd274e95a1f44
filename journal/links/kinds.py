"""The kinds of thing that a link can lead to. An app adds its own with `register`."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any, ClassVar, NamedTuple

from django.db.models import Model, QuerySet
from django.urls import reverse

from campaigns.models import Audience, Campaign
from campaigns.viewer import Viewer
from characters.models import Item
from journal.markdown.references import leaf


class Target(NamedTuple):
    kind: "TargetKind"
    key: str
    name: str
    folder: str = ""
    aliases: Collection[str] = ()
    audience: str = Audience.PUBLIC  # Of a page or a shop.
    is_spent: bool = False  # It can only be read about, like a fight that is over.

    @property
    def id(self) -> str:
        return f"{self.kind.slug}:{self.key}"

    @property
    def path(self) -> str:
        return f"{self.folder}/{self.name}" if self.folder else self.name


class TargetKind:
    """Its model has a `campaign`, a `key` and a name. By default only the RM sees its rows."""

    slug: ClassVar[str]  # The prefix that picks this kind: `[[fight:Ambush]]`.
    icon: ClassVar[str]
    model: ClassVar[type[Model]]
    route: ClassVar[str]  # Takes the campaign and the key.
    verb: ClassVar[str] = ""  # The action of the RM's link at the table, such as "Start".
    deed_route: ClassVar[str] = ""  # The route that it posts to. Without one, it opens `dialog`.
    deed_values: ClassVar[dict[str, str]] = {}  # The values that it posts.
    embeds: ClassVar[bool] = False  # Whether `![[…]]` shows its `embedded` items.
    columns: ClassVar[tuple[str, ...]] = ("name",)  # `Target`'s fields, after the key.

    def existing(self, campaign: Campaign) -> QuerySet[Any]:
        return self.model._default_manager.filter(campaign=campaign)

    def visible(self, viewer: Viewer) -> QuerySet[Any]:
        rows = self.existing(viewer.campaign)
        return rows if viewer.is_rm else rows.none()

    def keyed(self, viewer: Viewer, keys: Collection[str]) -> Iterator[Target]:
        return self.targets(self.visible(viewer).filter(key__in=keys))

    def named(self, viewer: Viewer, leaves: Collection[str]) -> Iterator[Target]:
        return (each for each in self.targets(self.visible(viewer)) if leaf(each.name) in leaves)

    def targets(self, rows: QuerySet[Any]) -> Iterator[Target]:
        """Oldest first."""
        return (Target(self, *row) for row in rows.order_by("pk").values_list("key", *self.columns))

    def url(self, viewer: Viewer, target: Target) -> str:
        return reverse(self.route, args=[viewer.campaign.pk, target.key])

    def is_done(self, target: Target) -> bool:
        """Whether posting to `deed_route` would change nothing, so a tap opens `dialog` instead."""
        return False

    def embedded(self, viewer: Viewer, target: Target) -> Iterable[Item]:
        return ()

    def dialog(self, viewer: Viewer, target: Target) -> str:
        return self.url(viewer, target)


KINDS: dict[str, TargetKind] = {}


def register(kind: type[TargetKind]) -> type[TargetKind]:
    """Of several things with one name, a link means the one whose kind was registered first."""
    KINDS[kind.slug] = kind()
    return kind
