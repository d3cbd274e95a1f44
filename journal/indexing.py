"""The columns of a page that follow from its text."""

from typing import Any

from journal import search_terms
from journal.markdown.digest import aliases_in, digest, tags_in
from journal.markdown.references import leaf
from rules.names import in_order

# Raise it, in a release that has a migration, whenever these columns or a text's links would come
# out differently. `journal.reindexing` then brings stored pages up to date.
READER = 3

DERIVED = (
    *("leaves", "order", "aliases", "tags", "secret_tags", "opening", "secret_opening"),
    *("words", "secret_words", "terms", "secret_terms", "steps", "steps_done"),
    *("author_aliases", "author_tags", "author_terms", "reader"),
)


def derive(page: Any) -> None:
    """Fill in the derived columns, apart for all readers, for the author and for the RM."""
    body, secret = digest(page.body), digest(page.secret)
    every = (*body.front_matter, *secret.front_matter)
    authors = [each for each in body.front_matter if each.marks.isdisjoint(page.aside_writers)]
    page.aliases, page.author_aliases = aliases_in(every), aliases_in(authors)
    page.tags, page.author_tags = body.tags, tags_in(authors)
    page.secret_tags = list(dict.fromkeys([*tags_in(every), *secret.tags]))
    page.order = in_order(page.title)[:200]
    page.leaves = sorted({leaf(name) for name in (page.title, *page.aliases)})
    page.opening, page.secret_opening = body.opening, secret.opening
    page.steps_done, page.steps = body.steps
    page.words = body.words
    page.secret_words = " ".join(filter(None, (secret.words, body.asides, secret.asides)))
    page.terms = search_terms.vector(page.title, " ".join(page.tags), page.words)
    names = " ".join([*page.author_aliases, *page.author_tags])
    page.author_terms = search_terms.vector(page.title if names else "", names, "")
    names = " ".join([*page.aliases, *page.tags, *page.secret_tags])
    page.secret_terms = search_terms.vector(page.title, names, f"{page.words} {page.secret_words}")
    page.reader = READER
