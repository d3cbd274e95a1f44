"""Running one query against every source."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from campaigns.viewer import Viewer
from journal import browsing, search_terms
from journal.search import prefilter, sources
from journal.search.sources import SOURCES, Hit, Source
from journal.search_terms import Excerpt, Terms

LOG = "log"


class HitGroup(NamedTuple):
    slug: str
    source: Source
    hits: list[tuple[Hit, Excerpt]]  # Each hit, with its highlighted title.
    has_more: bool = False
    is_forgiven: bool = False
    distance: int = 0


def find(viewer: Viewer, query: str, slugs: Collection[str], most: int) -> list[HitGroup]:
    """The hits, grouped by source. The group with the closest name comes first.

    A typo is allowed for only if nothing but the log has the words, since people make the same
    typos there.
    """
    groups: dict[str, HitGroup] = {}
    for sought in search_terms.attempts(query, partial(_vocabulary, viewer)):
        passed = groups.keys() | prefilter.without_matches(viewer.campaign, sought)
        for slug in slugs:
            if slug not in passed and (hits := SOURCES[slug].find(viewer, sought, most + 1)):
                groups[slug] = _group(slug, sought, hits, most)
        if groups.keys() - {LOG}:
            break
    return sorted(groups.values(), key=lambda g: (g.is_forgiven, g.slug == LOG, g.distance))


def latest(viewer: Viewer, most: int) -> list[HitGroup]:
    """What is offered before anything is typed."""
    hits = [(hit, Excerpt(hit.title)) for hit in sources.pages(viewer, None, most)]
    recent = SOURCES["pages"]._replace(title="Recent pages")
    return [HitGroup("pages", recent, hits)] if hits else []


def _vocabulary(viewer: Viewer) -> str:
    """The words that may correct a typo: those of the pages and names that the viewer can see."""
    tables = (each.named(viewer) for each in sources.open_to(viewer).values() if each.named)
    first, *rest = (rows.order_by().values_list("name", flat=True) for rows in tables)
    names = search_terms.words_in(" ".join(first.union(*rest)))
    return " ".join([browsing.vocabulary(viewer), *names])


def _group(slug: str, sought: Terms, hits: list[Hit], most: int) -> HitGroup:
    marked = [(hit, sought.excerpt(hit.title) or Excerpt(hit.title)) for hit in hits[:most]]
    closest = min(sought.distance(hit.title) for hit in hits)
    return HitGroup(slug, SOURCES[slug], marked, len(hits) > most, sought.forgiving, closest)
