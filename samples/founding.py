"""A new campaign's first rows."""

from typing import Any

from django.db import transaction
from msgspec import structs

from accounts.models import User
from campaigns.game import GAMES
from campaigns.models import Campaign, Member
from transfer.packs import importing
from transfer.packs.starters import starter_pack


@transaction.atomic
def found_campaign(rm: User, name: str, game: str, *, only_essentials: bool = False) -> Member:
    """Create a campaign with its first catalogue, and return the RM's membership."""
    campaign = Campaign.objects.create(name=name, game=game, house_rules=_first_rules(game))
    seat = campaign.members.create(user=rm, name=rm.username, is_rm=True)
    importing.start_with(seat, starter_pack(game, only_essentials=only_essentials))
    return seat


def _first_rules(game: str) -> dict[str, Any]:
    system = GAMES[game].system
    usual = system.house_rules()
    first = structs.asdict(system.first_rules)
    return {name: value for name, value in first.items() if value != getattr(usual, name)}
