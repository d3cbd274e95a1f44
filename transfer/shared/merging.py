"""Merging a file with its page, and checking that the result reveals nothing hidden."""

from collections.abc import Iterator
from typing import NamedTuple

from common import merging
from journal.markdown import hiding, source
from journal.markdown.references import Reference
from transfer.shared.likeness import wordings
from transfer.shared.text import Text

# Hidden words are looked for inside other lines too, unless they are too few to tell.
TELLING_WORDS = 3


class Merge(NamedTuple):
    body: merging.Merged
    secret: merging.Merged

    @property
    def clashed(self) -> bool:
        return self.body.clashed or self.secret.clashed

    @property
    def text(self) -> Text:
        """With the file's side of any clash."""
        return Text.trimmed(self.body.mine, self.secret.mine)


def merge(base: Text | None, file: Text, page: Text) -> Merge:
    """With no `base`, every difference is a clash. An RM's part that the file lacks stays."""
    body = _part(base and base.body, file.body, page.body)
    if file.secret is None:
        return Merge(body, merging.Merged([page.secret or ""]))
    return Merge(body, _part(base and (base.secret or ""), file.secret, page.secret or ""))


def is_same(file: Text, page: Text) -> bool:
    """Whether they are equal, apart from how links are spelled."""
    return not merge(None, file, page).clashed


def exposes(base: Text, file: Text, page: Text, merged: Text, *, has_readers: bool) -> bool:
    """Whether the page's readers would find in `merged` what somebody kept from them."""
    before, after, in_file, in_base = (
        set(wordings(source.public(each.body))) for each in (page, merged, file, base)
    )
    if not (new := after - before):
        return False
    # A merge can cancel a hiding mark, or bring back a moved line that was deleted here.
    if new - in_file or new & in_base:
        return True
    # While nobody reads the page, the file may bring a line out of hiding.
    hidden = set(_hidden(page if has_readers else merged)) - before
    if not has_readers:
        hidden -= set(_hidden(file))
    was, now = (f" {' | '.join(lines)} " for lines in (before, new))
    telling = (f" {line} " for line in hidden if line.count(" ") + 1 >= TELLING_WORDS)
    return bool(new & hidden) or any(line in now and line not in was for line in telling)


def _hidden(text: Text) -> Iterator[str]:
    for part in (text.secret or "", *(aside.text for aside in hiding.asides(text.body))):
        yield from wordings(part)


def _part(base: str | None, file: str, page: str) -> merging.Merged:
    """An export and the editor both respell links, which is no change to a line.

    So the page's lines take the vault's spelling for the merge, and get their own back after it.
    """
    theirs, ours = (file if base is None else base).split("\n"), page.split("\n")
    spelled = {_unlinked(line): line for line in _linking(theirs, ours)}
    own: dict[str, str] = {}
    for line in _linking(ours, theirs) if spelled else ():
        if (like := spelled.get(_unlinked(line))) is not None:
            own.setdefault(like, line)
    likes = {line: like for like, line in own.items()}
    page = "\n".join(likes.get(line, line) for line in ours)
    merged = merging.contrast(file, page) if base is None else merging.merge(base, file, page)

    def restored(part: str | merging.Clash) -> str | merging.Clash:
        if isinstance(part, str):
            return "\n".join(own.get(line, line) for line in part.split("\n"))
        return merging.Clash(*([own.get(line, line) for line in side] for side in part))

    return merging.Merged(list(map(restored, merged.parts)))


def _linking(lines: list[str], others: list[str]) -> Iterator[str]:
    """The lines that may have a link, and are not among the others."""
    known = set(others)
    return (line for line in lines if "[" in line and line not in known)


def _unlinked(line: str) -> str:
    def words(link: Reference) -> str:
        return f"\0{link.label if link.embeds else link.words}\0"

    line = line.lstrip()
    return source.spliced(line, ((e, words(e)) for e in source.references(line, unveiled=True)))
