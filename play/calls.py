"""Pending rolls: those that the RM calls for, and players' intents that await the RM's terms."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import replace
from statistics import fmean
from typing import Annotated, Any

import msgspec
from django.db.models import Q
from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.game import GAMES, Particulars, Prospect
from campaigns.log.changes import as_json
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry, new_key
from campaigns.refusals import Invalid, NotFound
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from play.access import SomeKeys, pick
from play.checks import log_check
from play.counters.challenges import challenge_for
from play.models import WHY_LENGTH, Call
from play.table import TableState
from rules.degrees import graded
from rules.dice import Dice
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Objection, Refusal
from rules.report import Line, Report
from rules.words import listed

MAX_WAITING = 200

# The characters asked for a roll, each with the codes of the objections that the RM waived.
Asked = dict[Character, list[str]]


def ask_of(call: Call) -> Any:
    return msgspec.convert(call.ask, GAMES[call.campaign.game].ask)


def read_ask(viewer: Viewer, sent: dict[str, Any]) -> Any:
    try:
        return msgspec.convert(sent, GAMES[viewer.campaign.game].ask)
    except msgspec.ValidationError as error:
        raise Invalid(str(error)) from None


def particulars(call: Call) -> Particulars:
    return GAMES[call.campaign.game].particulars(ask_of(call))


def prospect(
    table: TableState, viewer: Viewer, character: Character, ask: Any, waived: Container[str] = ()
) -> Prospect:
    """The roll's terms and chance. If the character cannot make it, the terms say why."""
    campaign = table.campaign
    context = RuleContext(Dice(budget=0), campaign.house, campaign.clock, waived=waived)
    if (opponent := opponent_of(table, ask)) and viewer.is_rm:
        opponent = structs.replace(opponent, hidden=False)
    try:
        return GAMES[campaign.game].prospect(context, character.actor(), ask, opponent)
    except Refusal as refusal:
        return Prospect(str(refusal), "")


def average_chance(
    table: TableState, viewer: Viewer, characters: Sequence[Character], ask: Any
) -> str:
    """The mean chance of the characters who can roll, kept from 1% to 99% because it is rough."""
    each = [prospect(table, viewer, character, ask).odds for character in characters]
    known = [odds for odds in each if odds is not None]
    return f"{min(max(fmean(known), 0.01), 0.99):.0%}" if known else ""


def wanted(viewer: Viewer, key: str) -> list[Call]:
    """The viewer's pending calls with this key, which names either one call or a batch."""
    campaign = viewer.campaign
    named = campaign.calls.filter(Q(key=key) | Q(batch=key)).select_related("character")
    found = [call for call in named if call.character.is_held_by(viewer)]
    if not found:
        raise NotFound
    for each in found:
        each.character.campaign = campaign
    return [call for call in found if not (call.void or call.settled)]


class CallForRoll(Command, tag="call.make"):
    """Ask some of the party for a roll or, if it is `secret`, make it for them at once."""

    ask: dict[str, Any]
    who: SomeKeys
    why: Annotated[str, Meta(max_length=WHY_LENGTH)] = ""
    secret: bool = False
    challenge: Key | None = None  # See `challenge_for`.

    def run(self, action: Action) -> list[Call]:
        challenge = challenge_for(action, self.challenge)
        ask = read_ask(action.viewer, self.ask)
        who = pick(self.who, TableState.of(action.campaign).party_and_companions)
        asked, excuses = _who_can_roll(action, ask, who)
        if self.secret:
            roll_in_secret(action, ask, asked, self.why, challenge)
            for excuse in excuses:
                action.note(EntryKind.CALL, excuse.text, audience=Audience.SECRET)
            return []
        calls = _add(action, ask, asked, challenge, self.why)
        reason = [Line(self.why)] if self.why else []
        action.group(calls[0].batch)
        _log(action, calls, Report(_calling(action, ask, asked), parts=(*reason, *excuses)))
        return calls


class AnswerCall(Command, tag="call.answer"):
    """Roll one call or a whole batch. Returns the reasons for any that could not be rolled."""

    for_players = True
    call: Key
    secret: bool = False  # Ignored unless an RM sends it.

    def run(self, action: Action) -> str:
        table, game = TableState.of(action.campaign), GAMES[action.campaign.game]
        calls, excuses = wanted(action.viewer, self.call), []
        secret = self.secret and action.viewer.is_rm
        for call in calls:
            character, ask = table.characters[call.character.key], ask_of(call)
            context = replace(action.context, waived_earlier=call.waived)
            try:
                trial = replace(context, dice=Dice(budget=0), typed_dice=None, overruled={})
                game.prospect(trial, table.actor(character), ask, opponent_of(table, ask))
            except Refusal as refusal:
                excuses.append(refusal)
                continue
            call.settled = True
            action.change(call)
            action.read(call, "ask")
            action.group(call.batch)
            audience = Audience.SECRET if secret else particulars(call).audience
            _roll(action, context, character, ask, audience, call.why, call.challenge)
        reasons = " ".join(map(str, excuses))
        if calls and len(excuses) == len(calls):
            raise type(excuses[0])(reasons, excuses[0].code)
        return reasons


