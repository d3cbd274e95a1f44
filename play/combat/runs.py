"""The times that a fight was fought, as its page shows them."""

from datetime import datetime
from typing import NamedTuple

from campaigns.log.events import EntryKind
from campaigns.models import Entry
from play.models import Encounter

MOST_LISTED = 50


class Run(NamedTuple):
    encounter: Encounter
    at: datetime | None


def runs_of(plan: Encounter) -> list[Run]:
    """The latest, newest first."""
    campaign = plan.campaign
    runs = list(campaign.encounters.filter(plan=plan.key, void=False).reverse()[:MOST_LISTED])
    starts = campaign.entries.filter(number__in=[run.started + 1 for run in runs])
    times = dict(starts.values_list("number", "at"))
    return [Run(run, times.get(run.started + 1)) for run in runs]


def summary_of(encounter: Encounter) -> Entry | None:
    entries = encounter.campaign.entries.filter(
        number__gt=encounter.started,
        kind=EntryKind.FIGHT,
        fight=encounter.key,
        event__type="fightended",
    )
    return entries.standing().select_related("author").defer("changes").order_by("number").first()
