from typing import Any

from django.dispatch import receiver

from campaigns.log.events import EntryKind
from campaigns.log.undo import undone
from campaigns.models import Entry
from campaigns.writing import Action
from characters.creation import refit
from characters.models import Character


@receiver(undone)
def refit_drafts(action: Action, entries: list[Entry], **kwargs: Any) -> None:
    """The log does not track a draft's choices, which a re-roll had fitted to its dice."""
    rolls = (
        each for each in entries if each.kind == EntryKind.CHARACTER and any(each.report.rolls)
    )
    if keys := {key for entry in rolls for key in entry.cast}:
        action.save()
        drafts = action.campaign.characters.existing().filter(status=Character.Status.DRAFT)
        for draft in drafts.filter(key__in=keys):
            refit(action.viewer, draft)
