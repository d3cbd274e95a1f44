"""Deciding how an imported file changes its page."""

from dataclasses import dataclass, field
from itertools import chain, starmap

from journal.models import Page
from transfer.shared import merging
from transfer.shared.likeness import kept, phrases
from transfer.shared.text import Text
from transfer.vaults import ancestry, layout, notes
from transfer.vaults.known_files import KnownPage
from transfer.vaults.models import Version

# A file is unrelated to a text of this many phrases if it keeps less than this share.
SUBSTANTIAL, UNRELATED = 30, 0.1


@dataclass
class PageUpdate:
    """If `version.clash` is set, the page does not change."""

    version: Version
    changes: dict[str, str] = field(default_factory=dict)
    settles: list[int] = field(default_factory=list)  # The ids of clashes that it supersedes.


def text_of(page: Page) -> Text:
    return Text.trimmed(page.body, page.secret)


def update(
    page: Page, known: KnownPage, path: str, file: Text, stamp: str, *, is_sure: bool
) -> PageUpdate:
    """Merge a file that equals none of the page's versions, or record why it clashes."""
    now, version = text_of(page), Version.of(page, path, file, grew_from=stamp)
    result = PageUpdate(version)
    if clashes := known.clashes:
        before = [now, *(each.text for each in known.merged[-ancestry.MOST_COMPARED :])]
        result.settles = [each.pk for each in clashes if ancestry.carries(file, each.text, before)]
    bases = _bases(page, known, file, stamp)
    merges = [merging.merge(base.text, file, now) for base in bases]
    is_known = len({(each.text, each.clashed) for each in merges}) == 1
    if is_remembered := is_known and bool(known.merged):
        version.grew_from = bases[0].checksum
    if (not is_remembered or merges[0].clashed) and _was_ever(page, file):
        return result
    is_stranger = _is_unrelated(file, known.texts())
    if known.has_readers and (is_stranger or not is_sure):
        version.clash = Version.Clash.STRANGER
    elif is_stranger or not is_known:
        version.clash = Version.Clash.BASE
    elif merges[0].clashed:
        version.clash = Version.Clash.LINES
    elif not notes.fits(merged := merges[0].text):
        version.clash = Version.Clash.LENGTH
    elif merging.exposes(bases[0].text, file, now, merged, has_readers=known.has_readers):
        version.clash = Version.Clash.HIDDEN
    else:
        result.changes = changes_to(page, merged)
    return result


def changes_to(page: Page, text: Text) -> dict[str, str]:
    parts = zip(Text._fields, text, text_of(page), strict=True)
    return {name: new for name, new, old in parts if new not in (None, old)}


def following(page: Page, former_paths: list[str], path: str) -> dict[str, str]:
    """The changes that follow a moved file. A title or folder that was changed here stays."""
    here = layout.fit_folder(page.folder), layout.fit(page.title)
    places = [notes.titled(each) for each in former_paths]
    folder, title = next((place for place in places if place == here), places[0])
    new_folder, new_title = notes.titled(path)
    changes = {"origin": path} if page.origin else {}
    if new_folder != folder and folder in (page.folder, here[0]):
        changes["folder"] = new_folder
    if new_title != title and title in (page.title, here[1]):
        changes["title"] = new_title
    return changes


def _bases(page: Page, known: KnownPage, file: Text, stamp: str) -> list[Version]:
    bases = ancestry.bases(file, known.merged, stamp)
    if not known.merged and page.revisions.count() <= 1:
        # It has only ever had one text.
        bases = [Version.of(page, "", text_of(page))]
    return sorted(bases, key=lambda base: base.exported)


def _is_unrelated(file: Text, texts: list[Text]) -> bool:
    """Whether the file shares almost nothing with any of the texts. Short texts cannot tell."""
    new, olds = phrases(str(file)), (phrases(str(each)) for each in texts)
    return all(len(old) >= SUBSTANTIAL and kept(old, new) < UNRELATED for old in olds)


def _was_ever(page: Page, file: Text) -> bool:
    """Whether the page has or once had that text."""
    earlier = starmap(Text.trimmed, page.revisions.values_list("body", "secret").iterator(20))
    texts, lines = chain([text_of(page)], earlier), file.body.count("\n")
    return any(each.body.count("\n") == lines and merging.is_same(file, each) for each in texts)
