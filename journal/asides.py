"""Comments, secrets and front matter are their writer's and the RM's. Nobody else is sent them."""

import posixpath
from collections.abc import Callable
from dataclasses import replace

from campaigns.viewer import Viewer
from journal import restoring_asides
from journal.markdown import hiding, source
from journal.markdown.hiding import Aside
from journal.markdown.references import FILE, Reference
from journal.models import Page


def readable(viewer: Viewer, page: Page | None) -> Callable[[Aside], bool]:
    """A test of whether they may read an aside. Outside a page, only the RM may."""
    if viewer.is_rm or page is None:
        return lambda aside: viewer.is_rm
    me, writers = viewer.member.key, page.aside_writers
    author = page.author.key if page.pk else me

    def is_theirs(aside: Aside) -> bool:
        if writers.get(aside.mark, author) != me:
            return False
        # An older parser may have recorded only an aside nested in it, which is someone else's.
        return aside.mark in writers or not writers or aside.marks.isdisjoint(writers)

    return is_theirs


def stripped(viewer: Viewer, page: Page, text: str) -> str:
    return source.without(text, _withheld(viewer, page, text)).text


def restored(viewer: Viewer, page: Page, edited: str) -> str:
    """What they typed, with the asides that they were not sent back in their places."""
    withheld = _withheld(viewer, page, page.body)
    return restoring_asides.put_back(page.body, withheld, edited) if withheld else edited


def note_writer(viewer: Viewer, page: Page, text: str) -> None:
    """Call it before `text` replaces the page's. An aside that is new in it is the viewer's.

    One is not new if only its links are spelled differently, as they are after a rename.
    """
    old = {aside.mark: aside for aside in hiding.asides(page.body)}
    new = {aside.mark: aside for aside in hiding.asides(text)}
    if not (added := [new[mark] for mark in new if mark not in old]):
        return
    author, me = page.author.key if page.pk else viewer.member.key, viewer.member.key
    gone = (old[mark] for mark in old if mark not in new and viewer.is_rm)
    # The author's are not listed, so one of theirs that has another's inside passes to the RM.
    had = {
        _wording(each): page.aside_writers.get(each.mark, author)
        for each in gone
        if each.mark in page.aside_writers or each.marks.isdisjoint(page.aside_writers)
    }
    writers = {aside.mark: had.get(_wording(aside), me) if had else me for aside in added}
    others = {mark: writer for mark, writer in writers.items() if writer != author}
    page.aside_writers = others | page.aside_writers


def _withheld(viewer: Viewer, page: Page, text: str) -> list[Aside]:
    is_theirs = readable(viewer, page)
    return [aside for aside in hiding.asides(text) if not is_theirs(aside)]


def _wording(aside: Aside) -> str:
    def unaimed(link: Reference) -> Reference:
        is_file = FILE.search(link.target) and not link.label
        words = posixpath.splitext(posixpath.basename(link.target))[0] if is_file else link.words
        return replace(link, target="x", label=words or link.label, bar=link.bar and "|")

    return source.relinked(aside.closed, unaimed).strip()
