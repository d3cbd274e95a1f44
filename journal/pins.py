"""A pin on a scene can open a page. Whoever may not read the page is not sent the pin."""

from campaigns.models import Campaign
from journal.models import Page
from journal.models.page import PageQuerySet
from journal.table_cache import may_read
from scenes import pins


def _pages(campaign: Campaign) -> PageQuerySet:
    return Page.objects.filter(campaign=campaign).existing().listed()


pins.register(
    pins.PinKind("page", "Pages", "feather", _pages, may_read, "handout", "title", "dialog")
)
