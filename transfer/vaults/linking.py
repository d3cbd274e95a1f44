"""Where a vault's links lead. A link means a file of its own vault before anything else."""

import posixpath
import re
from collections.abc import Iterable
from functools import cached_property

from campaigns.viewer import Viewer
from journal.links.finding import Finder, heading_in, held_id
from journal.links.kinds import KINDS, Target
from journal.links.targets import Pages, Pictures
from journal.markdown import linking
from journal.markdown.headings import Outline
from journal.markdown.parsing import parsed
from journal.markdown.references import Reference
from journal.models import Page
from transfer.vaults import notes
from transfer.vaults.exporting import Exporter
from transfer.vaults.layout import FileIndex
from transfer.vaults.models import Version
from transfer.vaults.notes import Note
from transfer.vaults.pictures import Picture

# The address of a link that only its writer's own computer could follow.
LOCAL = re.compile(r"(?i)[(<\s]((?:file|obsidian):/[^\s)>]*+)")


def out_of_reach(text: str) -> list[str]:
    """The addresses of pictures on other sites, which are never loaded, and of local files."""
    links, _ = linking.find(text)
    every = (each for link in links for each in (link, *link.pictures))
    pictures = (each.target for each in every if not each.is_ours and each.embeds)
    return list(dict.fromkeys([*pictures, *LOCAL.findall(text)]))


class LinkResolver:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.shelf, self.finder = viewer, FileIndex(), Finder(viewer)
        self._notes: dict[str, Note] = {}  # By their pages' keys.
        self._outlines: dict[str, list[Outline]] = {}

    def add_page(self, key: str, note: Note, new: Page | None) -> None:
        folder, name = notes.place_of(note.path)
        self.shelf.add(Target(KINDS[Pages.slug], key, name, folder, new.aliases if new else ()))
        self._notes[key] = note

    def add_pictures(self, pictures: Iterable[Picture]) -> None:
        for picture in pictures:
            folder, name = posixpath.split(picture.path)
            self.shelf.add(Target(KINDS[Pictures.slug], picture.key, name, folder))

    def in_vault(self, path: str, reference: Reference) -> Target | None:
        """The link's target among the imported files, or else among the exported ones."""
        folder = posixpath.dirname(path)
        if found := self.shelf.find(reference.target, folder):
            return found
        if self.finder.find(reference.target, folder):
            return None
        return self._exported.find(reference.target, folder)

    def target(self, path: str, reference: Reference) -> Target | None:
        folder, _ = notes.titled(path)
        return self.in_vault(path, reference) or self.finder.find(reference.target, folder)

    def meanings(self, path: str, references: Iterable[Reference]) -> dict[str, str]:
        """The id of each name's target, where the vault's own files decide it."""
        folder = posixpath.dirname(path)
        ids = {e.name: held_id(e.name, folder, self.in_vault(path, e)) for e in references}
        return {name: target for name, target in ids.items() if target}

    def fault(self, path: str, key: str, reference: Reference) -> str:
        """The report's words for a broken link in the page with this `key`, or "" if it works."""
        name = reference.target
        if name.startswith("#"):
            heading = name[1:]
        elif target := self.target(path, reference):
            key, heading = target.key, heading_in(name, target)
        else:
            return name
        if heading and key in self._notes and not self._has(key, heading):
            return f"{name} (its page has no such heading or block)"
        return ""

    def _has(self, key: str, heading: str) -> bool:
        if key not in self._outlines:
            parts = filter(None, self._notes[key].text())
            self._outlines[key] = [parsed(part, unveiled=True).outline for part in parts]
        return any(outline.find(heading) for outline in self._outlines[key])

    @cached_property
    def _exported(self) -> FileIndex:
        ever = Version.objects.filter(campaign=self.viewer.campaign, exported=True).exists()
        return Exporter(self.viewer).shelf if ever else FileIndex()
