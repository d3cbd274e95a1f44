"""A cache of what the table shows of the journal, keyed by `Campaign.edition`."""

from datetime import datetime
from functools import lru_cache
from typing import NamedTuple

from django.db.models import Count, Max
from django.db.models.fields.json import KT

from campaigns.log.events import EntryKind
from campaigns.models import Audience, Campaign, Entry, new_key
from campaigns.viewer import Viewer
from journal.models import Page, Reminder

MOST_QUESTS = 100
SHOWN_FIELDS = ("key", "title", "audience", "readers", "author", "deleted")


class Readership(NamedTuple):
    """The pages that have the same readers."""

    audience: str
    readers: list[str]
    author_id: int
    edited: datetime
    pages: int


class Notebook(NamedTuple):
    """It is shared between requests, so never alter it."""

    pinned: tuple[Page, ...] = ()
    quests: tuple[Page, ...] = ()
    circles: tuple[Readership, ...] = ()
    reminders: tuple[Reminder, ...] = ()


def changed(campaign: Campaign) -> None:
    campaign.edition = new_key()
    campaign.save(update_fields=["edition"])


def of(campaign: Campaign) -> Notebook:
    return _load(campaign.pk, campaign.edition) if campaign.edition else Notebook()


def handout(viewer: Viewer, key: str) -> Page | None:
    """A page that has been shown, if the viewer may still read it."""
    page = _shown(viewer.campaign.pk, viewer.campaign.edition).get(key)
    return page if page and may_read(viewer, page) else None


def pages(campaign: Campaign, keys: frozenset[str]) -> dict[str, Page]:
    """Those that exist, with enough of each for `may_read`."""
    return _keyed(campaign.pk, campaign.edition, keys) if keys else {}


def about(viewer: Viewer, character: str) -> Page | None:
    """The character's own page, if the viewer may read it."""
    campaign = viewer.campaign
    page = _about(campaign.pk, campaign.edition).get(character) if campaign.edition else None
    return page if page and may_read(viewer, page) else None


def may_read(viewer: Viewer, page: Page) -> bool:
    is_hidden = page.deleted or page.audience == Audience.SECRET
    return viewer.is_rm or (not is_hidden and reads(viewer, page))


def reads(viewer: Viewer, pages: Page | Readership) -> bool:
    """`PageQuerySet.visible_to`, in Python, for pages that are not secret."""
    if viewer.is_rm or pages.audience == Audience.PUBLIC:
        return True
    return viewer.member.key in pages.readers or viewer.member.pk == pages.author_id


@lru_cache(maxsize=500)
def _shown(campaign_id: int, edition: str) -> dict[str, Page]:
    entries = Entry.objects.filter(campaign_id=campaign_id, kind=EntryKind.HANDOUT)
    keys = entries.values_list(KT("event__page"))
    pages = Page.objects.existing().filter(campaign_id=campaign_id, key__in=keys)
    return {page.key: page for page in pages.only(*SHOWN_FIELDS)}


@lru_cache(maxsize=500)
def _keyed(campaign_id: int, edition: str, keys: frozenset[str]) -> dict[str, Page]:
    found = Page.objects.existing().filter(campaign_id=campaign_id, key__in=keys)
    return {page.key: page for page in found.only(*SHOWN_FIELDS)}


@lru_cache(maxsize=100)
def _about(campaign_id: int, edition: str) -> dict[str, Page]:
    """A copy of a page names the same character, and then the older one counts."""
    found = Page.objects.existing().filter(campaign_id=campaign_id).exclude(character="")
    newest_first = found.only(*SHOWN_FIELDS, "campaign", "character").order_by("-pk")
    return {page.character: page for page in newest_first}


@lru_cache(maxsize=500)
def _load(campaign_id: int, edition: str) -> Notebook:
    pages = Page.objects.filter(campaign_id=campaign_id)
    known = pages.filter(deleted=None).exclude(audience=Audience.SECRET)
    quests = known.filter(kind=Page.Kind.QUEST, state=Page.State.OPEN).listed()
    circles = known.order_by().values_list("audience", "readers", "author")
    # Finished reminders are included, since an undo can turn the clock back.
    reminders = Reminder.objects.filter(campaign_id=campaign_id, void=False)
    return Notebook(
        tuple(pages.existing().filter(pinned=True).listed()),
        tuple(quests.order_by("-edited")[:MOST_QUESTS]),
        tuple(Readership(*row) for row in circles.annotate(Max("edited"), Count("pk"))),
        tuple(reminders),
    )
