"""Keeps a token's `hidden` flag in step with its combatant's. If they differ, both are hidden.

A hidden combatant's token needs nothing done to it, since `Board.is_concealed` looks at both.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q, QuerySet

from campaigns.models import Campaign
from campaigns.writing import Action
from play.combat import combatants
from play.combat.lineup import Lineup
from play.models import Encounter
from scenes.models import Token
from scenes.visibility import Board


def tokens_of(encounter: Encounter, keys: Iterable[str]) -> QuerySet[Token]:
    """These characters' tokens where this fight is fought. Those on other scenes are left out.

    A plan has only its own, and shares them with no other fight.
    """
    campaign = encounter.campaign
    rows = Token.objects.filter(
        scene__campaign=campaign, scene__deleted=False, character__key__in=list(keys)
    )
    if encounter.is_plan:
        return rows.filter(fight=encounter.key)
    here = Q(fight=encounter.key) | Q(scene__fights__contains=[encounter.key])
    if encounter.is_running:
        here |= Q(scene__key=campaign.scene)
    return rows.filter(here).exclude(fight__in=other_plans(campaign, encounter.key))


def other_plans(campaign: Campaign, fight: str) -> QuerySet[Encounter, Any]:
    """A subquery of keys. It has the deleted plans too, since those can come back."""
    prepared = campaign.encounters.filter(status=Encounter.Status.PREPARED, plan="")
    return prepared.exclude(key=fight).values("key")


def hidden_among(encounter: Encounter, keys: Iterable[str]) -> set[str]:
    """The keys of these characters whose token is hidden on the fight's scene."""
    unfinished = encounter.campaign.encounters.unfinished().values("key")
    tokens = tokens_of(encounter, keys).filter(Q(fight="") | Q(fight__in=unfinished))
    return set(tokens.filter(hidden=True, removed=False).values_list("character__key", flat=True))


def conceal(tokens: QuerySet[Token]) -> None:
    """Hide the tokens of hidden combatants, so that they stay hidden when the fight is over."""
    tokens.filter(hidden=False).update(hidden=True, sneaking=True)


def expose(tokens: QuerySet[Token]) -> None:
    tokens.update(hidden=False, sneaking=False)


def set_hidden(action: Action, token: Token, *, hidden: bool) -> None:
    """Hide or show a token, and its combatant with it."""
    Token.objects.filter(pk=token.pk).update(hidden=hidden, sneaking=False)
    if hidden:
        hide_combatants(action)
    elif character := token.character:
        for encounter in Board.load(token.scene, action.campaign).hiding_in(token):
            combatants.set_hidden(action, Lineup.load(encounter), character.key, hidden=False)


def hide_combatants(action: Action) -> None:
    """Hide each combatant whose token is hidden. Call it when a fight's scene or tokens change."""
    hidden = Token.objects.filter(scene__campaign=action.campaign, hidden=True, removed=False)
    if not (keys := set(hidden.exclude(character=None).values_list("character__key", flat=True))):
        return
    action.flush()
    for encounter in action.campaign.encounters.unfinished():
        seen = [key for key, each in encounter.fight.combatants.items() if not each.hidden]
        if found := hidden_among(encounter, keys.intersection(seen)):
            combatants.set_hidden(action, Lineup.load(encounter), *sorted(found), hidden=True)
