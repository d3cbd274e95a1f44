"""A campaign's own skills, races, gear and creatures."""

from collections.abc import Iterable
from functools import partial
from typing import Any, cast

import msgspec
from django.dispatch import receiver
from django.utils.functional import SimpleLazyObject

from campaigns import snapshots
from campaigns.game import CREATURE, GAMES, CatalogueList, Shelves
from campaigns.log.changes import as_json
from campaigns.models import Campaign
from campaigns.refusals import NotFound
from campaigns.viewer import Viewer
from campaigns.writing import Action, briefing
from characters.models import Item
from rules.fields import Record
from rules.impacts import EFFECT

MAX_ITEMS = 5000


def record_of(game: str, item: Item) -> Any:
    kind = GAMES[game].kind(item.kind)
    assert kind is not None
    return msgspec.convert(item.data, kind.record)


def list_of(campaign: Campaign, slug: str) -> CatalogueList:
    if (kind := GAMES[campaign.game].kind(slug)) is None:
        raise NotFound
    return kind


def shelves(viewer: Viewer, *kinds: str) -> Shelves:
    """The records that the viewer may see, of these kinds or of all."""
    types = {kind.slug: kind.record for kind in GAMES[viewer.campaign.game].kinds}
    found: dict[str, dict[str, Any]] = {kind: {} for kind in types}

    def load() -> list[tuple[str, str, Any]]:
        items = Item.objects.visible_to(viewer).filter(kind__in=kinds or list(found))
        stored = items.values_list("kind", "data")
        records = ((kind, msgspec.convert(data, types[kind])) for kind, data in stored)
        return [(kind, record.key, record) for kind, record in records]

    for kind, key, record in snapshots.derived(viewer.campaign, (viewer.is_rm, kinds), load, Item):
        found[kind][key] = record
    return found


def item_for(campaign: Campaign, record: Any, **fields: Any) -> Item:
    kind = GAMES[campaign.game].kind_of(record).slug
    fields.setdefault("secret", kind == CREATURE)
    return Item(campaign=campaign, kind=kind, name=record.name, data=as_json(record), **fields)


def stock(campaign: Campaign, records: Iterable[Record]) -> None:
    Item.objects.bulk_create(item_for(campaign, record, starter=True) for record in records)


def effects_of(campaign: Campaign) -> dict[str, Any]:
    """A campaign's effects by key, including the secret ones."""
    records = (record_of(campaign.game, item) for item in campaign.items.filter(kind=EFFECT))
    return {record.key: record for record in records}


@receiver(briefing)
def _provide_effects(action: Action, **kwargs: Any) -> None:
    # Lazy, because most commands never look up an effect.
    action.context.effects = cast(Any, SimpleLazyObject(partial(effects_of, action.campaign)))
