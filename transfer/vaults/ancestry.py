"""Choosing the merge base: the version of a page that a file was edited from.

A vault may have been copied, so the newest version is not always the answer. Merging from a
version that the file never held would read all that it lacks as deletions.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from common.merging import opcodes
from journal.markdown import source
from transfer.shared.likeness import kept, phrases
from transfer.shared.text import Text
from transfer.vaults.models import Version

# The stamp of a file from an export that did not record its versions.
UNSTAMPED = "unstamped"
MOST_COMPARED = 10  # Imported versions, and as many exported ones.
# A line is an edit of another if it keeps this share of that one's phrases.
EDITED = 0.7
MOST_EDITED = 200  # Lines of each text that are compared in that way.


def bases(text: Text, versions: Sequence[Version], stamp: str = "") -> list[Version]:
    """The versions that the text may have been edited from, or [] if one is superseded.

    `versions` are the page's, oldest first. `stamp` is the checksum that the file had when its
    vault was exported, if it was.
    """
    ancestors = _ancestors(versions)
    if stamp:
        versions = [v for v in versions if stamp in {v.checksum, *ancestors[v.checksum]}]
    recent = {each.checksum: each for each in _recent(versions)}
    if len(recent) < 2:
        return list(recent.values())
    lines = {checksum: _lines(each.text) for checksum, each in recent.items()}
    file = {*_lines(text)}

    def rules_out(one: str, other: str) -> bool:
        of_one, of_other = _traces(file, {*lines[one]}, {*lines[other]})
        if other not in ancestors[one]:
            return of_one and not of_other
        # A line may have been rewritten twice, which leaves no trace of either version.
        return of_one or not (of_other or _has_more(lines[one], lines[other]))

    left = {b for b in recent if not any(rules_out(a, b) for a in recent if a != b)}
    if not stamp:
        # Nothing shows that the file was exported, so prefer the imported versions.
        exports = {checksum for checksum, each in recent.items() if each.exported}
        left = {each for each in left if exports.isdisjoint({each, *ancestors[each]})} or left
    if not left.isdisjoint(each.grew_from for each in versions):
        return []
    return [version for checksum, version in recent.items() if checksum in left]


def carries(text: Text, version: Text, others: Iterable[Text]) -> bool:
    """Whether `text` has every line, or an edit of it, that only `version` has."""
    own = {*_lines(version)}.difference(*map(_lines, others))
    whole = phrases(str(text))
    return all(kept(phrases(line), whole) >= EDITED for line in own)


def _ancestors(versions: Sequence[Version]) -> dict[str, set[str]]:
    found: dict[str, set[str]] = {}
    for each in versions:
        older = {each.grew_from, *found.get(each.grew_from, ())}
        found[each.checksum] = found.get(each.checksum, set()) | older
    return found


def _recent(versions: Sequence[Version]) -> Iterator[Version]:
    for exported in (True, False):
        yield from islice((v for v in reversed(versions) if v.exported == exported), MOST_COMPARED)


def _lines(text: Text) -> list[str]:
    """The lines that have words. Hidden lines are marked, so they differ from public ones."""
    read = set(source.public(text.body).split("\n"))
    body = (line if line in read else f"%% {line}" for line in text.body.split("\n"))
    secret = (f"%% {line}" for line in (text.secret or "").split("\n"))
    return [line.strip() for line in (*body, *secret) if any(map(str.isalnum, line))]


def _has_more(new: list[str], old: list[str]) -> bool:
    """Whether a line was added anywhere, and not put in the place of another."""
    added, removed = {*new} - {*old}, {*old} - {*new}
    return any(
        len(added.intersection(new[c:d])) > len(removed.intersection(old[a:b]))
        for _, a, b, c, d in opcodes(old, new)
    )


def _traces(file: set[str], one: set[str], other: set[str]) -> tuple[bool, bool]:
    """For each of two versions, whether the file has a line that only it has, or an edit of one."""
    mine, theirs, both = one - other, other - one, one & other
    sides = list(enumerate([mine, theirs]))
    if not (found := {side for side, lines in sides if not file.isdisjoint(lines)}):
        own = [(side, phrases(e)) for side, lines in sides for e in sorted(lines)[:MOST_EDITED]]
        for new in map(phrases, sorted(file - both)[:MOST_EDITED]):
            alike = [(len(old & new), side) for side, old in own if kept(old, new) >= EDITED]
            nearest = {side for shared, side in alike if shared == max(alike)[0]}
            found |= nearest if len(nearest) == 1 else set()
    return 0 in found, 1 in found
