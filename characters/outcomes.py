"""Putting what a rule decided onto the sheets and into the log."""

from collections.abc import Iterable, Mapping
from typing import Any

from msgspec import structs

from campaigns.log.events import BLOWS, EntryKind, Event
from campaigns.models import Entry
from campaigns.writing import NOTED, Action
from characters.models import Character
from characters.signals import reminding
from rules.counters import without_secret
from rules.outcome import Outcome
from rules.report import Award, Line
from rules.supplies import supplied

# For undo: the parts of a sheet that each kind of entry depends on. The default is "state".
READS: dict[EntryKind, tuple[str, ...]] = {
    **dict.fromkeys(BLOWS, ("state", "abilities", "arms")),
    **dict.fromkeys([EntryKind.WOUND, EntryKind.DEATH, EntryKind.REST], ("state", "abilities")),
    **dict.fromkeys([EntryKind.CHARACTER, EntryKind.GIFT, EntryKind.MONEY, EntryKind.REVEAL], ()),
    EntryKind.COUNTER: (),
    EntryKind.RULING: ("abilities",),
}
# The kinds of entry in which a sheet can gain a thing: given, bought or learned.
GAINS = (EntryKind.GIFT, EntryKind.MONEY, EntryKind.SPELL, EntryKind.TRAINING)


def record(
    action: Action,
    kind: EntryKind,
    outcome: Outcome[Any],
    cast: Iterable[Character],
    event: Event = NOTED,
    *,
    held: tuple[Award, ...] = (),
    others: Mapping[str, Character] | None = None,
    **log: Any,
) -> Entry:
    """`cast` is who took part, and `others` may also be changed. `log` goes to `Action.log`."""
    characters = {character.key: character for character in cast}
    keys, concerned = list(characters), list(characters)
    _record_undo_dependencies(action, kind, outcome, characters)
    characters = {**(others or {}), **characters}
    for key, actor in outcome.actors.items():
        if key not in keys and not _is_secret_change(characters[key].sheet, actor.sheet):
            concerned.append(key)
        sheet = actor.sheet
        if kind in GAINS:
            listed = action.context.counters
            sheet, given = supplied(characters[key].sheet, sheet, listed, key, actor.true_name)
            outcome.parts += given
        characters[key].sheet = sheet
        action.change(characters[key])
    for part in outcome.parts:
        if isinstance(part, Line) and part.topic == "reminder" and part.about in outcome.actors:
            reminding.send(Action, action=action, text=part.text)
    report = structs.replace(outcome.report(), held=held)
    log.setdefault("shown", keys)
    if "rollers" not in log:
        rolled = {roll.character for roll in report.rolls}
        log["rollers"] = _rollers(action, [c for key, c in characters.items() if key in rolled])
    return action.log(kind, report, event, cast=concerned, **log)


def _is_secret_change(was: Any, now: Any) -> bool:
    """To be in the entry's cast would then tell a player that one of the RM's counters moved."""
    return bool(was != now and without_secret(was) == without_secret(now))


def _record_undo_dependencies(
    action: Action, kind: EntryKind, outcome: Outcome[Any], cast: dict[str, Character]
) -> None:
    for character in cast.values():
        action.read(character, *READS.get(kind, ["state"]))
    if kind not in (EntryKind.REVEAL, EntryKind.CHARACTER):
        for roll in outcome.report().rolls:
            if roller := cast.get(roll.character):
                action.read(roller, "abilities", *filter(None, [roll.track]))
    # Giving an effect again may change nothing, yet must not outlive the first giving.
    for bearer, effect in outcome.renewed:
        if bearer in cast:
            action.read(cast[bearer], f"effect {effect}")
    if kind == EntryKind.TRAINING:
        action.read(action.campaign, "clock")


def _rollers(action: Action, characters: list[Character]) -> dict[str, str]:
    """A roll is credited to the character's player, or to a borrower who made it."""
    me, rollers = action.member, {}
    for character in characters:
        if character.is_played_by(me):
            rollers[character.key] = me.key
        elif character.player_id:
            rollers[character.key] = action.seats[character.player_id]
    return rollers
