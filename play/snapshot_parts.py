"""The querysets for the table's part of a campaign's cached snapshot."""

from collections.abc import Collection

from django.contrib.postgres.expressions import ArraySubquery
from django.db.models import BooleanField, F, Func, Q, TextField

from campaigns.models import Campaign
from campaigns.notify import ANYTHING, LINEUP
from campaigns.snapshots import CAMPAIGN, part
from characters.models import Character
from characters.models.character import PARTY_KINDS
from play.models import Call, Challenge, Encounter, Store
from rules.names import in_order

PLAYERS = Q(kind__in=PARTY_KINDS, void=False)
DATA = frozenset({"data"})


def _aspects(encounter: Encounter) -> dict[str, object]:
    """Who is in a fight, or hidden, decides which sheets are loaded and which tokens are seen."""
    fight = encounter.fight
    listed = {key: (c.side, c.conditions, c.initiative) for key, c in fight.combatants.items()}
    return {
        ANYTHING: {key: each.hidden for key, each in fight.combatants.items()},
        LINEUP: (fight.round, fight.order, listed),
    }


_unfinished = Encounter.objects.filter(campaign=CAMPAIGN).unfinished()
_fighting = _unfinished.filter(status=Encounter.Status.RUNNING).values(
    each=Func(F("data__order"), function="jsonb_array_elements_text", output_field=TextField())
)
# `= ANY(array)` uses the index on `key`, where IN would scan the creatures of every past fight.
_is_fighting = Func(
    F("key"),
    ArraySubquery(_fighting.order_by()),
    arg_joiner=" = ANY(",
    template="%(expressions)s)",
    output_field=BooleanField(),
)

ENCOUNTERS = part(_unfinished, decoded="fight", in_play=DATA, aspects=_aspects)
# A call that is answered stays until the next load.
CALLS = part(Call.objects.filter(campaign=CAMPAIGN).waiting(), in_play=frozenset({"settled"}))
CHALLENGES = part(Challenge.objects.filter(campaign=CAMPAIGN, void=False))
STORES = part(
    Store.objects.filter(
        campaign=CAMPAIGN, void=False, status__in=[Store.Status.OPEN, Store.Status.LOOT]
    ),
    order=lambda store: -store.pk,  # Newest first, since a phone folds away all but the first.
    in_play=DATA,
)
CHARACTERS = part(
    Character.objects.filter(PLAYERS | Q(_is_fighting), campaign=CAMPAIGN).order_by("pk"),
    order=lambda character: in_order(character.name),
    left_out=("choices",),
    decoded="sheet",
    in_play=DATA,
)


def characters(campaign: Campaign, fighting: Collection[str]) -> dict[str, Character]:
    """Every player's character and companion, and those who are `fighting`."""
    wanted = set(fighting)
    found = {
        row.key: row
        for row in CHARACTERS.of(campaign)
        if row.key in wanted or (row.is_with_party and not row.void)
    }
    if wanted <= found.keys():
        return found
    # The current command has started a fight that is not in the snapshot yet.
    rows = campaign.characters.filter(PLAYERS | Q(key__in=wanted)).defer("choices")
    return {row.key: row for row in rows}
