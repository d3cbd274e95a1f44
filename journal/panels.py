"""The journal's panels at the table."""

from hashlib import blake2b
from typing import NamedTuple, Self

from campaigns.notify import CLOCK
from campaigns.panels import Panel
from campaigns.viewer import Viewer
from characters.dials import Dial
from journal import counters, table_cache
from journal.models import Page, Reminder
from play.live.panels import register
from play.table import TableState

QUESTS_LISTED = 8


class PageLink(NamedTuple):
    key: str
    title: str
    steps_done: int
    steps: int

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(page.key, page.title, page.steps_done, page.steps)


class Due(NamedTuple):
    key: str
    text: str
    date: str
    page: str


class NotebookPanel(Panel, kw_only=True):
    """The RM's pins and reminders, or a player's quests."""

    template = "journal/notebook.jinja"
    is_rm: bool
    stamp: str  # Changes when any readable page does, so that open pages and handouts reload.
    pages: list[PageLink]
    due: list[Due] = []

    id = "notebook"


@register(follows=CLOCK)
def notebook_panel(viewer: Viewer, table: TableState) -> list[Panel]:
    campaign, now = table.campaign, table_cache.of(table.campaign)
    if viewer.is_rm:
        come = (r for r in now.reminders if r.status == Reminder.Status.DUE)
        date = campaign.almanac.date
        due = [Due(r.key, r.text, date(r.due), r.page) for r in come if r.due <= campaign.clock]
        stamp = campaign.edition + campaign.fight
        pinned = [PageLink.of(page) for page in now.pinned]
        return [NotebookPanel.within(campaign, is_rm=True, stamp=stamp, pages=pinned, due=due)]
    theirs = [circle for circle in now.circles if table_cache.reads(viewer, circle)]
    seen = max((each.edited for each in theirs), default=0), sum(each.pages for each in theirs)
    quests = [PageLink.of(page) for page in now.quests if table_cache.reads(viewer, page)]
    stamp = _digest(seen)
    return [NotebookPanel.within(campaign, is_rm=False, stamp=stamp, pages=quests[:QUESTS_LISTED])]


class CountersPanel(Panel, kw_only=True):
    """The campaign's counters."""

    template = "journal/counters_panel.jinja"
    is_rm: bool
    stamp: str  # Changes with any counter that the viewer sees on a page, so that it reloads.
    dials: dict[str, Dial]

    id = "counters"


@register(follows=counters.COUNTERS)
def counters_panel(viewer: Viewer, table: TableState) -> list[Panel]:
    rows = counters.seen(viewer).values()
    dials = {row.key: counters.dial(viewer, row) for row in rows if not row.page}
    stamp = _digest([counters.dial(viewer, row) for row in rows if row.page])
    return [CountersPanel.within(table.campaign, is_rm=viewer.is_rm, stamp=stamp, dials=dials)]


def _digest(seen: object) -> str:
    return blake2b(str(seen).encode(), digest_size=6).hexdigest()
