"""What this app needs to know about a game.

A game also has the routes `<game>-attack` and `<game>-wound`, which take a character's key, and
the templates `play/<game>/tools.html` and `play/<game>/question.html`. If its players state
intents, the RM answers them with the buttons in `play/<game>/intent.html`.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from play.forms import CallForm
from rules.outcome import Actor, Outcome, Referee
from rules.report import Report
from rules.turns import Fight

Actors = Mapping[str, Actor[Any]]


class Prospect(NamedTuple):
    """A roll before it is made, in words."""

    terms: str
    chance: str
    results: tuple[tuple[str, str], ...] = ()  # The chance of each, where there are more than two.


class Particulars(NamedTuple):
    """What shared code must know about one ask."""

    ready: bool = True  # If not, it is a player's intent, and waits for the RM's terms.
    opponent: str = ""  # The key of a character whose sheet the roll reads too.
    private: bool = False
    concealable: bool = True  # A secret roll changes no sheet, so one that must cannot be secret.


class Question(NamedTuple):
    """Something about a character that waits for the RM. `topic` picks the buttons."""

    topic: str
    text: str  # Follows the character's name.


@dataclass(frozen=True, kw_only=True)
class Game:
    # Called rolls. An ask is a record with a `title`. `prospect` objects if `answer` would.
    # Their last argument is the opponent, if the ask has one.
    ask: type[Any]
    call_form: type[CallForm]
    prospect: Callable[[Referee[Any], Actor[Any], Any, Actor[Any] | None], Prospect]
    answer: Callable[[Referee[Any], Actor[Any], Any, Actor[Any] | None], Outcome[Any]]
    particulars: Callable[[Any], Particulars] = lambda ask: Particulars()

    # Fights. What a sheet can declare, by action.
    actions: Callable[[Any, Any], dict[str, str]]
    # Which of those stands for a stored one that is not among them. By default, the first.
    usual_action: Callable[[Any, str], str] | None = None
    # Whether players declare before a round, as they must if it changes their initiative.
    declares: bool = False
    # Whether an action is an attack that can be repeated without anything to warn of first.
    repeatable: Callable[[Any, Any, str], bool]
    take_turn: Callable[[Referee[Any], Fight, Actors, str], tuple[Fight, Outcome[Any]]]
    end_fight: Callable[[Sequence[Actor[Any]]], Outcome[Any]] = lambda actors: Outcome("")

    # The RM's say. The other ways that a result could be ruled, by value, and ruling one of them.
    questions: Callable[[Any], Sequence[Question]]
    alternatives: Callable[[Report], dict[str, str]]
    overrule: Callable[[Report, Actors, str], Outcome[Any]]

    # One line on the party as a whole, from the house rules and its sheets.
    party_note: Callable[[Any, list[Any]], str] | None = None
    # A module's own function of the house rules, the fight and its actors, to run in a process.
    forecast: Callable[..., Any] | None = None

    def declared(self, house: Any, sheet: Any, action: str) -> str:
        if self.usual_action:
            return self.usual_action(sheet, action)
        actions = self.actions(house, sheet)
        return action if action in actions else next(iter(actions))
