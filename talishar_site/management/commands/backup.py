from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import filesizeformat

from talishar_site.hosting import backups, media


class Command(BaseCommand):
    help = "Write the database and images to one zip file. Play can go on meanwhile."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite the file")

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        if file.is_dir():
            raise CommandError(f"{file} is a folder. Name a file, such as {file / 'talishar.zip'}.")
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Choose another name, or add --replace.")
        if file.exists():
            self.insist_worth_keeping(file)
        try:
            backups.write(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Backed up to {file} ({filesizeformat(file.stat().st_size)}).")

    def insist_worth_keeping(self, file: Path) -> None:
        """Refuse to overwrite a backup when a wrong setting or a missing disk seems likely."""
        if not backups.has_data():
            raise CommandError(f"This site has no accounts, so {file} was left as it is.")
        if not media.files() and media.wanted():
            raise CommandError(
                f"None of this site's pictures is in {media.root()}, so {file} was left as it is. "
                "Check TALISHAR_DATA_DIR, or back up under a new name."
            )