class CancelCall(Command, tag="call.cancel"):
    """A player can take back an intent, but not a roll that has been called for."""

    for_players = True
    call: Key  # Or a batch.

    def run(self, action: Action) -> None:
        if not (calls := wanted(action.viewer, self.call)):
            return
        if particulars(calls[0]).ready:
            action.viewer.insist_rm()
        for call in calls:
            call.settled = True
        action.change(*calls)
        who = listed(call.character.name for call in calls)
        _log(action, calls, Report(f"{who} need not roll {ask_of(calls[0]).title}."))


def roll_in_secret(
    action: Action, ask: Any, who: Iterable[Character], why: str, challenge: str
) -> list[Entry]:
    """One entry each, so that they can be revealed one at a time."""
    batch, entries = new_key(), []
    for character in who:
        action.group(batch)
        entries.append(
            _roll(action, action.context, character, ask, Audience.SECRET, why, challenge)
        )
    return entries


def propose(action: Action, character: Character, ask: Any, outcome: Outcome[Any]) -> Call:
    """Store a player's intent, and log the `outcome` that announces it."""
    asked = {character: list(action.context.overruled.values())}
    [call] = _add(action, ask, asked, challenge_for(action, None))
    _log(action, [call], outcome.report())
    return call


def set_terms(action: Action, call: Call, ask: Any) -> None:
    """The RM's answer to an intent: the same ask, now ready to be rolled."""
    asked, _ = _who_can_roll(action, ask, [call.character])
    call.ask = as_json(ask)
    action.change(call)
    action.group(call.batch)
    _log(action, [call], Report(_calling(action, ask, asked)))


def _add(action: Action, ask: Any, asked: Asked, challenge: str, why: str = "") -> list[Call]:
    if action.campaign.calls.waiting().count() + len(asked) > MAX_WAITING:
        raise Refusal(f"{MAX_WAITING} rolls can wait at once. Cancel some first.")
    shared = {"batch": new_key(), "ask": as_json(ask), "why": why, "challenge": challenge}
    calls = [Call(character=each, waived=codes, **shared) for each, codes in asked.items()]
    action.add(*calls)
    for character in asked:
        action.read(character, "kind")
    return calls


def _calling(action: Action, ask: Any, asked: Asked) -> str:
    return f"The {action.system.referee} calls for {ask.title} from {listed(c.name for c in asked)}"


def _log(action: Action, calls: Sequence[Call], report: Report) -> None:
    keys, about = [call.character.key for call in calls], particulars(calls[0])
    audience = Audience.PUBLIC if about.audience == Audience.PUBLIC else Audience.PRIVATE
    cast = filter(None, [*keys, about.opponent])
    action.log(EntryKind.CALL, report, audience=audience, readers=keys, cast=cast, shown=keys)


def _roll(
    action: Action,
    context: RuleContext[Any],
    who: Character,
    ask: Any,
    audience: str,
    why: str,
    challenge: str,
) -> Entry:
    table, game = TableState.of(action.campaign), GAMES[action.campaign.game]
    outcome = game.answer(context, table.actor(who), ask, opponent_of(table, ask))
    outcome.title = graded(outcome.title, getattr(ask, "degree", None))
    if why:
        outcome.parts.insert(0, Line(why))
    return log_check(action, outcome, [who], audience, challenge=challenge, called=True)


def opponent_of(table: TableState, ask: Any) -> Actor[Any] | None:
    campaign = table.campaign
    if not (key := GAMES[campaign.game].particulars(ask).opponent):
        return None
    found = table.characters.get(key) or campaign.characters.existing().filter(key=key).first()
    return table.opponent(found) if found else None


def _who_can_roll(
    action: Action, ask: Any, characters: Sequence[Character]
) -> tuple[Asked, tuple[Line, ...]]:
    """The characters who can roll, and why the others cannot. Refuses only if nobody can."""
    opponent = opponent_of(TableState.of(action.campaign), ask)
    asked, excuses, overrulable = {}, [], ""
    for character in characters:
        context = replace(action.context, overruled={})
        try:
            GAMES[action.campaign.game].prospect(context, character.actor(), ask, opponent)
        except Refusal as refusal:
            overrulable = refusal.code if isinstance(refusal, Objection) else overrulable
            excuses.append(Line(str(refusal), seen_by=character.key))
        else:
            asked[character] = sorted(set(context.overruled.values()))
            action.context.overruled.update(context.overruled)
    if not asked:
        reasons = " ".join(line.text for line in excuses)
        raise (Objection if overrulable else Refusal)(reasons, overrulable)
    return asked, tuple(excuses)
