"""The nights that a campaign has ahead of it."""

from collections import defaultdict
from datetime import datetime, timedelta

from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property

from campaigns.models import Campaign
from nights.models import Night
from nights.repeating import Repeats

# A night can begin this long before its time, or after it, and still be that night.
LEEWAY = timedelta(hours=12)


class Schedule:
    def __init__(self, campaign: Campaign) -> None:
        self.campaign, self.now = campaign, timezone.now()
        wanted = Q(date__gt=self.now - LEEWAY) | Q(repeats=Repeats.NEVER) | Q(began__isnull=False)
        rows = list(campaign.nights.filter(wanted, void=False, ended=None).order_by("date", "pk"))
        self.running = next((night for night in rows if night.began), None)
        self._dated = [night for night in rows if night.date and not night.began]
        self.proposed = self._after(self.now, Night.Standing.PROPOSED)
        self.listed = self._after(self.now - LEEWAY, Night.Standing.SET, Night.Standing.SKIPPED)
        self.upcoming = self._after(self.now - LEEWAY, Night.Standing.SET)

    @cached_property
    def last(self) -> Night | None:
        """The latest to have begun."""
        return self.campaign.nights.begun().defer("recap").last()

    @property
    def next(self) -> Night | None:
        """With none ahead, one whose date has passed unplayed is still the next."""
        if self.upcoming:
            return self.upcoming[0]
        overdue = [night for night in self._dated if night.standing == Night.Standing.SET]
        if overdue and not (self.last and self.last.began and self.last.began > overdue[-1].starts):
            return overdue[-1]
        return None

    @property
    def next_number(self) -> int:
        return (self.last.number or 0) + 1 if self.last else 1

    @property
    def series(self) -> list[list[Night]]:
        """The upcoming nights that repeat, grouped by series."""
        grouped = defaultdict(list)
        for night in sorted(self.listed, key=lambda each: each.slot):
            if night.first:
                grouped[night.first, night.repeats].append(night)
        return list(grouped.values())

    def _after(self, moment: datetime, *standings: str) -> list[Night]:
        return [each for each in self._dated if each.standing in standings and each.starts > moment]
