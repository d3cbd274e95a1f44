"""Searching and listing the pages that a viewer may read, by folder and by tag."""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache, partial
from typing import Any, NamedTuple

from django.contrib.postgres.search import SearchRank
from django.db.models import Case, Count, F, Func, Q, QuerySet, TextField, When
from django.utils.text import Truncator

from campaigns.models import Member
from campaigns.viewer import Viewer
from journal import search_terms
from journal.models import Page
from journal.models.page import PageQuerySet
from journal.properties import revealed
from journal.search_terms import Excerpt, Has, Terms
from rules.names import in_order

OPENING = 140
MOST_GUESSED = 200  # Pages found through a typo.
BY_LENGTH = 1  # Postgres's rank, divided by the logarithm of the text's length.


class Folder(NamedTuple):
    name: str
    path: str
    pages: int = 0


def search(viewer: Viewer, pages: PageQuerySet, query: str) -> tuple[PageQuerySet, Terms | None]:
    """The pages that have every word, best first, and the terms that matched them."""
    for sought in search_terms.attempts(query, partial(vocabulary, viewer)):
        if (found := matching(viewer, pages, sought)).exists():
            return found, sought
    return pages.none(), None


def matching(viewer: Viewer, pages: PageQuerySet, sought: Terms) -> PageQuerySet:
    """A player's search and its ranks read only the column that has nothing hidden in it."""
    column = "secret_terms" if viewer.is_rm else "terms"
    # A subquery without the title's condition, so that Postgres uses the index.
    have_words = Page.objects.filter(Has(column, sought)).order_by().values("pk")
    if not viewer.is_rm:
        named = Page.objects.filter(Has("author_terms", sought), author=viewer.member)
        have_words = have_words.union(named.order_by().values("pk"), all=True)
        if revealed.public(viewer.campaign):
            # The RM's index has every property, so it narrows down the pages that are read.
            likely = Page.objects.filter(Has("secret_terms", sought), campaign=viewer.campaign)
            told = likely.filter(Has(revealed.terms(viewer.campaign), sought))
            have_words = have_words.union(told.order_by().values("pk"), all=True)
    if sought.forgiving:
        return _titled_first(pages, have_words, sought)
    in_title = Q(*(("order__contains", in_order(word)) for word in sought.typed))
    rank = SearchRank(F(column), sought, normalization=BY_LENGTH)
    if revealed.public(viewer.campaign) and not sought.are_barely_begun:
        titled = Page.objects.visible_to(viewer).filter(in_title)
        leading = viewer.campaign.pages.filter(key__in=revealed.linking_to(viewer.campaign, titled))
        have_words = have_words.union(leading.order_by().values("pk"), all=True)
    found = pages.filter(Q(pk__in=have_words) | in_title).alias(in_title=in_title)
    by_rank = [] if sought.are_barely_begun else [rank.desc()]
    return found.order_by("-in_title", *by_rank, "order", "pk")


def vocabulary(viewer: Viewer) -> str:
    """The words of the viewer's pages, with spaces between, to match a query with two typos."""
    return _vocabulary(viewer.member, viewer.is_rm, viewer.campaign.edition)


@lru_cache(maxsize=32)
def _vocabulary(member: Member, is_rm: bool, edition: str) -> str:
    """`edition` is in the cache's key, and changes when the journal does."""
    terms = "secret_terms" if is_rm else revealed.terms(member.campaign)
    every = Func(terms, function="tsvector_to_array")
    word = Func(every, function="unnest", output_field=TextField())
    pages = Page.objects.visible_to(Viewer(member)).order_by()
    return " ".join(pages.annotate(word=word).values_list("word", flat=True).distinct())


def _titled_first(pages: PageQuerySet, ids: QuerySet[Page, Any], sought: Terms) -> PageQuerySet:
    """Ranking each page against a typo's hundreds of spellings would take too long."""
    ranked = sorted(
        (not sought.are_in(title), title, pk)
        for pk, title in pages.filter(pk__in=ids).order_by().values_list("pk", "order")
    )[:MOST_GUESSED]
    titled = When(pk__in=[pk for untitled, _, pk in ranked if not untitled], then=0)
    best = pages.filter(pk__in=[pk for _, _, pk in ranked])
    return best.order_by(Case(titled, default=1), "order", "pk")


def rows(viewer: Viewer, pages: Sequence[Page], sought: Terms | None) -> list[tuple[Page, Excerpt]]:
    """Each page with an excerpt round the `sought` words, or else with its opening."""
    found = {}
    if sought:
        columns = ("words", "secret_words") if viewer.is_rm else ("words",)
        texts = Page.objects.filter(pk__in=[page.pk for page in pages])
        for pk, fields, words, *secret in texts.values_list("pk", "fields", *columns):
            properties = revealed.text(viewer.campaign, fields)
            found[pk] = sought.excerpt(" ".join(filter(None, [words, properties, *secret])))
    return [(page, found.get(page.pk) or _opening(viewer, page)) for page in pages]


def folders_in(pages: PageQuerySet, folder: str) -> list[Folder]:
    counts: Counter[str] = Counter()
    inside = pages.in_folder(folder).exclude(folder=folder).order_by()
    for path, count in inside.values_list("folder").annotate(Count("pk")):
        counts[path.removeprefix(folder).lstrip("/").partition("/")[0]] += count
    names = sorted(counts, key=in_order)
    return [Folder(name, f"{folder}/{name}".lstrip("/"), counts[name]) for name in names]


def trail(folder: str) -> list[Folder]:
    names = folder.split("/") if folder else []
    return [Folder(name, "/".join(names[:count])) for count, name in enumerate(names, 1)]


def tags_of(viewer: Viewer, page: Page) -> list[str]:
    own = page.author_tags if page.author_id == viewer.member.pk else []
    return list(dict.fromkeys([*page.tags, *(page.secret_tags if viewer.is_rm else own)]))


def tags_in(viewer: Viewer, pages: PageQuerySet) -> list[str]:
    """The most used first."""
    counts: Counter[str] = Counter()
    for column, whose in _tag_columns(viewer).items():
        each = Func(column, function="unnest", output_field=TextField())
        tags = pages.filter(whose).order_by().annotate(tag=each)
        counts.update(tags.values_list("tag", flat=True))
    return sorted(counts, key=lambda tag: (-counts[tag], in_order(tag)))


def tagged(viewer: Viewer, pages: PageQuerySet, tag: str) -> PageQuerySet:
    """`#npc` includes `#npc/villain`."""
    tags = [each for each in tags_in(viewer, pages) if f"{each}/".startswith(f"{tag}/")]
    having = (Q(whose, (f"{c}__overlap", tags)) for c, whose in _tag_columns(viewer).items())
    return pages.filter(Q(*having, _connector=Q.OR))


def _tag_columns(viewer: Viewer) -> dict[str, Q]:
    """The tag columns that the viewer may read, each with a filter on the pages."""
    own = {"secret_tags": Q()} if viewer.is_rm else {"author_tags": Q(author=viewer.member)}
    return {"tags": Q(), **own}


def _opening(viewer: Viewer, page: Page) -> Excerpt:
    opening = page.opening or (page.secret_opening if viewer.is_rm else "")
    return Excerpt(Truncator(opening).chars(OPENING))
