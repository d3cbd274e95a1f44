"""The times that a fight was fought, as the log tells of them."""

from collections.abc import Mapping
from datetime import datetime
from typing import NamedTuple

import msgspec

from campaigns.log.changes import changes_by
from campaigns.log.events import EntryKind
from campaigns.models import Entry, Undoable
from campaigns.models.entry import EntryQuerySet
from characters.models import Character
from play.combat.lineup import Lineup
from play.models import Encounter
from rules.refusal import Refusal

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


def as_it_began(fought: Encounter) -> Lineup:
    """A fight that is over, and its creatures, wound back through the log. Never save them."""
    campaign, end = fought.campaign, summary_of(fought)
    during = campaign.entries.filter(number__range=(fought.started + 1, end.number if end else 0))
    encounter = campaign.encounters.get(pk=fought.pk)
    try:
        _wind_back(during, {encounter.key: encounter})
        lineup = Lineup.load(encounter)
        creatures = [c for c in lineup.characters.values() if c.kind == Character.Kind.CREATURE]
        _wind_back(during, {each.key: each for each in creatures})
        for each in creatures:
            each.sheet = each.sheet  # This checks it.
    except (msgspec.ValidationError, AttributeError, KeyError, TypeError):
        # Nothing has checked the changes of an imported log.
        raise Refusal("The log no longer tells how that fight began. Prepare a new one.") from None
    return lineup


def _wind_back(entries: EntryQuerySet, rows: Mapping[str, Undoable]) -> None:
    for entry in entries.only("campaign", "changes").order_by("-number").iterator(200):
        for change in changes_by(entry):
            if change.key in rows and change.path[:1] == ("data",):
                change.revert(rows[change.key])
