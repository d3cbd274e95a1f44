"""The columns and the link rows that version 2 added to version 1's pages."""

import re
from typing import Any

from django.contrib.postgres.search import SearchVectorField
from django.db.models import F, QuerySet, Value
from django.db.models.functions import Cast

from transfer.upgrades.pages_v2.digest import digest
from transfer.upgrades.pages_v2.names import fold, in_order
from transfer.upgrades.pages_v2.references import leaf
from transfer.upgrades.pages_v2.source import references

# Chinese, Japanese and Thai put no space between words, so each of their letters counts as one.
UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
WORD = re.compile(rf"[{UNSPACED}]|[^\s!-/:-@\[-`{{-¿\u2000-\u2bff\u3000-\u303f{UNSPACED}]+")
LONGEST_WORD = 40
# Postgres keeps no later position in a text, and no more positions of one word.
LAST_POSITION, MOST_POSITIONS = 16_383, 8
MOST_WORDS = 20_000


def derive(page: Any) -> None:
    """What players may see is kept apart from what only the RM may, column by column."""
    body, secret = digest(page.body), digest(page.secret)
    page.aliases, page.order = body.aliases, in_order(page.title)[:200]
    page.leaves = sorted({leaf(name) for name in (page.title, *body.aliases)})
    page.tags, page.secret_tags = body.tags, secret.tags
    page.opening, page.secret_opening = body.opening, secret.opening
    page.steps_done, page.steps = body.steps
    page.words = body.words
    page.secret_words = " ".join(filter(None, (secret.words, body.asides, secret.asides)))
    names = " ".join([*body.aliases, *body.tags])
    page.terms = vector(page.title, names, page.words)
    page.secret_terms = vector(page.title, names, f"{page.words} {page.secret_words}")


def add_links(link: Any, pages: QuerySet[Any], nights: QuerySet[Any]) -> None:
    """Version 1's links went by name alone, so their rows start with no target."""
    for rows, column, part, writer in (
        (pages, "body", "body", F("author__key")),
        (pages, "secret", "secret", Value("")),
        (nights, "recap", "body", Value("")),
    ):
        for campaign, key, text, by in rows.values_list("campaign", "key", column, writer).iterator(
            100
        ):
            source = {"campaign_id": campaign, "source": key, "part": part, "writer": by}
            names = dict.fromkeys(reference.name for reference in references(text))
            link.objects.bulk_create(link(**source, name=name, leaf=leaf(name)) for name in names)


def words_in(text: str) -> list[str]:
    return [word[:LONGEST_WORD] for word in WORD.findall(fold(text))]


def vector(title: str, names: str, text: str) -> Cast:
    """Split here and not by Postgres, so that it is folded as every other name is."""
    places: dict[str, list[str]] = {}
    weighed = zip("ABD", (title, names, text), strict=True)
    words = ((word, weight) for weight, part in weighed for word in words_in(part))
    for position, (word, weight) in enumerate(words, 1):
        if word in places or len(places) < MOST_WORDS:
            places.setdefault(word, []).append(f"{min(position, LAST_POSITION)}{weight}")
    written = (f"'{word}':{','.join(at[:MOST_POSITIONS])}" for word, at in places.items())
    return Cast(Value(" ".join(written)), SearchVectorField())
