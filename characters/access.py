from campaigns.refusals import find
from campaigns.viewer import Viewer
from characters.models import Character


def held(viewer: Viewer, key: str, **filters: str) -> Character:
    """A character whose sheet the viewer holds. Anyone else's is as missing as no character."""
    return find(viewer.campaign.characters.held_by(viewer), key=key, **filters)
