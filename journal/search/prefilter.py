"""Most searches find nothing in most of the short lists. One statement tells which to pass over,
where wording a query for each was a third of a search's time.
"""

from functools import cache
from typing import Any

from django.db.models import Exists

from campaigns.models import Campaign
from characters.models import Character, Item
from common import sql
from journal.search import indexes
from journal.terms import Terms
from nights.models import Night
from play.models import Encounter
from scenes.models import Scene

CAMPAIGN, SOUGHT = sql.given("campaign"), sql.given("sought")
# Whoever asks. Each source goes on to decide what its viewer may see.
MATCHES = {
    "characters": Character.objects.filter(indexes.character_has(SOUGHT)).exclude(
        kind=Character.Kind.CREATURE
    ),
    "scenes": Scene.objects.filter(indexes.name_has(SOUGHT)),
    "nights": Night.objects.filter(indexes.night_has(SOUGHT)),
    "fights": Encounter.objects.unfinished().filter(indexes.name_has(SOUGHT)),
    "catalogue": Item.objects.filter(indexes.item_has(SOUGHT)),
}


def barren(campaign: Campaign, sought: Terms) -> set[str]:
    """The sources that have no match for anyone."""
    statement, parameters = _compiled()
    values = sql.bound(parameters, campaign=campaign.pk, sought=sought.roughly())
    [row] = sql.fetch(statement, values)
    return {slug for slug, has in zip(MATCHES, row, strict=True) if not has}


@cache
def _compiled() -> tuple[str, Any]:
    tests = (Exists(rows.filter(campaign=CAMPAIGN)) for rows in MATCHES.values())
    return (
        Campaign.objects.filter(pk=CAMPAIGN).order_by().values_list(*tests).query.sql_with_params()
    )
