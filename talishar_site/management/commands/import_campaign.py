from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from accounts.models import User
from rules.refusal import Refusal
from transfer.archive.importing import import_campaign


class Command(BaseCommand):
    help = "Make a new campaign from an exported one, and print its path."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--owner", required=True, metavar="NAME", help="who is to run it")

    def handle(self, *, file: Path, owner: str, **options: Any) -> None:
        if (user := User.objects.named(owner).first()) is None:
            raise CommandError(f"There is no account called {owner}.")
        try:
            with file.open("rb") as source:
                campaign = import_campaign(source, user)
        except OSError as error:
            raise CommandError(
                f"Cannot use {error.filename or 'the disk'}: {error.strerror}."
            ) from error
        except Refusal as refusal:
            raise CommandError(str(refusal)) from refusal
        self.stdout.write(campaign.get_absolute_url())
