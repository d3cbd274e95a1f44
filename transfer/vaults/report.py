"""What an import would do, or has done."""

from dataclasses import dataclass, field
from typing import NamedTuple

from rules.words import count
from transfer.shared.differences import Difference

MOST_LISTED = 500  # Items that have no checkbox.
MOST_SHOWN = 4_000_000  # Characters of differences, in the whole report.


class Finding(NamedTuple):
    words: str
    path: str = ""  # Its file's path, which is its checkbox's value.
    remarks: tuple[str, ...] = ()
    difference: Difference | None = None
    url: str = ""


@dataclass
class Findings:
    """One section of the report."""

    title: str
    choice: str = ""  # The form field that each item's checkbox belongs to.
    is_open: bool = True
    listed: list[Finding] = field(default_factory=list)
    total: int = 0

    def add(self, item: Finding) -> None:
        self.total += 1
        if item.path or len(self.listed) < MOST_LISTED:
            self.listed.append(item)

    @property
    def more(self) -> int:
        return self.total - len(self.listed)


class ImportReport:
    def __init__(self, *, is_done: bool) -> None:
        self.is_done = is_done
        self.has_work = self.can_replace = False
        self.unchanged = self.pictures = self.pdfs = self.shown = 0
        changed = "were changed" if is_done else "would change"
        # The sections, in the order in which they are shown.
        self.changed = Findings(f"Pages that {changed}", "leave_out")
        self.clashes = Findings("Clashes, whose pages stay as they are", "leave_out")
        self.redrawn = Findings("Pictures that replace older ones", "leave_out")
        self.twins = Findings("A page written here has the same name, and both are kept")
        self.deleted = Findings("Pages deleted here, which stay deleted", "bring_back")
        self.stale = Findings("Older texts, which only Revisions can bring back")
        self.gone = Findings("Pages whose files have gone, which stay")
        self.skipped = Findings("Skipped", is_open=False)
        self.dead_ends = Findings("Links that lead nowhere", is_open=False)
        self.new = Findings("New pages, hidden until you reveal them", "leave_out", is_open=False)

    def skip(self, path: str, why: object) -> None:
        self.skipped.add(Finding(f"{path}: {why}."))

    def add_difference(self, listing: Findings, item: Finding, difference: Difference) -> None:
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

    def sections(self) -> list[Findings]:
        return [each for each in vars(self).values() if isinstance(each, Findings) and each.total]
