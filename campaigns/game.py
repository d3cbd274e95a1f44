"""All that shared code knows of a game, and the one registry of them.

A game is an installed app whose `game` module calls `register`. See docs/adding-a-game.md.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple
from urllib.parse import urlencode

from django import forms

from campaigns.panels import Panel
from rules.fields import Record
from rules.outcome import Actor, HouseT, Outcome, RuleContext, SheetT
from rules.report import Report
from rules.system import System
from rules.things import Thing
from rules.turns import Fight

CREATURE, SKILL = "creature", "skill"
GEAR_WORDS = ("name", "description", "quantity")

# A catalogue's records: by kind, and then by key.
Shelves = Mapping[str, Mapping[str, Any]]


@dataclass(frozen=True)
class CatalogueList:
    """One list in the catalogue."""

    slug: str
    plural: str
    record: type[Thing]
    columns: tuple[str, ...]  # The fields that the list shows.
    givable: bool = False


@dataclass(frozen=True)
class Section:
    """A field of the sheet that is edited by hand: one record, or a dict of them."""

    field: str
    title: str
    record: type[Record]
    kind: str = ""  # The catalogue list that adds to it. With none, nothing is added or removed.
    # The fields that stay a player's own when the RM has stopped them editing their numbers.
    words: tuple[str, ...] = ()
    one_each: bool = False  # As with skills. Each is then filed under its catalogue key.


class Prospect(NamedTuple):
    """A roll before it is made, in words."""

    terms: str
    chance: str
    results: tuple[tuple[str, str], ...] = ()  # The chance of each, where there are more than two.
    odds: float | None = None  # The chance as a number.


class Particulars(NamedTuple):
    """What shared code must know about one ask."""

    ready: bool = True  # If not, it is a player's intent, and waits for the RM's terms.
    opponent: str = ""  # The key of a character whose sheet the roll reads too.
    audience: str = "public"  # The widest that the roll may have.


class Question(NamedTuple):
    """Something about a character that waits for the RM. `topic` picks the buttons."""

    topic: str
    text: str  # Follows the character's name.


class Power(NamedTuple):
    """Something other than an attack that the turn bar offers."""

    action: str
    name: str
    route: str  # Of a character.
    field: str  # Of the route's query, which takes `key`.
    key: str

    @property
    def query(self) -> str:
        return urlencode({self.field: self.key})


class Term(NamedTuple):
    """A word of the rules, which a tap on a card explains."""

    name: str
    meaning: str
    pattern: str = ""  # How cards write it, if not as its name: a regular expression.


class Creation(NamedTuple):
    """How characters are made. The forms extend those in `characters.creation_forms`."""

    blank: Callable[[], Any]  # A new draft's sheet.
    paper_form: Callable[..., forms.Form]
    steps: Mapping[Any, Callable[..., forms.Form]]  # By name. A draft on one page has only "".
    # Given the house rules: the rule that rolls for a new draft, or None if nothing is rolled.
    opening_roll: Callable[[Any], Callable[..., Outcome[Any]] | None] = lambda house: None


class Sample(NamedTuple):
    name: str
    play: Callable[..., None]  # Given a `samples.stage.Stage`. It ends in a fight at the old tower.
    errand: str = ""  # Why the party has come there.
    truth: str = ""  # What they will find in it.


@dataclass(frozen=True, kw_only=True)
class Game(Generic[SheetT, HouseT]):
    system: System[SheetT, HouseT]
    urls: str  # A module. Its `urlpatterns` go within a campaign, and any `public` beside /rules/.
    sample: Sample
    reference: Callable[[], dict[str, Any]] = dict  # The figures on its page of rules.
    terms: Sequence[Term] = ()

    # The catalogue and the sheet.
    kinds: Sequence[CatalogueList]
    starter: Sequence[Any]
    sections: Sequence[Section]
    creation: Creation
    panel: Callable[..., Panel]  # Of a viewer and a character.
    # From the sheet before a hand edit and after it, one that is within the rules.
    settle: Callable[[RuleContext[HouseT], SheetT, SheetT], SheetT]
    # The sheet with a catalogue record added.
    receive: Callable[[SheetT, Any, Shelves], SheetT]
    # A sheet for a record of the kind CREATURE.
    spawn: Callable[[Any, Shelves], SheetT]
    # What later actions rest on, beyond its vitals and condition, so that undo can tell. A roll
    # reads "abilities" and its own track, a blow "arms", passing time "dates", and all "state".
    undo_dependencies: Callable[[SheetT], Mapping[str, object]] = lambda sheet: {}
    # Why the rules could not play an imported sheet, where its type cannot say so.
    flaw: Callable[[SheetT], str] = lambda sheet: ""
    # Gives skills new keys wherever the sheet holds one bare, as in a course.
    rekey: Callable[[SheetT, Mapping[str, str]], SheetT] = lambda sheet, skills: sheet
    # Moves the sheet's dates from one clock, if that is known, to another.
    retime: Callable[[SheetT, int, int], SheetT] = lambda sheet, then, now: sheet

    # Called rolls. An ask is a record with a `title`. `prospect` objects if `answer` would.
    # Their last argument is the opponent, if the ask has one.
    ask: type[Record]
    call_form: Callable[..., forms.Form]  # A `play.forms.CallForm`.
    prospect: Callable[[RuleContext[HouseT], Actor[SheetT], Any, Actor[SheetT] | None], Prospect]
    answer: Callable[
        [RuleContext[HouseT], Actor[SheetT], Any, Actor[SheetT] | None], Outcome[SheetT]
    ]
    particulars: Callable[[Any], Particulars] = lambda ask: Particulars()

    # Fights. What a sheet can declare, by action.
    actions: Callable[[HouseT, SheetT], dict[str, str]]
    # Which of those stands for a stored one that is not among them. By default, the first.
    usual_action: Callable[[SheetT, str], str] | None = None
    # Whether players declare before a round, as they must if it changes their initiative.
    declares: bool = False
    # On how many targets an attack can be repeated, at a level, with nothing to warn of first.
    repeatable: Callable[[HouseT, SheetT, str, int | None], int]
    powers: Callable[[SheetT], Sequence[Power]] = lambda sheet: ()
    # Objects unless they are in a state to do anything at all.
    insist_able: Callable[[RuleContext[HouseT], Actor[SheetT]], None] = lambda context, actor: None
    # Whether a blow that waits for the RM could fell them, and letting all that waits land.
    reeling: Callable[[SheetT], bool] = lambda sheet: False
    land: Callable[[RuleContext[HouseT], Actor[SheetT]], Outcome[SheetT]] = lambda r, a: Outcome("")
    take_turn: Callable[
        [RuleContext[HouseT], Fight, Mapping[str, Actor[SheetT]], str],
        tuple[Fight, Outcome[SheetT]],
    ]
    end_fight: Callable[[Sequence[Actor[SheetT]]], Outcome[SheetT]] = lambda actors: Outcome("")

    # The RM's say. The other ways that a result could be ruled, by value, and ruling one of them.
    questions: Callable[[SheetT], Sequence[Question]] = lambda sheet: ()
    alternatives: Callable[[Report], dict[str, str]]
    overrule: Callable[
        [Report, Mapping[str, Actor[SheetT]], str, RuleContext[HouseT]], Outcome[SheetT]
    ]
    # Whether what the RM has since decided about someone must be undone for that result.
    in_the_way: Callable[[Report, str, Actor[SheetT]], bool] = lambda report, result, actor: True

    # Applies what a secret roll held back, beyond XP, given its steps and those in it by key.
    revealed: Callable[[Outcome[SheetT], Mapping[str, Actor[SheetT]]], None] = lambda o, a: None
    # One line on the party as a whole.
    party_note: Callable[[HouseT, list[SheetT]], str] | None = None
    # A module's own function of the house rules, a fight, its actors and the effects that they
    # can lay, to run in a process.
    forecast: Callable[[HouseT, Fight, Mapping[str, Actor[SheetT]], Any], object] | None = None

    def kind(self, slug: str) -> CatalogueList | None:
        return next((kind for kind in self.kinds if kind.slug == slug), None)

    def kind_of(self, record: Thing) -> CatalogueList:
        return next(kind for kind in self.kinds if type(record) is kind.record)

    def section_for(self, kind: str) -> Section | None:
        return next((section for section in self.sections if section.kind == kind), None)

    def section(self, field: str) -> Section | None:
        return next((section for section in self.sections if section.field == field), None)

    def declared(self, house: HouseT, sheet: SheetT, action: str) -> str:
        if self.usual_action:
            return self.usual_action(sheet, action)
        actions = self.actions(house, sheet)
        return action if action in actions else next(iter(actions))


GAMES: dict[str, Game[Any, Any]] = {}


def register(game: Game[SheetT, HouseT]) -> Game[SheetT, HouseT]:
    GAMES[game.system.slug] = game
    return game


def systems() -> dict[str, System[Any, Any]]:
    return {slug: game.system for slug, game in GAMES.items()}
