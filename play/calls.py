"""Rolls that the RM asks for, which wait until they are answered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import msgspec

from campaigns.changes import as_json
from campaigns.models import Audience, Campaign, new_key
from campaigns.writing import Action
from characters.models import Character
from play.checks import log_check
from play.game import Prospect
from play.games import GAMES
from play.models import Call
from play.table import Table
from rules.dice import Dice
from rules.outcome import Referee
from rules.refusal import Objection, Refusal
from rules.report import Line, Report
from rules.words import listed

KIND = "call"
MAX_WAITING = 200


def ask_of(call: Call) -> Any:
    return msgspec.convert(call.ask, GAMES[call.campaign.game].ask)


def prospect(
    campaign: Campaign, character: Character, ask: Any, *, overruled: bool = False
) -> Prospect:
    """With no chance, and the reason for its terms, if the character cannot make the roll."""
    referee = Referee(Dice(budget=0), campaign.house, campaign.clock, overruling=overruled)
    try:
        return GAMES[campaign.game].prospect(referee, character.actor(), ask)
    except Refusal as refusal:
        return Prospect(str(refusal), "")


def call_for(action: Action, ask: Any, characters: Sequence[Character]) -> list[Call]:
    if action.campaign.calls.waiting().count() + len(characters) > MAX_WAITING:
        raise Refusal(f"{MAX_WAITING} rolls can wait at once. Cancel some first.")
    asked, excuses = _sort_out(action, ask, characters)
    batch, overruled = new_key(), action.referee.overruling
    calls = [Call(character=c, batch=batch, ask=as_json(ask), overruled=overruled) for c in asked]
    action.add(*calls)
    title = (
        f"The {action.system.referee} calls for {ask.title} from {listed(c.name for c in asked)}"
    )
    action.log(KIND, Report(title, parts=excuses), cast=[character.key for character in asked])
    return calls


def roll_in_secret(action: Action, table: Table, ask: Any, characters: Sequence[Character]) -> None:
    """One entry each, so that they can be revealed one at a time."""
    asked, excuses = _sort_out(action, ask, characters)
    for character in asked:
        outcome = GAMES[action.campaign.game].answer(action.referee, table.actor(character), ask)
        log_check(action, outcome, [character], Audience.SECRET)
    for excuse in excuses:
        action.note(KIND, excuse.text, audience=Audience.SECRET)


def answer(action: Action, table: Table, call: Call, audience: str = Audience.PUBLIC) -> None:
    character = table.characters[call.character.key]
    referee = replace(action.referee, overruling=action.referee.overruling or call.overruled)
    outcome = GAMES[action.campaign.game].answer(referee, table.actor(character), ask_of(call))
    call.settled = True
    action.change(call)
    log_check(action, outcome, [character], audience)


def cancel(action: Action, calls: Sequence[Call]) -> None:
    for call in calls:
        call.settled = True
    action.change(*calls)
    who = listed(call.character.name for call in calls)
    report = Report(f"{who} need not roll {ask_of(calls[0]).title}.")
    action.log(KIND, report, cast=[call.character.key for call in calls])


def _sort_out(
    action: Action, ask: Any, characters: Sequence[Character]
) -> tuple[list[Character], tuple[Line, ...]]:
    """Those who can roll, and why the others cannot. One who cannot does not hold up the rest."""
    asked, excuses = [], []
    for character in characters:
        try:
            GAMES[action.campaign.game].prospect(action.referee, character.actor(), ask)
        except Objection as objection:
            excuses.append(Line(str(objection), seen_by=character.key))
        else:
            asked.append(character)
    if not asked:
        raise Objection(" ".join(excuse.text for excuse in excuses))
    return asked, tuple(excuses)
