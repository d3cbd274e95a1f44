"""Game nights, as a source for the campaign's search."""

from itertools import islice

from django.db.models import F, Q

from campaigns.viewer import Viewer
from journal.markdown.digest import digest
from journal.search.indexes import SOUGHT, Sought, Words
from journal.search.sources import CANDIDATES, SOURCES, Hit, Source
from journal.search_terms import Has, Terms
from nights import recaps
from nights.models import Night


def night_has(sought: Sought) -> Q:
    """Spelled exactly as the index on nights is, or Postgres would not use it."""
    return Q(Has(Words("title", "recap"), sought))


def nights(viewer: Viewer, sought: Terms, most: int) -> list[Hit]:
    """The index has all of a recap, so each is then matched as this viewer would read it."""
    found = viewer.campaign.nights.begun().filter(night_has(sought)).order_by("-number")
    read = ((each, digest(recaps.as_read_by(viewer, each)).words) for each in found[:CANDIDATES])
    hits = (
        Hit(str(night), night.get_absolute_url(), "", sought.excerpt(words))
        for night, words in read
        if sought.are_in(f"{night.title} {words}")
    )
    return list(islice(hits, most))


SOURCES["nights"] = Source(
    "Nights",
    "moon",
    nights,
    place=4,
    matches=Night.objects.filter(night_has(SOUGHT)),
    named=lambda viewer: viewer.campaign.nights.begun().annotate(name=F("title")),
)
