"""A campaign's own skills, races, gear and creatures."""

from collections.abc import Iterable
from functools import partial
from typing import Any, NamedTuple, cast

import msgspec
from django.dispatch import receiver
from django.utils.functional import SimpleLazyObject

from campaigns import snapshots
from campaigns.game import CREATURE, GAMES, HAZARD, CatalogueList, Shelves
from campaigns.log.changes import as_json
from campaigns.models import Campaign
from campaigns.refusals import NotFound
from campaigns.viewer import Viewer
from campaigns.writing import Action, briefing
from characters.models import Item
from rules import counters, things
from rules.counters import COUNTER
from rules.effects import EFFECT
from rules.fields import Record
from rules.names import fold
from rules.resistances import DAMAGE_KIND, DamageKind

MAX_ITEMS = 5000
SECRET_AT_FIRST = (CREATURE, HAZARD)


class Listed(NamedTuple):
    """An item with its record decoded, which requests share until the catalogue changes."""

    pk: int
    key: str
    kind: str
    secret: bool
    starter: bool
    record: Any

    @property
    def name(self) -> str:
        return str(self.record.name)


def record_of(game: str, item: Item) -> Any:
    kind = GAMES[game].kind(item.kind)
    assert kind is not None
    return msgspec.convert(item.data, kind.record)


def list_of(campaign: Campaign, slug: str) -> CatalogueList:
    if (kind := GAMES[campaign.game].kind(slug)) is None:
        raise NotFound
    return kind


def listed(campaign: Campaign, *kinds: str) -> list[Listed]:
    """The items of these kinds or of all, in order of name. Secret ones are included."""
    types = {kind.slug: kind.record for kind in GAMES[campaign.game].kinds}

    def load() -> list[Listed]:
        items = campaign.items.filter(kind__in=kinds or list(types))
        stored = items.values_list("pk", "key", "kind", "secret", "starter", "data")
        return [
            Listed(pk, key, kind, secret, starter, msgspec.convert(data, types[kind]))
            for pk, key, kind, secret, starter, data in stored
        ]

    # After a write, asking Postgres whether the catalogue has changed is quicker than reading it.
    is_pinned = campaign.pin and campaign.pin.snapshot
    current = campaign if is_pinned else snapshots.campaign_now(campaign.pk)
    return snapshots.derived(current or campaign, kinds, load, Item)


def shelves(viewer: Viewer, *kinds: str) -> Shelves:
    """The records that the viewer may see, of these kinds or of all."""
    found: dict[str, dict[str, Any]] = {kind.slug: {} for kind in GAMES[viewer.campaign.game].kinds}
    for item in listed(viewer.campaign, *kinds):
        if viewer.is_rm or not (item.secret or counters.is_secret(item.record)):
            found[item.kind][item.record.key] = item.record
    return found


def item_for(campaign: Campaign, record: Any, **fields: Any) -> Item:
    kind = GAMES[campaign.game].kind_of(record).slug
    fields.setdefault("secret", kind in SECRET_AT_FIRST)
    return Item(campaign=campaign, kind=kind, name=record.name, data=as_json(record), **fields)


def stock(campaign: Campaign, records: Iterable[Record]) -> None:
    Item.objects.bulk_create(item_for(campaign, record, starter=True) for record in records)


def stock_kinds(viewer: Viewer, record: Record) -> None:
    """Put in the catalogue any kind of damage that the RM has named in this record."""
    named = {r.key: r for p, r in things.references(record) if DAMAGE_KIND in p.kinds}
    if not (named and viewer.is_rm):
        return
    known = by_key(viewer.campaign, DAMAGE_KIND)
    names = {fold(kind.name) for kind in known.values()}
    for key, ref in named.items():
        if key not in known and fold(ref.name) not in names:
            item_for(viewer.campaign, DamageKind(key=key, name=ref.name)).save()
            names.add(fold(ref.name))


def by_key(campaign: Campaign, kind: str) -> dict[str, Any]:
    """One list's records, including the secret ones."""
    return {item.record.key: item.record for item in listed(campaign, kind)}


@receiver(briefing)
def _provide_effects_and_counters(action: Action, **kwargs: Any) -> None:
    # Lazy, because most commands never look one up.
    context, lazy = action.context, cast(Any, SimpleLazyObject)
    context.effects = lazy(partial(by_key, action.campaign, EFFECT))
    context.counters = lazy(partial(by_key, action.campaign, COUNTER))
