"""A campaign's own skills, races, gear and creatures."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any

import msgspec
from django.dispatch import receiver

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
    return _record(game, item.kind, item.data)


def _record(game: str, slug: str, data: Any) -> Any:
    kind = GAMES[game].kind(slug)
    assert kind is not None
    return msgspec.convert(data, kind.record)


def list_of(campaign: Campaign, slug: str) -> CatalogueList:
    if (kind := GAMES[campaign.game].kind(slug)) is None:
        raise NotFound
    return kind


def shelves(viewer: Viewer, *kinds: str) -> Shelves:
    """The records that the viewer may see, of these kinds or of all."""
    game = viewer.campaign.game
    found: dict[str, dict[str, Any]] = {kind.slug: {} for kind in GAMES[game].kinds}

    def load() -> list[tuple[str, str, Any]]:
        items = Item.objects.visible_to(viewer).filter(kind__in=kinds or list(found))
        stored = items.values_list("kind", "data")
        records = ((kind, _record(game, kind, data)) for kind, data in stored)
        return [(kind, record.key, record) for kind, record in records]

    for kind, key, record in snapshots.derived(viewer.campaign, Item, (viewer.is_rm, kinds), load):
        found[kind][key] = record
    return found


def item_for(campaign: Campaign, record: Any, **fields: Any) -> Item:
    kind = GAMES[campaign.game].kind_of(record).slug
    fields.setdefault("secret", kind == CREATURE)
    return Item(campaign=campaign, kind=kind, name=record.name, data=as_json(record), **fields)


def stock(campaign: Campaign, records: Iterable[Record]) -> None:
    Item.objects.bulk_create(item_for(campaign, record, starter=True) for record in records)


class Effects(Mapping[str, Any]):
    """A campaign's effects by key, secret or not. They are loaded only if a rule needs one."""

    def __init__(self, campaign: Campaign) -> None:
        self._campaign = campaign

    @cached_property
    def _loaded(self) -> dict[str, Any]:
        items = self._campaign.items.filter(kind=EFFECT)
        records = (record_of(self._campaign.game, item) for item in items)
        return {record.key: record for record in records}

    def __getitem__(self, key: str) -> Any:
        return self._loaded[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._loaded)

    def __len__(self) -> int:
        return len(self._loaded)


@receiver(briefing)
def _brief(action: Action, **kwargs: Any) -> None:
    action.context.effects = Effects(action.campaign)
