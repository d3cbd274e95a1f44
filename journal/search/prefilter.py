"""One statement that tells which sources a search can skip.

Most searches match nothing in most sources, and building a query for each took a third of the time.
"""

from functools import cache
from typing import Any

from django.db.models import Exists

from campaigns.models import Campaign
from common import sql
from journal.search.sources import SOURCES
from journal.search_terms import Terms

CAMPAIGN = sql.given("campaign")


def without_matches(campaign: Campaign, sought: Terms) -> set[str]:
    """The sources that have no match for anyone."""
    slugs, statement, parameters = _compiled()
    values = sql.bound(parameters, campaign=campaign.pk, sought=sought.roughly())
    [row] = sql.fetch(statement, values)
    return {slug for slug, has in zip(slugs, row, strict=True) if not has}


@cache
def _compiled() -> tuple[list[str], str, Any]:
    matches = {slug: each.matches for slug, each in SOURCES.items() if each.matches is not None}
    tests = (Exists(rows.filter(campaign=CAMPAIGN)) for rows in matches.values())
    query = Campaign.objects.filter(pk=CAMPAIGN).order_by().values_list(*tests).query
    return list(matches), *query.sql_with_params()
