from typing import Any

from django.db import transaction
from msgspec import structs

from accounts.models import User
from campaigns.game import GAMES
from campaigns.models import Campaign, Member
from characters import catalogue


@transaction.atomic
def found_campaign(rm: User, name: str, game: str) -> Member:
    """Create a campaign with its starter catalogue, and return the RM's membership."""
    campaign = Campaign.objects.create(name=name, game=game, house_rules=_first_rules(game))
    catalogue.stock(campaign, GAMES[game].starter)
    return campaign.members.create(user=rm, name=rm.username, is_rm=True)


def _first_rules(game: str) -> dict[str, Any]:
    system = GAMES[game].system
    usual = system.house_rules()
    first = structs.asdict(system.presets.get(system.first_preset, usual))
    return {name: value for name, value in first.items() if value != getattr(usual, name)}
