"""What must be true of a database, whatever has befallen it."""

from functools import reduce

from django.db.models import Sum
from msgspec import UNSET

from campaigns.log.changes import changes_by
from campaigns.models import Campaign


def audited_logs():
    """Check every campaign, and give each one's log."""
    return [audit(campaign) for campaign in Campaign.objects.order_by("pk")]


def audit(campaign):
    entries = list(campaign.entries.order_by("number"))
    assert [entry.number for entry in entries] == list(range(1, campaign.length + 1))
    for character in campaign.characters.all():
        _sheet_follows_from_the_log(character, entries)
        _xp_adds_up(character)
    return [{"key": e.key, "kind": e.kind, "audience": e.audience} for e in entries]


def _sheet_follows_from_the_log(character, entries):
    """Walking back from today, each entry's "after" is what the sheet then held."""
    for entry in reversed(entries):
        for change in changes_by(entry):
            if (change.model, change.key) == ("characters.character", character.key):
                held = reduce(
                    lambda tree, key: tree.get(key, UNSET), change.path, character.state()
                )
                assert held == change.after, (character, entry, change, held)
                change.revert(character)
    assert character.void, f"The log does not say where {character} came from"
    character.refresh_from_db()


def _xp_adds_up(character):
    if character.void or character.status == "draft" or character.kind == "creature":
        return
    logged = dict(character.xp_log.values_list("track").annotate(Sum("amount")))
    tracks = character.campaign.system.tracks(character.sheet)
    held = {key: track.xp for key, track in tracks.items() if track.xp}
    assert {key: xp for key, xp in logged.items() if xp} == held, character
