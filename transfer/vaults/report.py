"""What an import would do, or has done."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from journal import revisions
from journal.markdown import source
from rules.words import count
from transfer.vaults.text import Text

MOST_LISTED = 500  # Items that have no checkbox.
MOST_SHOWN = 4_000_000  # Characters of differences, in the whole report.


class Difference(NamedTuple):
    body: list[revisions.Line]
    secret: list[revisions.Line]
    newly_read: list[str]  # The lines that players could not read before.

    @classmethod
    def between(cls, old: Text, new: Text, *, has_readers: bool = False) -> "Difference":
        body = list(revisions.compared(old.body, new.body))
        secret = list(revisions.compared(old.secret or "", new.secret or ""))
        if not has_readers:
            return cls(body, secret, [])
        before, after = (source.public(each.body).split("\n") for each in (old, new))
        read = {"", *map(str.strip, before)}
        return cls(body, secret, [line for line in after if line.strip() not in read])

    @property
    def size(self) -> int:
        return sum(len(part) for line in (*self.body, *self.secret) for part in line)


class Item(NamedTuple):
    words: str
    path: str = ""  # Its file's path, which is its checkbox's value.
    remarks: tuple[str, ...] = ()
    difference: Difference | None = None
    url: str = ""


@dataclass
class Listing:
    listed: list[Item] = field(default_factory=list)
    total: int = 0

    def add(self, item: Item) -> None:
        self.total += 1
        if item.path or len(self.listed) < MOST_LISTED:
            self.listed.append(item)

    @property
    def more(self) -> int:
        return self.total - len(self.listed)


class Section(NamedTuple):
    title: str
    listing: Listing
    is_open: bool
    choice: str = ""  # The field that each item's box belongs to.


@dataclass
class Report:
    is_done: bool = False
    has_work: bool = False
    new: Listing = field(default_factory=Listing)
    changed: Listing = field(default_factory=Listing)
    clashes: Listing = field(default_factory=Listing)
    twins: Listing = field(default_factory=Listing)
    redrawn: Listing = field(default_factory=Listing)
    deleted: Listing = field(default_factory=Listing)
    stale: Listing = field(default_factory=Listing)
    gone: Listing = field(default_factory=Listing)
    skipped: Listing = field(default_factory=Listing)
    dead_ends: Listing = field(default_factory=Listing)
    can_replace: bool = False
    unchanged: int = 0
    pictures: int = 0
    pdfs: int = 0
    shown: int = 0

    def skip(self, path: str, why: object) -> None:
        self.skipped.add(Item(f"{path}: {why}."))

    def add_difference(self, listing: Listing, item: Item, difference: Difference) -> None:
        """What players would newly read is never cut."""
        self.shown += difference.size
        if self.shown > MOST_SHOWN:
            difference = difference._replace(body=[], secret=[])
            item = item._replace(remarks=(*item.remarks, "There are too many changes to show."))
        listing.add(item._replace(difference=difference))

    @property
    def offers_anything(self) -> bool:
        return self.has_work or bool(self.deleted.total)

    @property
    def summary(self) -> str:
        new, pictures = count(self.new.total, "new page"), count(self.pictures, "new picture")
        others = f"{self.changed.total} changed, {self.unchanged} unchanged"
        sentences = [f"{new}, {others}, and {pictures}."]
        if self.pdfs:
            sentences.append(f"Also {count(self.pdfs, 'new PDF')}.")
        if self.clashes.total:
            sentences.append(f"{count(self.clashes.total, 'page')} with a clash to settle.")
        return " ".join(sentences)

    def sections(self) -> Iterator[Section]:
        changed = "were changed" if self.is_done else "would change"
        for section in (
            Section(f"Pages that {changed}", self.changed, True, "leave_out"),
            Section("Clashes, whose pages stay as they are", self.clashes, True, "leave_out"),
            Section("Pictures that replace older ones", self.redrawn, True, "leave_out"),
            Section("A page written here has the same name, and both are kept", self.twins, True),
            Section("Pages deleted here, which stay deleted", self.deleted, True, "bring_back"),
            Section("Older texts, which only Revisions can bring back", self.stale, True),
            Section("Pages whose files have gone, which stay", self.gone, True),
            Section("Skipped", self.skipped, False),
            Section("Links that lead nowhere", self.dead_ends, False),
            Section("New pages, hidden until you reveal them", self.new, False, "leave_out"),
        ):
            if section.listing.total:
                yield section._replace(title=f"{section.title} ({section.listing.total})")
