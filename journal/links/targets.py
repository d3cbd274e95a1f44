"""The kinds of link target. When two share a name, the one that is listed first wins."""

from collections.abc import Collection, Iterable, Iterator
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db.models import Case, F, Q, QuerySet, TextField, Value, When
from django.urls import reverse

from campaigns.game import CREATURE, GAMES, HAZARD, SKILL
from campaigns.models import Audience, Campaign
from campaigns.viewer import Viewer
from characters.models import Character, Item
from journal.links.kinds import KINDS, Target, TargetKind, register
from journal.models import Image, Page
from journal.models.image import PDF
from play.models import Encounter, Store
from rules.effects import EFFECT
from scenes.models import Scene


@register
class Pages(TargetKind):
    slug, icon, model, route = "page", "feather", Page, "page"
    columns = ("title", "folder", "known_as", "audience")

    def existing(self, campaign: Campaign) -> QuerySet[Any]:
        return campaign.pages.existing()

    def visible(self, viewer: Viewer) -> QuerySet[Any]:
        """Aliases are front matter, so a player has only those that they gave their own pages."""
        none = Value([], ArrayField(TextField()))
        own = Case(When(author=viewer.member, then="author_aliases"), default=none)
        known_as = F("aliases") if viewer.is_rm else own
        return Page.objects.visible_to(viewer).annotate(known_as=known_as)

    def named(self, viewer: Viewer, leaves: Collection[str]) -> Iterator[Target]:
        return self.targets(self.visible(viewer).filter(leaves__overlap=list(leaves)))


@register
class Characters(TargetKind):
    slug, icon, model, route = "character", "user", Character, "profile"

    def existing(self, campaign: Campaign) -> QuerySet[Any]:
        return campaign.characters.existing().exclude(kind=Character.Kind.CREATURE)

    def visible(self, viewer: Viewer) -> QuerySet[Any]:
        return self.existing(viewer.campaign) & viewer.campaign.characters.known_to(viewer)


@register
class Fights(TargetKind):
    slug, icon, model, route = "fight", "swords", Encounter, "fight"
    verb, deed_route = "Start", "fight-start"
    embeds = True

    def existing(self, campaign: Campaign) -> QuerySet[Any]:
        return campaign.encounters.filter(void=False)

    def targets(self, rows: QuerySet[Any]) -> Iterator[Target]:
        """Runs and finished fights come last, so that a plan with the same name wins."""
        is_over = Q(status=Encounter.Status.ENDED) | ~Q(plan="")
        rows = rows.annotate(is_over=is_over).order_by("is_over", "pk")
        for key, name, is_over in rows.values_list("key", "name", "is_over"):
            yield Target(self, key, name, is_spent=is_over)

    def embedded(self, viewer: Viewer, target: Target) -> Iterable[Item]:
        fight = self.visible(viewer).get(key=target.key).fight
        keys = {combatant.creature for combatant in fight.combatants.values()}
        return viewer.campaign.items.filter(kind=CREATURE, data__key__in=list(keys))


@register
class Scenes(TargetKind):
    """A player's link resolves only to a scene that has been shown."""

    slug, icon, model, route = "scene", "map", Scene, "scene"
    verb, deed_route = "Show everyone", "scene-show"

    def existing(self, campaign: Campaign) -> QuerySet[Any]:
        return campaign.scenes.existing()

    def visible(self, viewer: Viewer) -> QuerySet[Any]:
        return Scene.objects.visible_to(viewer)


@register
class Shops(TargetKind):
    """A player's link resolves only while the shop is open."""

    slug, icon, model, route = "shop", "store", Store, "shop"
    verb, deed_route, deed_values = "Open", "shop-door", {"status": "open"}

    def existing(self, campaign: Campaign) -> QuerySet[Any]:
        return campaign.stores.shops()

    def visible(self, viewer: Viewer) -> QuerySet[Any]:
        shops = self.existing(viewer.campaign)
        return shops if viewer.is_rm else shops.filter(status=Store.Status.OPEN)

    def targets(self, rows: QuerySet[Any]) -> Iterator[Target]:
        for key, name, status in rows.order_by("pk").values_list("key", "name", "status"):
            audience = Audience.PUBLIC if status == Store.Status.OPEN else Audience.SECRET
            yield Target(self, key, name, audience=audience)

    def is_done(self, target: Target) -> bool:
        return target.audience == Audience.PUBLIC


