"""Who may read a page's asides (comments, secrets, front matter): their writer and the RM."""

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
    """A predicate for the asides that the viewer may read. Outside a page, only the RM may."""
    if viewer.is_rm or page is None:
        return lambda aside: viewer.is_rm
    me, writers = viewer.member.key, page.aside_writers
    author = page.author.key if page.pk else me

    def is_theirs(aside: Aside) -> bool:
        if writers.get(aside.mark, author) != me:
            return False
        # An older parser may have recorded only a nested aside, written by someone else.
        return aside.mark in writers or not writers or aside.marks.isdisjoint(writers)

    return is_theirs


def stripped(viewer: Viewer, page: Page, text: str) -> str:
    return source.without(text, _withheld(viewer, page, text)).text


def restored(viewer: Viewer, page: Page, edited: str) -> str:
    """The edited text, with the asides that were hidden from the viewer put back."""
    withheld = _withheld(viewer, page, page.body)
    return restoring_asides.put_back(page.body, withheld, edited) if withheld else edited


def note_writer(viewer: Viewer, page: Page, text: str) -> None:
    """Record the viewer as the writer of each new aside. Call it before saving `text`.

    An aside is not new if only its links are spelled differently, as after a rename.
    """
    old = {aside.mark: aside for aside in hiding.asides(page.body)}
    new = {aside.mark: aside for aside in hiding.asides(text)}
    if not (added := [new[mark] for mark in new if mark not in old]):
        return
    author, me = page.author.key if page.pk else viewer.member.key, viewer.member.key
    gone = (old[mark] for mark in old if mark not in new and viewer.is_rm)
    # The author's asides are unlisted, so one that contains someone else's passes to the RM.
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
