"""A page's revisions: recording them, deciding who sees them, and comparing them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db.models import Max, Q, QuerySet

from campaigns.models import Audience, Member
from campaigns.viewer import Viewer
from common import merging
from journal import asides
from journal.links import Links
from journal.markdown import source
from journal.models import Link, Page, Revision

MOST_KEPT = 500  # Of one page.
CONTEXT = 2  # Lines, on each side of a change.


class DiffLine(NamedTuple):
    change: str  # "added", "removed", "same", or "gap" where lines are left out.
    before: str = ""
    changed: str = ""
    after: str = ""


def record(page: Page, editor: Member, *, quiet: bool) -> None:
    snapshot(page, editor, editor.campaign.links.filter(source=page.key), quiet=quiet).save()
    Revision.objects.filter(pk__in=page.revisions.values("pk")[MOST_KEPT:]).only("pk").delete()


def snapshot(page: Page, editor: Member, links: Iterable[Link], *, quiet: bool = False) -> Revision:
    held: dict[str, dict[str, str]] = {}
    for link in links:
        if link.target and link.part != Link.VEILED:
            held.setdefault(link.part, {})[link.name] = link.target
    return Revision(
        page=page,
        editor=editor,
        title=page.title,
        body=page.body,
        secret=page.secret,
        links=held,
        public=page.audience == Audience.PUBLIC,
        readers=_readers(page),
        quiet=quiet,
    )


def open_latest(page: Page) -> None:
    """Let the page's current readers see its latest revision."""
    if latest := page.revisions.filter(quiet=False).only("page", "public", "readers").first():
        latest.public |= page.audience == Audience.PUBLIC
        latest.readers = sorted({*latest.readers, *_readers(page)})
        latest.save(update_fields=["public", "readers"])


def open_to_all(page_ids: Iterable[int]) -> None:
    loud = Revision.objects.filter(page__in=page_ids, quiet=False).order_by()
    latest = loud.values("page").annotate(latest=Max("pk")).values("latest")
    Revision.objects.filter(pk__in=latest).update(public=True)


def visible(viewer: Viewer, page: Page) -> QuerySet[Revision]:
    """Newest first. A player is not told that the RM's part or another's aside was edited."""
    revisions = page.revisions.select_related("editor")
    if viewer.is_rm:
        return revisions
    readable = Q(public=True) | Q(readers__contains=[viewer.member.key])
    return revisions.filter((readable & Q(quiet=False)) | Q(editor=viewer.member))


def as_read(page: Page) -> tuple[str, list[str]]:
    """The title and lines that every reader sees, to tell whether an edit is visible to all."""
    lines = source.public(page.body).splitlines()
    return page.title, [line.rstrip() for line in lines if line.strip()]


def parts_for(viewer: Viewer) -> list[str]:
    return Link.Part.values if viewer.is_rm else [Link.Part.BODY.value]


def links_of(viewer: Viewer, revision: Revision, part: str) -> Links:
    page = revision.page
    return Links(viewer, page.key, part, page.folder, held=revision.links.get(part, {}))


def text_of(viewer: Viewer, revision: Revision | None, part: str) -> str:
    """One part of a revision, without what is hidden from the viewer."""
    if revision is None:
        return ""
    text = asides.stripped(viewer, revision.page, getattr(revision, part))
    return links_of(viewer, revision, part).readable(text).strip()


def compared(old: str, new: str) -> Iterator[DiffLine]:
    before, after = old.splitlines(), new.splitlines()
    for tag, a, b, c, d in merging.opcodes(before, after) if old != new else ():
        was, now = before[a:b], after[c:d]
        if tag == "equal":
            head = was[:CONTEXT] if a or c else []
            tail = was[len(head) :][-CONTEXT:] if b < len(before) or d < len(after) else []
            yield from (DiffLine("same", text) for text in head)
            if len(was) > len(head) + len(tail):
                yield DiffLine("gap")
            yield from (DiffLine("same", text) for text in tail)
        elif len(was) == len(now):
            for one, other in zip(was, now, strict=True):
                yield from (_marked("removed", one, other), _marked("added", other, one))
        else:
            yield from (DiffLine("removed", text) for text in was)
            yield from (DiffLine("added", text) for text in now)


def _marked(change: str, text: str, other: str) -> DiffLine:
    """A paragraph is one line, so the words that differ are picked out."""
    words, others = text.split(" "), other.split(" ")
    start = merging.alike(words, others)
    stop = len(words) - merging.alike(words[start:][::-1], others[start:][::-1])
    head, middle = (sum(len(word) + 1 for word in words[:count]) for count in (start, stop))
    middle = max(head, middle - 1)
    return DiffLine(change, text[:head], text[head:middle], text[middle:])


def _readers(page: Page) -> list[str]:
    return [*page.readers, page.author.key] if page.audience == Audience.PRIVATE else []
