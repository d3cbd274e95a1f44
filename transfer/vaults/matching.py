"""Matching a vault's notes to pages, even after a rename or a move."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from rules.names import fold
from transfer.shared import likeness
from transfer.shared.text import Text
from transfer.vaults.files import Vault
from transfer.vaults.known_files import KnownPage
from transfer.vaults.layout import PageInfo
from transfer.vaults.notes import Note

ALIKE = 0.5  # A note that keeps this share of a page's phrases is an edit of it.
NEARLY_EQUAL = 0.8  # More than two notes have in common by starting from one template.
MOST_GROWTH = 2  # A note that has grown more than this may be another that absorbed the page.
BLANK = Text("").checksum


class Match(NamedTuple):
    page: KnownPage
    is_sure: bool = True


class Matching:
    """The strongest evidence is tried first, and each page is given to one note at most."""

    def __init__(
        self,
        vault: Vault,
        notes: list[Note],
        pages: Mapping[str, KnownPage],
        facts: dict[str, PageInfo],
    ) -> None:
        self.vault, self.notes, self.pages = vault, notes, pages
        self.found: dict[str, Match] = {}  # By the file's path.
        self._facts = {each.key: each for each in facts.values()}
        self._taken: set[KnownPage] = set()
        self._listed = {path: pages[each.key] for path, each in facts.items() if each.key in pages}
        self._at: dict[str, list[KnownPage]] = defaultdict(list)
        self._named: dict[str, list[KnownPage]] = defaultdict(list)
        self._equal: dict[str, list[KnownPage]] = defaultdict(list)
        self._paths = {page: page.paths for page in pages.values()}
        for path, page in self._listed.items():
            self._paths[page] = [path, *self._paths[page]]
        for page in sorted(pages.values(), key=lambda page: page.is_deleted):
            for path in dict.fromkeys(self._paths[page]):
                self._at[path].append(page)
            for name in dict.fromkeys(map(_name, self._paths[page])):
                self._named[name].append(page)
            for checksum in {each.checksum for each in page.merged}:
                self._equal[checksum].append(page)
        self.prefix = self._prefix()
        for note in notes:
            note.path = self.prefix + note.file.path
        self._match()

    def gone(self) -> list[KnownPage]:
        """The pages whose files should have been among these notes, and are not."""
        scope = self._scope() if self.found else None
        homed = filter(self._home, self._free(self.pages.values()))
        return [page for page in homed if not page.is_deleted and _is_in(self._home(page), scope)]

    def former_paths(self, page: KnownPage) -> list[str]:
        """Where this vault has had its file, the likeliest first."""
        paths = self._paths[page]
        return paths if self.facts_of(page) else paths[:1]

    def facts_of(self, page: KnownPage) -> PageInfo | None:
        """What this vault says of the page, if it is an export."""
        return self._facts.get(page.key)

    def has_moved(self, note: Note, page: KnownPage) -> bool:
        """A path that the page had before means an old copy of the vault, not a move."""
        return note.path not in self._paths[page]

    def namesakes(self, note: Note) -> list[KnownPage]:
        """The pages that a loose file might be, if nothing tells them apart."""
        named = self._free(self._named[_name(note.path)]) if self.vault.is_loose else []
        return [page for page in named if page.origin and not page.is_deleted]

    def _match(self) -> None:
        def is_equal(note: Note, page: KnownPage) -> float:
            return page in self._equal[note.checksum]

        self._pair(self._at_its_path, is_equal)
        self._pair(self._at_its_path, _likeness, NEARLY_EQUAL)
        self._pair(self._of_its_name, is_equal)
        self._pair_renamed()
        self._pair(self._at_its_path, _likeness)
        self._pair(self._of_its_name, _likeness)
        self._pair_renamed_and_edited()
        self._pair_rewritten()
        for note in self.notes if self.vault.is_loose else ():
            if match := self.found.get(note.file.path):
                folder = posixpath.dirname(self._paths[match.page][0])
                note.path = posixpath.join(folder, note.file.path)

    def _pair(
        self,
        candidates: Callable[[Note], list[KnownPage]],
        score: Callable[[Note, KnownPage], float],
        least: float = ALIKE,
    ) -> None:
        """Best first. Of notes that score alike, as a template's do, the nearest by path wins."""
        scored = [
            (-points, -_common_end(note.path, self._paths[page][0]), number, note, page)
            for note in self._unmatched()
            for number, page in enumerate(self._free(candidates(note)))
            if (points := score(note, page)) >= least
        ]
        for *_, note, page in sorted(scored, key=lambda each: each[:3]):
            self._give(note, page)

    def _pair_renamed(self) -> None:
        """Pair by identical text, unless it is blank or several notes or pages have it."""
        twins = Counter(note.checksum for note in self.notes)
        for note in self._unmatched():
            pages = self._equal[note.checksum]
            if len(pages) == 1 == twins[note.checksum] and note.checksum != BLANK:
                self._give(note, pages[0])

    def _pair_renamed_and_edited(self) -> None:
        if not (notes := {note.path: note for note in self._unmatched()}):
            return
        scope, pages = self._scope(), filter(self._home, self._free(self.pages.values()))
        sizes: dict[str, int] = {}

        def measured(name: str, texts: Iterable[Text]) -> tuple[str, likeness.Phrases]:
            found = likeness.phrases(str(next(iter(texts), "")))
            sizes[name] = len(found)
            return name, found

        found = likeness.carriers(
            (measured(page.key, page.texts()) for page in pages),
            (measured(note.path, [note.text()]) for note in self.notes),
        )
        for key, path, share in sorted(found, key=lambda each: -each[2]):
            page = self.pages[key]
            if share >= ALIKE and path in notes and sizes[path] <= MOST_GROWTH * sizes[key]:
                # Unless the old file is known to have gone, this may be a copy of it.
                self._give(notes[path], page, is_sure=_is_in(self._home(page), scope))

    def _pair_rewritten(self) -> None:
        """Pair the remaining notes by path or name alone."""
        for note in self._unmatched():
            for page in self._free(self._at_its_path(note)):
                if self._home(page) == note.path:
                    self._give(note, page, is_sure=bool(page.origin))
        scope = self._scope() if self.found else None
        for note in self._unmatched():
            named = (page for page in self._free(self._of_its_name(note)) if page.origin)
            pages = self.namesakes(note) or [p for p in named if _is_in(self._home(p), scope)]
            if len(pages) == 1:
                self._give(note, pages[0], is_sure=pages[0].origin == note.path)

    def _give(self, note: Note, page: KnownPage, *, is_sure: bool = True) -> None:
        if note.file.path not in self.found and page not in self._taken:
            self.found[note.file.path] = Match(page, is_sure)
            self._taken.add(page)

    def _unmatched(self) -> Iterator[Note]:
        return (note for note in self.notes if note.file.path not in self.found)

    def _free(self, pages: Iterable[KnownPage]) -> list[KnownPage]:
        return [page for page in pages if page not in self._taken]

    def _at_its_path(self, note: Note) -> list[KnownPage]:
        if listed := self._listed.get(note.path):
            return [listed]
        return [] if self.vault.is_loose else self._at[note.path]

    def _of_its_name(self, note: Note) -> list[KnownPage]:
        return self._named[_name(note.path)]

    def _home(self, page: KnownPage) -> str:
        """Where this vault would have its file. A page that was only ever exported has none."""
        return self._paths[page][0] if self.facts_of(page) else page.origin

    def _prefix(self) -> str:
        """The folders that a zip of one subfolder leaves off its paths."""
        if self.vault.is_loose or self.vault.is_whole:
            return ""
        fitting: dict[str, set[str]] = defaultdict(set)
        for note in self.notes:
            for page in self._of_its_name(note):
                for path in self._paths[page]:
                    if f"/{path}".endswith(f"/{note.file.path}"):
                        fitting[path.removesuffix(note.file.path)].add(note.file.path)
        as_they_are = fitting[""]
        better = {prefix: len(paths) for prefix, paths in fitting.items() if paths > as_they_are}
        best = [prefix for prefix, number in better.items() if number == max(better.values())]
        return best[0] if len(best) == 1 else ""

    def _scope(self) -> str | None:
        """The folder that was imported in full, if there is one."""
        if self.vault.is_whole:
            return ""
        if self.vault.is_loose or not self.found:
            return None
        old = (self._home(match.page) for match in self.found.values())
        paths = [*filter(None, old), *(note.path for note in self.notes)]
        return posixpath.commonpath([posixpath.dirname(path) for path in paths])


def _likeness(note: Note, page: KnownPage) -> float:
    new = likeness.phrases(str(note.text()))
    return max((likeness.kept(likeness.phrases(str(old)), new) for old in page.texts()), default=0)


def _name(path: str) -> str:
    return fold(posixpath.basename(path))


def _common_end(one: str, other: str) -> int:
    return len(posixpath.commonprefix([one[::-1], other[::-1]]))


def _is_in(path: str, folder: str | None) -> bool:
    return folder is not None and (not folder or path.startswith(f"{folder}/"))
