"""Looking up a character that the viewer may use."""

from campaigns.refusals import find
from campaigns.viewer import Viewer
from characters.models import Character


def held(viewer: Viewer, key: str, **filters: str) -> Character:
    """A character that the viewer plays, borrows or referees. Any other raises `NotFound`."""
    return find(viewer.campaign.characters.held_by(viewer), key=key, **filters)


def owned(viewer: Viewer, key: str, **filters: str) -> Character:
    """As `held`, but a borrower is refused."""
    character = held(viewer, key, **filters)
    if character.player_id != viewer.member.pk:
        viewer.insist_rm()
    return character
