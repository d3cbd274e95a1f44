"""The shapes that a game's actions take. Each applies a rule to the table's rows, and logs it."""

from collections.abc import Callable, Sequence
from typing import Any

from campaigns.log.events import Acted, Decided, EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters.models import Character
from play.access import keys_of
from play.checks import log_check
from play.moves import AttackTurn, Turn, insist_can_rest
from play.recording import record
from play.table import TableState
from rules.outcome import Actor, Outcome

Actors = Sequence[Actor[Any]]
OnOne = Callable[[Actor[Any]], Outcome[Any]]
OnSeveral = Callable[[Actors], Outcome[Any]]
Aimed = Callable[[Actor[Any], Actors], Outcome[Any]]


def on_one(
    action: Action, kind: EntryKind, character: Character, rule: OnOne, *, private: bool = False
) -> Entry:
    """For those who can see the character or, if `private`, for its player and the RM."""
    table = TableState.of(action.campaign)
    character = table.own(character)
    audience = Audience.PRIVATE if private else table.audience_for(character)
    outcome, event = rule(table.actor(character)), Acted(character.key)
    return record(
        action, kind, outcome, [character], event, audience=audience, readers=[character.key]
    )


def decide(action: Action, kind: EntryKind, character: Character, rule: OnOne) -> Entry:
    """The RM settles what a result left open. A ruling on that result takes this back."""
    table = TableState.of(action.campaign)
    character = table.own(character)
    action.read(character, "vitals")
    outcome, event = rule(table.actor(character)), Decided(character.key)
    audience = table.audience_for(character)
    return record(action, kind, outcome, [character], event, audience=audience)


def on_several(
    action: Action, kind: EntryKind, characters: Sequence[Character], rule: OnSeveral, **log: Any
) -> Entry:
    table = TableState.of(action.campaign)
    rows = {character.key: table.own(character) for character in characters}
    cast = [rows[character.key] for character in characters]
    return record(action, kind, rule([table.actor(each) for each in cast]), cast, **log)


def on_others(
    action: Action,
    kind: EntryKind,
    character: Character,
    others: Sequence[Character],
    rule: Aimed,
    **log: Any,
) -> Entry:
    event = Acted(character.key, tuple(other.key for other in others))
    cast = [character, *others]
    return on_several(
        action, kind, cast, lambda actors: rule(actors[0], actors[1:]), event=event, **log
    )


def check(
    action: Action,
    character: Character,
    others: Sequence[Character],
    rule: Aimed,
    audience: str = Audience.PUBLIC,
) -> Entry:
    table = TableState.of(action.campaign)
    roller, *rivals = cast = [table.own(each) for each in (character, *others)]
    outcome = rule(table.actor(roller), [table.actor(rival) for rival in rivals])
    return log_check(action, outcome, cast, audience)


def take_turn(
    action: Action,
    kind: EntryKind,
    character: Character,
    targets: Sequence[Character],
    rule: Aimed,
    declared: str = "",
    *,
    level: int | None = None,
    means: str = "",
) -> Entry:
    """What a combatant does with their turn.

    An attack is `declared`, and is remembered with its `level` to be repeated. A power that is no
    attack gives its `means`. Either must be what they declared for the round.
    """
    if declared:
        attack = AttackTurn(action, character.key, keys_of(targets), declared)
        return attack.log_attack(rule(attack.actor, attack.targets), level)
    turn = Turn(action, character.key, keys_of(targets), means)
    return turn.log(kind, rule(turn.actor, turn.targets))


def aim(
    action: Action,
    kind: EntryKind,
    character: Character,
    target: Character,
    rule: Aimed,
    **log: Any,
) -> Entry:
    """On oneself or another. In a fight it takes the turn."""
    table = TableState.of(action.campaign)
    if table.is_fighting(character):
        return take_turn(action, kind, character, [target], rule)
    if all(table.audience_for(each) != Audience.PUBLIC for each in (character, target)):
        log.setdefault("audience", Audience.SECRET)
    readers = [action.member.key, character.key]
    return on_others(action, kind, character, [target], rule, readers=readers, **log)


def rest(action: Action, characters: Sequence[Character], rule: OnSeveral) -> Entry:
    insist_can_rest(action)
    return on_several(action, EntryKind.REST, characters, rule)
