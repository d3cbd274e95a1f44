"""The heavy work that pages and the command line ask for. Its arguments are ids and paths."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from campaigns.models import Member
from campaigns.viewer import Viewer
from transfer.packs import files, importing, kinds, report
from transfer.packs.gathering import gather
from transfer.packs.pieces import About, Pack
from transfer.packs.report import PackReport
from transfer.shared.faults import TooLarge, explaining_errors
from transfer.shared.unpacking import MB


class Selection(NamedTuple):
    """What an RM has chosen from their campaign."""

    rm_id: int
    about: About
    chosen: list[str]
    linked: bool = False

    @property
    def rm(self) -> Viewer:
        return Viewer(Member.objects.select_related("campaign").get(pk=self.rm_id))

    def gathered(self) -> Pack:
        return gather(self.rm, self.about, self.chosen, linked=self.linked)


def export(selection: Selection, path: Path) -> str:
    """Returns what it holds, in words."""
    files.write(pack := selection.gathered(), path)
    every = kinds.of(selection.rm)
    return report.tally(every[slug] for slug, pieces in pack.pieces.items() for _ in pieces)


def bring(
    rm_id: int, source: Path | Selection, choices: Mapping[str, str], *, preview: bool = False
) -> PackReport:
    with explaining_errors(), _opened(source) as pack:
        return (importing.preview if preview else importing.import_pack)(rm_id, pack, choices)


@contextmanager
def _opened(source: Path | Selection) -> Iterator[Pack]:
    if isinstance(source, Selection):
        yield source.gathered()
        return
    if source.stat().st_size > files.LARGEST:
        raise TooLarge("a pack", f"{files.LARGEST // MB:,} MB")
    with source.open("rb") as file:
        yield files.read(file)
