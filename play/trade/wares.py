"""The catalogue's weapons, armour and gear, and which of them are secret."""

from typing import Any

from campaigns.models import Campaign
from characters import catalogue
from rules import belongings
from rules.belongings import SHELVES, Lot


def wares_of(campaign: Campaign, **filters: Any) -> dict[str, Lot]:
    """The catalogue's goods by `Lot.place`. Secret ones are included unless filtered out."""
    items = campaign.items.filter(**{"kind__in": SHELVES} | filters)
    records = ((item.kind, catalogue.record_of(campaign.game, item)) for item in items)
    lots = (Lot(kind, record.key, record) for kind, record in records)
    return {lot.place: lot for lot in lots}


def secrets_of(campaign: Campaign, holder: Any) -> dict[str, Lot]:
    """By place, what a sheet or the stash holds that the catalogue marks secret."""
    secret = wares_of(campaign, secret=True)
    return {place: lot for place, lot in belongings.lots(holder).items() if lot.original in secret}


def without_secrets(campaign: Campaign, holder: Any) -> Any:
    for place in secrets_of(campaign, holder):
        holder, _ = belongings.take(holder, place, None, "")
    return holder
