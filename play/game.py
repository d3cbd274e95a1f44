"""What this app needs to know about a game.

A game also has the routes `<game>-attack` and `<game>-wound`, which take a character's key, and
the templates `play/<game>/tools.html` and `play/<game>/question.html`.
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


class Question(NamedTuple):
    """Something about a character that waits for the RM. `topic` picks the buttons."""

    topic: str
    text: str  # Follows the character's name.


@dataclass(frozen=True)
class Game:
    # Called rolls. An ask is a record with a `title`. `prospect` objects if `answer` would.
    ask: type[Any]
    call_form: type[CallForm]
    prospect: Callable[[Referee[Any], Actor[Any], Any], Prospect]
    answer: Callable[[Referee[Any], Actor[Any], Any], Outcome[Any]]

    # Fights. What a sheet can declare, by action, and which of those stands for a stored one.
    actions: Callable[[Any, Any], dict[str, str]]
    declared: Callable[[Any, Any, str], str]
    # Whether an action is an attack that can be repeated without anything to warn of first.
    repeatable: Callable[[Any, Any, str], bool]
    take_turn: Callable[[Referee[Any], Fight, Actors, str], tuple[Fight, Outcome[Any]]]
    end_fight: Callable[[Sequence[Actor[Any]]], Outcome[Any]]

    # The RM's say. The other ways that a result could be ruled, by value, and ruling one of them.
    questions: Callable[[Any], Sequence[Question]]
    alternatives: Callable[[Report], dict[str, str]]
    overrule: Callable[[Report, Actors, str], Outcome[Any]]

    # One line on the party as a whole, from the house rules and its sheets.
    party_note: Callable[[Any, list[Any]], str] | None = None
    # A module's own function of the house rules, the fight and its actors, to run in a process.
    forecast: Callable[..., Any] | None = None
