"""Writing, finding and showing the journal's pages."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from django.utils import timezone
from django.utils.text import Truncator

from campaigns.cards import HANDOUT
from campaigns.models import Audience
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import images, links, markup
from journal.models import Page
from journal.models.page import TEXT_LENGTH, PageQuerySet
from rules.fields import key_for
from rules.refusal import Refusal
from rules.report import Report

MAX_PAGES = 2000
MAX_WORDS = 10
EXCERPT = 140


class Excerpt(NamedTuple):
    before: str
    found: str = ""
    after: str = ""


def save(action: Action, page: Page, changes: Mapping[str, Any]) -> Page:
    """Nothing is logged, since the log would tell of pages that are hidden."""
    viewer = action.viewer
    if page.pk is None:
        if action.campaign.pages.count() >= MAX_PAGES:
            raise Refusal(f"The journal has {MAX_PAGES:,} pages already. Delete one first.")
        page.campaign, page.author = action.campaign, action.member
    images.insist_seen(viewer, changes.get("body", ""), page.body)
    new_title = changes.get("title", page.title)
    target = links.Links(viewer).find(page.title) if page.pk else None
    moved = target if target and target.key == page.key else None
    for name, value in changes.items():
        setattr(page, name, value)
    if changes.keys() - {"secret"}:
        page.edited = timezone.now()
    page.save()
    if moved and key_for(new_title) != key_for(moved.name):
        _follow(viewer, moved.name, new_title)
    return page


def delete(viewer: Viewer, page: Page) -> None:
    """A player who deletes their page leaves the RM's part of it, unaware that it had one."""
    if page.secret and not viewer.is_rm:
        page.body, page.audience = "", Audience.SECRET
        page.save()
    else:
        page.delete()


def show(action: Action, page: Page) -> None:
    """To its readers. A page that only the RM could read is opened to everyone."""
    if page.audience == Audience.SECRET or (page.audience == Audience.PRIVATE and not page.readers):
        save(action, page, {"audience": Audience.PUBLIC})
    action.log(
        HANDOUT,
        Report(page.title, basis={"page": page.key}),
        audience=page.audience,
        readers=[*page.readers, page.author.key],
        undoable=False,
    )


def search(viewer: Viewer, pages: PageQuerySet, query: str) -> list[Page]:
    """Those with every word of the query, first the ones that have them all in the title."""
    words = _words(query)
    # The source holds link targets, which its reader may not see, so look again without them.
    found = [
        page
        for page in pages.with_words(viewer, words).iterator(100)
        if _has_all(f"{page.title} {markup.plain(page.text_for(viewer))}", words)
    ]
    return sorted(found, key=lambda page: not _has_all(page.title, words))


def excerpt(viewer: Viewer, page: Page, query: str) -> Excerpt:
    """The page's opening, or the words round the first that was searched for."""
    text = markup.plain(page.text_for(viewer)) if query else ""
    for word in _words(query):
        if (at := text.lower().find(word)) >= 0:
            start, stop = text.rfind(" ", 0, max(0, at - EXCERPT // 4)) + 1, at + len(word)
            after = Truncator(text[stop : stop + EXCERPT]).chars(EXCERPT * 2 // 3)
            return Excerpt(("…" if start else "") + text[start:at][-EXCERPT:], text[at:stop], after)
    return Excerpt(markup.opening(page.body or page.text_for(viewer), EXCERPT))


def _words(query: str) -> list[str]:
    return query.lower().split()[:MAX_WORDS]


def _has_all(text: str, words: list[str]) -> bool:
    text = text.lower()
    return all(word in text for word in words)


def _follow(viewer: Viewer, old: str, new: str) -> None:
    """Keep links working after a page is renamed, wherever its renamer could have mended them."""
    fields = ("body", "secret") if viewer.is_rm else ("body",)
    texts: list[tuple[Any, str]] = [
        (page, field)
        for page in links.Links(viewer).pages_naming(old)
        if page.is_editable_by(viewer)
        for field in fields
    ]
    if viewer.is_rm:
        texts += [(night, "recap") for night in viewer.campaign.nights.filter(recap__contains="[[")]
    for row, field in texts:
        text = links.renamed(getattr(row, field), old, new)
        if text != getattr(row, field) and len(text) <= TEXT_LENGTH:
            setattr(row, field, text)
            row.save(update_fields=[field])