class InCatalogue(TargetKind):
    """Its list in the catalogue acts as its folder: `[[weapon/Sword]]`."""

    model, route, columns = Item, "item", ("name", "kind")
    embeds = True

    def lists(self, campaign: Campaign) -> list[str]:
        return [self.slug]

    def existing(self, campaign: Campaign) -> QuerySet[Any]:
        return super().existing(campaign).filter(kind__in=self.lists(campaign))

    def url(self, viewer: Viewer, target: Target) -> str:
        return reverse(self.route, args=[viewer.campaign.pk, target.folder, target.key])

    def embedded(self, viewer: Viewer, target: Target) -> Iterable[Item]:
        return self.visible(viewer).filter(key=target.key)


@register
class Creatures(InCatalogue):
    slug, icon, verb = CREATURE, "skull", "Look up"


@register
class Items(InCatalogue):
    slug, icon, verb = "item", "gift", "Give"

    def lists(self, campaign: Campaign) -> list[str]:
        kinds = GAMES[campaign.game].kinds
        return [kind.slug for kind in kinds if kind.givable and kind.slug != SKILL]

    def dialog(self, viewer: Viewer, target: Target) -> str:
        return reverse("give", args=[viewer.campaign.pk], query={"item": target.key})


@register
class Skills(InCatalogue):
    slug, icon, verb = SKILL, "megaphone", "Call for"


@register
class Effects(InCatalogue):
    slug, icon, verb = EFFECT, "timer", "Give"

    def dialog(self, viewer: Viewer, target: Target) -> str:
        return reverse("effects", args=[viewer.campaign.pk], query={"item": target.key})


@register
class Hazards(InCatalogue):
    """Its dialog says what it does, so a link leads there from anywhere."""

    slug, icon, verb = HAZARD, "triangle-alert", "Spring"

    def url(self, viewer: Viewer, target: Target) -> str:
        return reverse("hazard", args=[viewer.campaign.pk, target.key])


@register
class OtherLists(InCatalogue):
    """Races, paths and whatever else a game lists, so that no list is left without links."""

    slug, icon, verb = "catalogue", "backpack", "Look up"

    def lists(self, campaign: Campaign) -> list[str]:
        others = (k for k in KINDS.values() if isinstance(k, InCatalogue) and k is not self)
        taken = {slug for kind in others for slug in kind.lists(campaign)}
        return [kind.slug for kind in GAMES[campaign.game].kinds if kind.slug not in taken]


@register
class Pictures(TargetKind):
    """Only the RM finds a picture by file name. Any reader follows a link that stores its key."""

    slug, icon, model, route = "image", "image", Image, "image"

    def keyed(self, viewer: Viewer, keys: Collection[str]) -> Iterator[Target]:
        return self.targets(self.existing(viewer.campaign).filter(key__in=keys))

    @staticmethod
    def is_pdf(target: Target) -> bool:
        return target.name.lower().endswith(PDF)

    def url(self, viewer: Viewer, target: Target) -> str:
        route = "pdf" if self.is_pdf(target) else self.route
        return reverse(route, args=[viewer.campaign.pk, target.key])

    def named(self, viewer: Viewer, leaves: Collection[str]) -> Iterator[Target]:
        files = [name for name in leaves if "." in name]
        return super().named(viewer, files) if files else iter(())

    def targets(self, rows: QuerySet[Any]) -> Iterator[Target]:
        for key, path in rows.order_by("pk").values_list("key", "path"):
            folder, _, name = path.rpartition("/")
            yield Target(self, key, name, folder)
