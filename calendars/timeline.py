"""Dated pages and game nights, in the order of the game's days."""

from collections.abc import Iterable
from typing import Any, NamedTuple

from django.db.models import F, QuerySet, Value

from campaigns.models import Audience
from campaigns.viewer import Viewer
from journal import browsing, markup
from journal.models import Page
from nights import recaps
from rules.clock import DAY

EXCERPT = 220


class Milestone(NamedTuple):
    day: int
    year: str  # Blank if the campaign counts plain days.
    dates: str
    icon: str
    title: str
    url: str
    opening: str
    is_secret: bool = False


def in_order(viewer: Viewer) -> QuerySet[Any, tuple[int, bool, int]]:
    """The day of each, whether it is a night, and its id. Cut a page of them for `described`."""
    columns = ("on", "is_night", "id")
    pages = Page.objects.visible_to(viewer).exclude(day=None).order_by()
    nights = viewer.campaign.nights.begun().with_clocks().order_by()
    dated: Any = pages.annotate(on=F("day"), is_night=Value(False))
    played: Any = nights.annotate(on=F("first_clock") / DAY + 1, is_night=Value(True))
    both: QuerySet[Any, Any] = dated.values_list(*columns).union(played.values_list(*columns))
    return both.order_by(*columns)


def described(viewer: Viewer, rows: Iterable[tuple[int, bool, int]]) -> list[Milestone]:
    campaign, almanac = viewer.campaign, viewer.campaign.almanac
    days = {(is_night, pk): day for day, is_night, pk in rows}
    pages = Page.objects.listed().filter(pk__in=[pk for is_night, pk in days if not is_night])
    nights = campaign.nights.with_clocks().filter(pk__in=[pk for is_night, pk in days if is_night])
    found = {}

    def add(key: tuple[bool, int], *facts: Any) -> None:
        year = "" if almanac.is_plain else almanac.year_name(almanac.day(days[key]).date.year)
        found[key] = Milestone(days[key], year, *facts)

    for page, excerpt in browsing.rows(viewer, list(pages), None):
        date, is_secret = almanac.day_name(days[False, page.pk]), page.audience == Audience.SECRET
        url = page.get_absolute_url()
        add((False, page.pk), date, "feather", page.title, url, excerpt.before, is_secret)
    for night in nights:
        opening = markup.opening(recaps.as_read_by(viewer, night), EXCERPT)
        url = night.get_absolute_url()
        add((True, night.pk), night.game_dates, "book-open", str(night), url, opening)
    return [found[key] for key in days if key in found]
