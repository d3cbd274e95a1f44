from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from rules.words import count
from transfer.vaults.exporting import export_journal
from transfer.vaults.management.seats import rm_of


class Command(BaseCommand):
    help = "Write a campaign's journal, with its secrets, to a zip that opens as a vault."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=int, help="the number in the campaign's address")
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite the file")

    def handle(self, *, id: int, file: Path, replace: bool, **options: Any) -> None:
        rm = rm_of(id)
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Choose another name, or add --replace.")
        try:
            # Beside the target, so that it appears whole or not at all.
            with TemporaryDirectory(dir=file.parent, prefix=".export-") as scratch:
                draft = Path(scratch, "draft.zip")
                draft.touch(mode=0o600)
                pages = export_journal(rm.pk, draft)
                draft.replace(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Exported {count(pages, 'page')} of {rm.campaign.name} to {file}.")
