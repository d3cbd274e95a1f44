from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.template.defaultfilters import filesizeformat

from talishar_site import backups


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
        try:
            backups.write(file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(f"Backed up to {file} ({filesizeformat(file.stat().st_size)}).")
