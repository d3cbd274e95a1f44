"""What happened on a month's days and what is due on them, as far as one viewer may know."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from django.db import connection
from django.db.models import Q
from django.db.models.expressions import RawSQL
from django.urls import reverse
from django.utils.http import urlencode

from campaigns.game import GAMES
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.models.entry import EntryQuerySet
from campaigns.viewer import Viewer
from characters.loading import with_sheets
from characters.secrecy import sheet_seen
from journal.models import Page, Reminder
from play.table import TableState
from rules import effects
from rules.clock import DAY, day_of, midnight, time_of

MOST = 200  # Of each kind, in one month.
NOTABLE = Q(kind__in=[EntryKind.DEATH, EntryKind.TRAINING, EntryKind.REST]) | Q(
    kind=EntryKind.FIGHT, event__type="fightbegan"
)


class Happening(NamedTuple):
    day: int
    time: str  # Blank for what belongs to the whole day.
    icon: str
    text: str
    url: str = ""
    is_due: bool = False
    is_secret: bool = False  # From the players.

    @classmethod
    def at(cls, moment: int, icon: str, text: str, url: str, **flags: bool) -> "Happening":
        return cls(day_of(moment), time_of(moment), icon, text, url, **flags)


def by_day(viewer: Viewer, days: range) -> dict[int, list[Happening]]:
    moments = range(midnight(days.start), midnight(days.stop))
    timed = (_reminders, _on_sheets, _entries)
    found = chain(
        _pages(viewer, days), _nights(viewer, moments), *(each(viewer, moments) for each in timed)
    )
    happenings = defaultdict(list)
    for each in chain(sorted(found, key=lambda each: each.time), _history(viewer, days)):
        happenings[each.day].append(each)
    return dict(happenings)


def _within(field: str, span: range) -> Q:
    return Q(**{f"{field}__gte": span.start, f"{field}__lt": span.stop})


def _pages(viewer: Viewer, days: range) -> Iterator[Happening]:
    pages = Page.objects.visible_to(viewer).filter(_within("day", days))
    for page in pages.only("campaign", "key", "title", "day", "audience")[:MOST]:
        assert page.day is not None
        is_secret = page.audience == Audience.SECRET
        yield Happening(
            page.day, "", "feather", page.title, page.get_absolute_url(), is_secret=is_secret
        )


def _nights(viewer: Viewer, moments: range) -> Iterator[Happening]:
    nights = viewer.campaign.nights.begun().with_clocks().defer("recap")
    for night in nights.filter(_within("first_clock", moments))[:MOST]:
        yield Happening(
            day_of(vars(night)["first_clock"]),
            "",
            "book-open",
            str(night),
            night.get_absolute_url(),
        )


def _reminders(viewer: Viewer, moments: range) -> Iterator[Happening]:
    if not viewer.is_rm:
        return
    campaign = viewer.campaign
    reminders = campaign.reminders.filter(_within("due", moments), void=False)
    # One that was struck out before its time never came.
    for each in reminders.exclude(status=Reminder.Status.DONE, due__gt=campaign.clock)[:MOST]:
        url = reverse("page", args=[campaign.pk, each.page]) if each.page else ""
        is_due = each.status != Reminder.Status.DONE
        yield Happening.at(each.due, "alarm-clock", each.text, url, is_due=is_due, is_secret=True)


def _on_sheets(viewer: Viewer, moments: range) -> Iterator[Happening]:
    """The ends of training and of effects, from the sheets that the viewer may read."""
    campaign = viewer.campaign
    if moments.stop <= campaign.clock:
        return
    fighting = campaign.characters.filter(key__in=list(TableState.of(campaign).characters))
    held = (campaign.characters.in_play() | fighting).held_by(viewer)
    for character in with_sheets(campaign, held.order_by("name", "pk")):
        sheet, name = sheet_seen(viewer, character.sheet), character.name
        ends = [
            (each.moment, "graduation-cap", f"{name} {each.what}", False)
            for each in GAMES[campaign.game].deadlines(sheet).values()
        ]
        ends += [
            (each.end, "timer", f"{each.effect.name} ends for {name}", each.hidden)
            for each in effects.borne(sheet).values()
            if each.until == "time"
        ]
        for moment, icon, text, is_hidden in ends:
            if moment in moments:
                url, is_secret = (
                    character.get_absolute_url(),
                    is_hidden or not character.is_with_party,
                )
                yield Happening.at(moment, icon, text, url, is_due=True, is_secret=is_secret)


def _log(viewer: Viewer) -> EntryQuerySet:
    """The clock is turned back by an undo, so what was undone would lie in the future."""
    played = Entry.objects.visible_to(viewer).of_play().standing()
    return played.filter(clock__lte=viewer.campaign.clock)


def _entries(viewer: Viewer, moments: range) -> Iterator[Happening]:
    notable = _log(viewer).filter(NOTABLE, _within("clock", moments)).reworded()
    for entry in list(notable.defer("changes").order_by("-number")[:MOST])[::-1]:
        url = reverse("entry", args=[viewer.campaign.pk, entry.key])
        icon = "swords" if entry.kind == EntryKind.FIGHT else "bookmark"
        title, is_secret = viewer.reading(entry).title, entry.audience == Audience.SECRET
        yield Happening.at(entry.clock, icon, title, url, is_secret=is_secret)


def _history(viewer: Viewer, days: range) -> Iterator[Happening]:
    """Each day is asked for one entry, so that a busy day costs no more than a quiet one."""
    campaign = viewer.campaign
    begins, ends = (RawSQL(f"({day}) * %s", [DAY]) for day in ("day - 1", "day"))
    of_day = _log(viewer).filter(clock__gte=begins, clock__lt=ends).values("pk")
    sql, parameters = of_day.query.sql_with_params()
    with connection.cursor() as cursor:
        cursor.execute(
            f"SELECT day FROM generate_series(%s::bigint, %s) day, LATERAL ({sql} LIMIT 1) entry",
            [max(1, days.start), min(days.stop - 1, day_of(campaign.clock)), *parameters],
        )
        found = cursor.fetchall()
    url = reverse("history", args=[campaign.pk])
    for (day,) in found:
        query = urlencode({"date": campaign.almanac.day_name(day)})
        yield Happening(day, "", "scroll-text", "The day’s history", f"{url}?{query}")
