from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from rules.refusal import Refusal
from transfer.command_line import rm_of
from transfer.vaults.importing import import_journal
from transfer.vaults.planning import Choices
from transfer.vaults.report import Finding

SIGNS = {"added": "+", "removed": "-"}


class Command(BaseCommand):
    help = "Bring a vault of Markdown notes into a campaign's journal, as hidden pages."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=int, help="the number in the campaign's address")
        parser.add_argument("path", type=Path, help="a zip, a folder or a .md file")
        for flag, purpose in (
            ("--preview", "only say what would happen"),
            ("--replace", "update hidden pages of the same name written here"),
        ):
            parser.add_argument(flag, action="store_true", help=purpose)
        for flag, purpose in (
            ("--leave-out", "do nothing with this file"),
            ("--bring-back", "import this file, though its page was deleted here"),
        ):
            parser.add_argument(flag, action="append", default=[], metavar="FILE", help=purpose)

    def handle(self, *, id: int, path: Path, preview: bool, **options: Any) -> None:
        choices = Choices(options["replace"], options["leave_out"], options["bring_back"])
        try:
            report = import_journal(rm_of(id).pk, Path(path), choices=choices, preview=preview)
        except OSError as error:
            raise CommandError(f"Cannot import {path}: {error.strerror}.") from error
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        for section in report.sections():
            lines = [line for item in section.listed for line in _lines(item)]
            if section.more:
                lines.append(f"and {section.more} more")
            self.stdout.write("\n  ".join([f"{section.title} ({section.total})", *lines]))
        self.stdout.write(f"{'Would import' if preview else 'Imported'} {report.summary}")


def _lines(item: Finding) -> Iterator[str]:
    yield item.words
    yield from (f"  {remark}" for remark in item.remarks)
    if not item.difference:
        return
    for part, lines in (("", item.difference.body), ("(hidden) ", item.difference.secret)):
        for change, *words in lines:
            if change in SIGNS:
                yield f"  {SIGNS[change]} {part}{''.join(words)}"
    yield from (f"  Players newly read: {line}" for line in item.difference.newly_read)
