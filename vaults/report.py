"""What an import would do, or has done."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from rules.words import count

MOST_LISTED = 500


class Section(NamedTuple):
    title: str
    lines: list[str]
    more: int  # That are not listed.
    matters: bool


@dataclass
class Lines:
    listed: list[str] = field(default_factory=list)
    total: int = 0

    def add(self, line: str) -> None:
        self.total += 1
        if len(self.listed) < MOST_LISTED:
            self.listed.append(line)


@dataclass
class Report:
    is_done: bool = False
    new: Lines = field(default_factory=Lines)
    changed: Lines = field(default_factory=Lines)
    twins: Lines = field(default_factory=Lines)
    skipped: Lines = field(default_factory=Lines)
    dead_ends: Lines = field(default_factory=Lines)
    unchanged: int = 0
    pictures: int = 0
    pdfs: int = 0

    @property
    def has_work(self) -> bool:
        return bool(self.new.total or self.changed.total or self.pictures or self.pdfs)

    @property
    def summary(self) -> str:
        return (
            f"{count(self.new.total, 'new page')}, {self.changed.total} changed, "
            f"{self.unchanged} unchanged, and {count(self.pictures, 'new picture')}."
        ) + (f" Also {count(self.pdfs, 'new PDF')}." if self.pdfs else "")

    def sections(self) -> Iterator[Section]:
        changed = "were changed" if self.is_done else "would change"
        for title, lines, matters in (
            (f"Pages that {changed}. The old text stays among their revisions", self.changed, True),
            ("A page written here has the same name, and both are kept", self.twins, True),
            ("Skipped", self.skipped, False),
            ("Links that lead nowhere", self.dead_ends, False),
            ("New pages, hidden until you reveal them", self.new, False),
        ):
            if lines.total:
                more = lines.total - len(lines.listed)
                yield Section(f"{title} ({lines.total})", lines.listed, more, matters)
