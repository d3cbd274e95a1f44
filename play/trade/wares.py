"""The catalogue's weapons, armour and gear, and which of them are secret."""

from typing import Any

from campaigns.models import Campaign
from characters import catalogue
from rules import belongings
from rules.belongings import SHELVES, Lot


def wares_of(campaign: Campaign, *, secret: bool | None = None) -> dict[str, Lot]:
    """The catalogue's goods by `Lot.place`: all, or those that are or are not `secret`."""
    items = (item for item in catalogue.listed(campaign, *SHELVES) if secret in (None, item.secret))
    lots = (Lot(item.kind, item.record.key, item.record) for item in items)
    return {lot.place: lot for lot in lots}


def secrets_of(campaign: Campaign, holder: Any) -> dict[str, Lot]:
    """By place, what a sheet or the stash holds that the catalogue marks secret."""
    secret = wares_of(campaign, secret=True)
    return {place: lot for place, lot in belongings.lots(holder).items() if lot.original in secret}


def without_secrets(campaign: Campaign, holder: Any) -> Any:
    for place in secrets_of(campaign, holder):
        holder, _ = belongings.take(holder, place, None, "")
    return holder
