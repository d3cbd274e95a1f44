from pathlib import Path
from typing import Any

import msgspec
from django.core.management.base import CommandError, CommandParser

from campaigns.models import Member
from rules.refusal import Refusal
from transfer.command_line import ExportCommand
from transfer.packs import jobs
from transfer.packs.gathering import EVERYTHING
from transfer.packs.pieces import About


class Command(ExportCommand):
    help = "Write all of a campaign's preparation to a pack, with no player or log in it."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--title", help="by default, the campaign's name")
        parser.add_argument("--author")
        parser.add_argument("--licence")
        # Every command has a --version already.
        parser.add_argument("--pack-version", help="by default, 1")

    def handle(self, **options: Any) -> None:
        given = options | {"version": options["pack_version"]}
        self.about = {name: given[name] for name in About.__struct_fields__ if given[name]}
        super().handle(**options)

    def export(self, rm: Member, draft: Path, file: Path) -> str:
        try:
            about = msgspec.convert({"title": rm.campaign.name} | self.about, About)
            held = jobs.export(jobs.Selection(rm.pk, about, [EVERYTHING]), draft)
        except (Refusal, msgspec.ValidationError) as error:
            raise CommandError(str(error)) from error
        return f"Packed {held} to {file}."
