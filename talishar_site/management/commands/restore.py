from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from rules.refusal import Refusal
from talishar_site.hosting import autobackups, backups, database, presence


class Command(BaseCommand):
    help = "Bring back the database and images from a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="replace the accounts and campaigns here"
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        with presence.no_server(settings.DATA_DIR) as stopped:
            if not stopped:
                raise CommandError(presence.STOP_FIRST)
            if backups.has_data() and not replace:
                raise CommandError(
                    "This site already has accounts, so nothing was changed. To replace "
                    "everything here with the backup, add --replace."
                )
            try:
                backups.restore(file, before=self.keep_what_is_here)
            except Refusal as refusal:
                raise CommandError(refusal) from refusal
            except OSError as error:
                raise CommandError(f"Cannot restore {file}: {error.strerror}.") from error
            database.bring_up_to_date()
        self.stdout.write(f"Restored {file}. Everyone will need to sign in again.")

    def keep_what_is_here(self) -> None:
        if backups.has_data():
            kept = autobackups.make(autobackups.BEFORE_RESTORE)
            self.stdout.write(f"What was here before is in {kept}.")
