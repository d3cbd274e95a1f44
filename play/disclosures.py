"""Neutral titles for undone entries that had shown the players a foe or a shop."""

from typing import Any

from django.dispatch import receiver
from msgspec import UNSET

from campaigns.log.changes import Change, changes_by
from campaigns.log.events import FightBegan
from campaigns.log.retraction import retracting
from campaigns.models import Entry
from characters.models.character import PARTY_KINDS
from play.models import Store


@receiver(retracting)
def undisclosed_title(entry: Entry, **kwargs: Any) -> str | None:
    if isinstance(entry.happened, FightBegan):
        return entry.report.title if entry.happened.foes else None
    return next(filter(None, (_title_for(entry, change) for change in changes_by(entry))), None)


def _title_for(entry: Entry, change: Change) -> str | None:
    match change.path:
        case ("data", "combatants", _, "hidden") if change.before is True:
            return "Someone comes into view."
        case ("data", "combatants", key) if change.before is UNSET:
            party = entry.campaign.characters.filter(kind__in=PARTY_KINDS)
            is_hero = party.filter(key=key, joined__lt=entry.number).exists()
            return None if is_hero else "Someone joins the fight."
        case ("status",) if change.after == Store.Status.OPEN:
            return "A shop opens."
        case ("void",) if change.before is True and change.model == Store._meta.label_lower:
            is_shop = entry.campaign.stores.shops().filter(key=change.key).exists()
            return "A shop opens." if is_shop else None
    return None
