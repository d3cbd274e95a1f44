"""Rolls. A player states an intent for the GM to set terms on, or makes a quick roll."""

from typing import Any

from msgspec import structs

from campaigns.commands import Command, Key
from campaigns.game import Prospect
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from games.talislanta.choices import Choices, ChosenTerms
from play import calls
from play.access import present
from play.checks import log_check
from play.models import Call
from play.moves import Move
from play.table import TableState
from rules.fields import Remark
from rules.refusal import Refusal
from rules.talislanta import rolls
from rules.talislanta.asks import Ask


class Attempt(Command):
    """What a quick roll and an intent share."""

    for_players = True
    character: Key
    ability: Key
    intent: Remark = ""
    terms: ChosenTerms = ChosenTerms()
    audience: Audience | None = None  # By default, whoever can see the character.

    def odds(self, action: Action) -> dict[str, Any]:
        move, ask, opponent = self._look_up(action)
        if opponent and not opponent.is_held_by(action.viewer):
            return {"prospect": Prospect("The odds depend on a sheet that you cannot see.", "")}
        ask = structs.replace(ask, intent="")
        return {"prospect": calls.prospect(move.table, action.viewer, move.character, ask)}

    def _look_up(self, action: Action) -> tuple[Move, Ask, Character | None]:
        move = Move(action, self.character)
        choices, audience = choices_for(action.viewer, move.character), self._audience(move)
        private, blind = audience != Audience.PUBLIC, audience == Audience.SECRET
        ask = choices.ask(
            self.ability, self.terms, intent=self.intent, private=private, blind=blind
        )
        return move, ask, choices.opponents[ask.opponent] if ask.opponent else None

    def _audience(self, move: Move) -> str:
        return self.audience or move.table.audience_for(move.character)


class QuickRoll(Attempt, tag="talislanta.roll"):
    def run(self, action: Action) -> Entry:
        move, ask, opponent = self._look_up(action)
        against = move.table.opponent(opponent) if opponent else None
        outcome = rolls.roll(action.context, move.actor, ask, against)
        seen = [opponent] if opponent and against and not against.hidden else []
        return log_check(action, outcome, [move.character, *seen], self._audience(move))


class StateIntent(Attempt, tag="talislanta.state-intent"):
    """The player's terms are only a proposal. The roll waits until the GM sets its terms."""

    def run(self, action: Action) -> Call:
        move, ask, _ = self._look_up(action)
        if move.character not in move.table.party_and_companions:
            raise Refusal("Only the party states intents. Make a quick roll instead.")
        ask = structs.replace(ask, proposed=True, difficulty=ask.difficulty or None)
        stated = rolls.state_intent(action.context, move.actor, ask)
        return calls.propose(action, move.character, ask, stated)


class SetTerms(Command, tag="talislanta.set-terms"):
    """The GM's answer to an intent. A second press does nothing."""

    call: Key
    terms: ChosenTerms

    def run(self, action: Action) -> None:
        if call := waiting_intent(action.viewer, self.call):
            calls.set_terms(action, call, self._ask(action.viewer, call))

    def odds(self, action: Action) -> dict[str, Any]:
        viewer, table = action.viewer, TableState.of(action.campaign)
        if not (call := waiting_intent(viewer, self.call)):
            return {}
        ask = self._ask(viewer, call)
        return {"prospect": calls.prospect(table, viewer, call.character, ask, call.waived)}

    def _ask(self, viewer: Viewer, call: Call) -> Ask:
        ask = choices_for(viewer, call.character).with_terms(calls.ask_of(call), self.terms)
        return structs.replace(ask, proposed=False)


def choices_for(viewer: Viewer, character: Character) -> Choices:
    def others() -> list[Character]:
        return [each for each in present(viewer) if each.key != character.key]

    return Choices(viewer, [character], others)


def waiting_intent(viewer: Viewer, key: str) -> Call | None:
    """The intent with that key, or None once it has been answered or taken back."""
    return next((c for c in calls.wanted(viewer, key) if not calls.particulars(c).ready), None)
