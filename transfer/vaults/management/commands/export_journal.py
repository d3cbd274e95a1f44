from pathlib import Path

from campaigns.models import Member
from rules.words import count
from transfer.command_line import ExportCommand
from transfer.vaults.exporting import export_journal


class Command(ExportCommand):
    help = "Write a campaign's journal, with its secrets, to a zip that opens as a vault."

    def export(self, rm: Member, draft: Path, file: Path) -> str:
        pages = export_journal(rm.pk, draft)
        return f"Exported {count(pages, 'page')} of {rm.campaign.name} to {file}."
