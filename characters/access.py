from campaigns.refusals import find
from campaigns.viewer import Viewer
from characters.models import Character


def held(viewer: Viewer, key: str, **filters: str) -> Character:
    """A character whose sheet the viewer holds. Any other is refused like an unknown key."""
    return find(viewer.campaign.characters.held_by(viewer), key=key, **filters)


def owned(viewer: Viewer, key: str, **filters: str) -> Character:
    """As `held`, but a borrower is refused."""
    character = held(viewer, key, **filters)
    if character.player_id != viewer.member.pk:
        viewer.insist_rm()
    return character
