from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import filesizeformat

from common.heavy import scratch
from transfer.archive.exporting import export_campaign
from transfer.vaults.management.seats import rm_of


class Command(BaseCommand):
    help = "Write one campaign, with its secrets and images, to a zip file that any server imports."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=int, help="the number in the campaign's address")
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite the file")

    def handle(self, *, id: int, file: Path, replace: bool, **options: Any) -> None:
        seat = rm_of(id)
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Choose another name, or add --replace.")
        try:
            with scratch.replacing(file, ".export-") as draft, draft.open("wb") as target:
                export_campaign(seat, target)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        size = filesizeformat(file.stat().st_size)
        self.stdout.write(f"Exported {seat.campaign.name} to {file} ({size}).")
