from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from rules.refusal import Refusal
from talishar_site import backups, database, locks


class Command(BaseCommand):
    help = "Bring back the database and images from a backup."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument(
            "--replace", action="store_true", help="replace the accounts and campaigns here"
        )

    def handle(self, *, file: Path, replace: bool, **options: Any) -> None:
        with locks.held(settings.DATA_DIR / "serving.lock", shared=True) as serving:
            if not locks.take_alone(serving):
                raise CommandError("Talishar is running. Stop it, then restore.")
            if backups.has_data() and not replace:
                raise CommandError(
                    "This site already has accounts, so nothing was changed. To replace "
                    "everything here with the backup, add --replace."
                )
            try:
                replaced = backups.restore(file)
            except Refusal as refusal:
                raise CommandError(refusal) from refusal
            except OSError as error:
                raise CommandError(f"Cannot restore {file}: {error.strerror}.") from error
            if replaced:
                self.stdout.write(f"What was here before is in {replaced}.")
            database.bring_up_to_date()
        self.stdout.write(f"Restored {file}. Everyone will need to sign in again.")
