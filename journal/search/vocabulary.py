"""The words among which one with two slips is sought. None of them is hidden from the viewer."""

from itertools import chain

from campaigns.viewer import Viewer
from characters.models import Item
from journal import vocabulary
from journal.terms import words_in
from scenes.models import Scene


def of(viewer: Viewer) -> str:
    """All that is in the journal, and the names of other things."""
    campaign = viewer.campaign
    named = [
        (campaign.characters.known_to(viewer), "name"),
        (Scene.objects.visible_to(viewer), "name"),
        (Item.objects.visible_to(viewer), "name"),
        (campaign.nights.begun(), "title"),
        *[(campaign.encounters.unfinished(), "name")] * viewer.is_rm,
    ]
    first, *rest = (rows.order_by().values_list(name, flat=True) for rows, name in named)
    return " ".join(chain([vocabulary.of(viewer)], words_in(" ".join(first.union(*rest)))))
