"""The columns of a page that follow from its text."""

from collections.abc import Iterable, Sequence
from typing import Any, TypedDict

from campaigns.models import Member
from journal import search_terms
from journal.markdown.digest import aliases_in, digest, tags_in
from journal.markdown.fields import FrontMatter
from journal.markdown.hiding import Aside
from journal.markdown.references import leaf
from journal.markdown.values import links_in, wording
from rules.names import in_order

# Raise it, in a release that has a migration, whenever these columns or a text's links would come
# out differently. `journal.reindexing` then brings stored pages up to date.
READER = 3

DERIVED = (
    *("leaves", "order", "aliases", "tags", "secret_tags", "opening", "secret_opening"),
    *("words", "secret_words", "terms", "secret_terms", "steps", "steps_done"),
    *("author_aliases", "author_tags", "author_terms", "fields", "secret_fields", "reader"),
)


class StoredField(TypedDict):
    values: list[str]
    words: str  # Those that a reader sees, as they are searched for.
    links: list[str]  # The `name` of each one's `Link` row.


def derive(page: Any) -> None:
    """Fill in the derived columns, apart for all readers, for the author and for the RM."""
    body, secret = digest(page.body), digest(page.secret)
    every = (*body.front_matter, *secret.front_matter)
    authors = [each for each in body.front_matter if each.marks.isdisjoint(page.aside_writers)]
    page.aliases, page.author_aliases = aliases_in(every), aliases_in(authors)
    page.tags, page.author_tags = body.tags, tags_in(authors)
    page.secret_tags = list(dict.fromkeys([*tags_in(every), *secret.tags]))
    by_rms, by_author = front_matter_by_writer(page, body.front_matter)
    page.fields, page.secret_fields = (
        fields_in([*by_rms, *by_author]),
        fields_in(secret.front_matter),
    )
    page.order = in_order(page.title)[:200]
    page.leaves = sorted({leaf(name) for name in (page.title, *page.aliases)})
    page.opening, page.secret_opening = body.opening, secret.opening
    page.steps_done, page.steps = body.steps
    page.words = body.words
    page.secret_words = " ".join(filter(None, (secret.words, body.asides, secret.asides)))
    page.terms = search_terms.vector(page.title, " ".join(page.tags), page.words)
    names = " ".join([*page.author_aliases, *page.author_tags])
    page.author_terms = search_terms.vector(page.title if names else "", names, "")
    values = [each["words"] for each in (*page.fields.values(), *page.secret_fields.values())]
    names = " ".join([*page.aliases, *page.tags, *page.secret_tags, *values])
    page.secret_terms = search_terms.vector(page.title, names, f"{page.words} {page.secret_words}")
    page.reader = READER


def front_matter_by_writer(page: Any, blocks: Sequence[Aside]) -> tuple[list[Aside], list[Aside]]:
    """What RMs added to someone else's page, and its author's own. Other readers' is left out."""
    writers = page.aside_writers
    added = [each for each in blocks if not each.marks.isdisjoint(writers)]
    own = [each for each in blocks if each not in added]
    if not added:
        return [], own
    rms = Member.objects.filter(campaign=page.campaign_id, is_rm=True).values_list("key", flat=True)
    return [each for each in added if writers.get(each.mark) in rms], own


def fields_in(blocks: Iterable[Aside]) -> dict[str, StoredField]:
    """Where two blocks have one field, the first counts."""
    found: dict[str, StoredField] = {}
    for block in blocks:
        for key, values in FrontMatter(block.text).fields().items():
            words = " ".join(search_terms.words_in(" ".join(wording(values))))
            links = [link.name for each in values for link in links_in(each)]
            found.setdefault(key, StoredField(values=values, words=words, links=links))
    return found
