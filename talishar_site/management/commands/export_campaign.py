from pathlib import Path

from django.template.defaultfilters import filesizeformat

from campaigns.models import Member
from transfer.archive.exporting import export_campaign
from transfer.command_line import ExportCommand


class Command(ExportCommand):
    help = "Write one campaign, with its secrets and images, to a zip file that any server imports."

    def export(self, rm: Member, draft: Path, file: Path) -> str:
        with draft.open("wb") as target:
            export_campaign(rm, target)
        return f"Exported {rm.campaign.name} to {file} ({filesizeformat(draft.stat().st_size)})."
