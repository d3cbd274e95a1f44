"""What the management commands that export and import have in common."""

from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.models import Member
from common.heavy import scratch


def rm_of(campaign_id: int) -> Member:
    rms = Member.objects.present().filter(is_rm=True, campaign__pk=campaign_id)
    if (rm := rms.order_by("user", "pk").first()) is None:
        raise CommandError(f"There is no campaign {campaign_id}. Its number follows /campaigns/.")
    return rm


class ExportCommand(BaseCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("id", type=int, help="the number in the campaign's address")
        parser.add_argument("file", type=Path)
        parser.add_argument("--replace", action="store_true", help="overwrite the file")

    def export(self, rm: Member, draft: Path, file: Path) -> str:
        """Write `draft`, which then becomes `file`, and return the message to print."""
        raise NotImplementedError

    def handle(self, *, id: int, file: Path, replace: bool, **options: Any) -> None:
        rm = rm_of(id)
        if file.exists() and not replace:
            raise CommandError(f"{file} exists. Choose another name, or add --replace.")
        try:
            with scratch.replacing(file, ".export-") as draft:
                message = self.export(rm, draft, file)
        except OSError as error:
            raise CommandError(f"Cannot write {file}: {error.strerror}.") from error
        self.stdout.write(message)
