"""Putting what a rule decided onto the sheets and into the log."""

from collections.abc import Iterable
from typing import Any

from campaigns.models import Entry
from campaigns.writing import Action
from characters.models import Character
from rules.outcome import Outcome


def record(
    action: Action, kind: str, outcome: Outcome[Any], cast: Iterable[Character], **log: Any
) -> Entry:
    """`cast` is everyone whom it concerns. `log` goes to `Action.log`."""
    characters = {character.key: character for character in cast}
    keys = list(characters)
    if outcome.seconds:
        _pass_time(action, outcome, characters)
    for key, actor in outcome.actors.items():
        characters[key].sheet = actor.sheet
        action.change(characters[key])
    return action.log(kind, outcome.report(), cast=[*keys, *outcome.actors], **log)


def _pass_time(action: Action, outcome: Outcome[Any], characters: dict[str, Character]) -> None:
    """Time passes for everyone, in the same entry, so that one undo takes all of it back."""
    others = action.campaign.characters.existing().filter(
        kind__in=[Character.Kind.PLAYER, Character.Kind.NPC], status=Character.Status.ACTIVE
    )
    characters |= {other.key: other for other in others.exclude(key__in=list(characters))}
    actors = [outcome.latest(character.actor()) for character in characters.values()]
    party = [actor for actor in actors if actor.kind == "player"]
    rest = [actor for actor in actors if actor.kind != "player"]
    settle, referee, seconds = action.system.pass_time, action.referee, outcome.seconds
    outcome.absorb(settle(referee, party, seconds))
    outcome.absorb(settle(referee, rest, seconds).for_rm_alone())
    action.campaign.clock = referee.clock = referee.clock + seconds
    action.change(action.campaign)
