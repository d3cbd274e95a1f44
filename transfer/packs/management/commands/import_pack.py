from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from rules.refusal import Refusal
from transfer.command_line import rm_of
from transfer.packs import jobs
from transfer.packs.planning import CLASHES


class Command(BaseCommand):
    help = "Bring a pack into a campaign. Its pages and scenes arrive hidden."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=int, help="the number in the campaign's address")
        parser.add_argument("file", type=Path)
        parser.add_argument("--preview", action="store_true", help="only say what would happen")
        parser.add_argument(
            "--clashes", choices=["mine", "theirs", "both"], help="what to keep where they clash"
        )

    def handle(self, *, id: int, file: Path, preview: bool, **options: Any) -> None:
        choices = {CLASHES: options["clashes"]}
        try:
            report = jobs.bring(rm_of(id).pk, Path(file), choices, preview=preview)
        except OSError as error:
            raise CommandError(f"Cannot import {file}: {error.strerror}.") from error
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        if report.warning:
            self.stdout.write(report.warning)
        for section in report.sections:
            self.stdout.write(f"{section.title} ({len(section.lines)})")
            for line in section.lines:
                choice = f": {line.chosen.lower()}" if line.options else ""
                self.stdout.write(f"  {line.name} ({line.aside or line.noun}){choice}")
                for remark in line.remarks:
                    self.stdout.write(f"    {remark}.")
        verb, said = ("Would import", report.forecast) if preview else ("Imported", report.summary)
        self.stdout.write(f"{verb} {report.about.title}. {said}")
