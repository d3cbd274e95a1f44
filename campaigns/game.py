"""All that shared code knows of a game, and the one registry of them.

A game is an installed app whose `game` module calls `register`. See docs/adding-a-game.md.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, Protocol
from urllib.parse import urlencode

from django import forms

from campaigns.panels import Panel
from rules.calendars.model import Calendar
from rules.counters import COUNTER, Counter
from rules.creatures import Shelves as Shelves
from rules.fields import Record
from rules.outcome import Actor, HouseT, Outcome, RuleContext, SheetT
from rules.report import Report
from rules.resistances import DAMAGE_KIND, DamageKind
from rules.sheets import Nature
from rules.system import System
from rules.tactics import Tactics
from rules.things import Thing
from rules.turns import Fight

CREATURE, SKILL, ABILITY, HAZARD = "creature", "skill", "ability", "hazard"
GEAR_WORDS = ("name", "description", "quantity")


@dataclass(frozen=True)
class CatalogueList:
    """One list in the catalogue."""

    slug: str
    plural: str
    record: type[Thing]
    columns: tuple[str, ...]  # The fields that the list shows.
    givable: bool = False

    @property
    def singular(self) -> str:
        return "kind of damage" if self.slug == DAMAGE_KIND else self.slug.replace("-", " ")


@dataclass(frozen=True)
class Section:
    """A field of the sheet that is edited by hand: one record, or a dict of them."""

    field: str
    title: str
    record: type[Record]
    kind: str = ""  # The catalogue list to add from. Without one, no record is added or removed.
    # The fields that a player may still edit when the RM has locked their numbers.
    words: tuple[str, ...] = ()
    one_each: bool = False  # No duplicates, as with skills. Records keep their catalogue keys.
    named_after: str = ""  # A catalogue list. The record's field of that name has an item's name.


def homebrew_kinds(ability: type[Thing], hazard: type[Thing]) -> list[CatalogueList]:
    """The lists that every game with abilities has."""
    return [
        CatalogueList(ABILITY, "Abilities", ability, (), True),
        CatalogueList(HAZARD, "Hazards", hazard, ()),
        CatalogueList(COUNTER, "Counters", Counter, (), True),
        CatalogueList(DAMAGE_KIND, "Kinds of damage", DamageKind, ()),
    ]


def homebrew_sections(ability: type[Thing]) -> list[Section]:
    return [
        Section("abilities", "Ability", ability, ABILITY),
        Section("counters", "Counter", Counter, COUNTER, one_each=True),
        Section("nature", "Traits", Nature),
    ]


class Prospect(NamedTuple):
    """A roll before it is made, in words."""

    terms: str
    chance: str
    results: tuple[tuple[str, str], ...] = ()  # The chance of each, where there are more than two.
    odds: float | None = None  # The chance as a number.


class Particulars(NamedTuple):
    """What shared code must know about an ask, which is the record of what is to be rolled."""

    ready: bool = True  # If not, it is a player's intent, and waits for the RM's terms.
    opponent: str = ""  # The key of a character whose sheet the roll reads too.
    audience: str = "public"  # The widest audience that the roll may have.
    confidential: bool = False  # Even in a public roll, only its player learns how it went.


class Question(NamedTuple):
    """Something about a character that waits for the RM. `topic` picks the buttons."""

    topic: str
    text: str  # The rest of a sentence that begins with the character's name.


class Power(NamedTuple):
    """Something other than an attack that the turn bar offers."""

    action: str
    name: str
    route: str  # The name of a URL that takes a character's key.
    field: str  # The query parameter in which that URL takes `key`.
    key: str

    @property
    def query(self) -> str:
        return urlencode({self.field: self.key})


class Stat(NamedTuple):
    """One entry of a stat block."""

    label: str
    value: str
    rolled_as: tuple[str, str] | None = None  # A parameter of the game's check, and its value.

    @property
    def query(self) -> str:
        return urlencode([self.rolled_as] if self.rolled_as else [])


class Figures(NamedTuple):
    """A game's own numbers for a sheet's stat block. Some are given the house rules first."""

    scores: Callable[[Any], list[Stat]]
    defences: Callable[[Any, Any], list[Stat]]
    skills: Callable[[Any], list[Stat]]
    roll: Callable[[Any, Any, str], str]  # What the user of an action rolls, if anything.
    spell: Callable[[str, str], Power]  # The dialog for a spell's action and name.


class Term(NamedTuple):
    """A word of the rules, which a tap on a card explains."""

    name: str
    meaning: str
    pattern: str = ""  # How cards write it, if not as its name: a regular expression.


class ReadyCharacters(Protocol):
    """A game's ready-made characters, from which an RM makes an NPC in one step."""

    def names(self, shelves: Shelves) -> Mapping[str, str]:
        """By key."""

    def sheet(
        self, context: RuleContext[Any], draft: Actor[Any], key: str, shelves: Shelves
    ) -> Any:
        """The finished sheet, from a draft whose opening rolls are made."""


class Creation(NamedTuple):
    """How characters are made. The forms extend those in `characters.creation_forms`."""

    blank: Callable[[], Any]  # A new draft's sheet.
    paper_form: Callable[..., forms.Form]
    steps: Mapping[Any, Callable[..., forms.Form]]  # By name. A draft on one page has only "".
    # Given the house rules: the rule that rolls for a new draft, or None if nothing is rolled.
    opening_roll: Callable[[Any], Callable[..., Outcome[Any]] | None] = lambda house: None
    ready: ReadyCharacters | None = None


class Deadline(NamedTuple):
    """Something that a character is doing, and when it ends on the clock."""

    moment: int
    what: str  # It follows their name: "finishes training Swords".


class SampleFight(NamedTuple):
    name: str
    foes: dict[str, int]  # How many of each starter creature.
    hidden: str = ""  # One more, which lies in wait.


class Sample(NamedTuple):
    name: str
    play: Callable[..., None]  # Given a `samples.stage.Stage`. It ends in a fight at the old tower.
    errand: str = ""  # Why the party has come there.
    truth: str = ""  # What they will find in it.
    fights: Sequence[SampleFight] = ()  # On the road, outside the tower, and under it.
    shop: str = ""
    calendar: Calendar | None = None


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
    # The starter things that the rules cannot do without, each as its list and its key.
    essentials: Sequence[tuple[str, str]] = ()
    sections: Sequence[Section]
    creation: Creation
    panel: Callable[..., Panel]  # Makes the sheet panel, from a viewer and a character.
    # Given the sheet before and after a hand edit, returns a sheet that is within the rules.
    settle: Callable[[RuleContext[HouseT], SheetT, SheetT], SheetT]
    # The sheet with a catalogue record added.
    receive: Callable[[SheetT, Any, Shelves], SheetT]
    # A sheet for a record of the kind CREATURE.
    spawn: Callable[[Any, Shelves], SheetT]
    # The values that later actions depend on, besides vitals and condition, so that undo can find
    # those actions. A roll reads "abilities" and its own track, an attack reads "arms", passing
    # time reads "dates", and every action reads "state".
    undo_dependencies: Callable[[SheetT], Mapping[str, object]] = lambda sheet: {}
    # Why the rules could not play an imported sheet, where its type cannot say so.
    flaw: Callable[[SheetT], str] = lambda sheet: ""
    # Replaces skill keys that the sheet stores as plain strings, as in a training course.
    rekey: Callable[[SheetT, Mapping[str, str]], SheetT] = lambda sheet, skills: sheet
    # Its training or study, by keys of the game's choice. Sheets and the calendar show the dates.
    deadlines: Callable[[SheetT], Mapping[str, Deadline]] = lambda sheet: {}
    # Shifts the sheet's dates from one campaign's clock to another's.
    retime: Callable[[SheetT, int, int], SheetT] = lambda sheet, then, now: sheet
    # The sheet as a pack holds it: unhurt, and with nothing under way.
    rested: Callable[[SheetT], SheetT] = lambda sheet: sheet

    # Called rolls. An ask is a record with a `title`. `prospect` objects if `answer` would.
    # Their last argument is the opponent, if the ask has one.
    ask: type[Record]
    call_form: Callable[..., forms.Form]  # A `play.forms.CallForm`.
    prospect: Callable[[RuleContext[HouseT], Actor[SheetT], Any, Actor[SheetT] | None], Prospect]
    answer: Callable[
        [RuleContext[HouseT], Actor[SheetT], Any, Actor[SheetT] | None], Outcome[SheetT]
    ]
    particulars: Callable[[Any], Particulars] = lambda ask: Particulars()

    # Fights. The label of each action that a character can declare.
    actions: Callable[[HouseT, SheetT], dict[str, str]]
    # The action to use when the stored one is no longer available. By default, the first.
    usual_action: Callable[[SheetT, str], str] | None = None
    # Whether players declare before a round, as they must if it changes their initiative.
    declares: bool = False
    # On how many targets one tap may repeat an attack at a level. 0 if it needs its dialog.
    repeatable: Callable[[HouseT, SheetT, str, int | None], int]
    powers: Callable[[SheetT], Sequence[Power]] = lambda sheet: ()
    # Raises an objection if the character is in no state to act.
    insist_able: Callable[[RuleContext[HouseT], Actor[SheetT]], None] = lambda context, actor: None
    # Whether hits that await the RM could fell the character.
    reeling: Callable[[SheetT], bool] = lambda sheet: False
    # For a game that has abilities.
    tactics: Tactics | None = None
    figures: Figures | None = None
    # Plays one action of a combatant's turn. With `tactics`, it is their `take_action`.
    take_action: Callable[
        [RuleContext[HouseT], Fight, Mapping[str, Actor[SheetT]], str],
        tuple[Fight, Outcome[SheetT]],
    ]

    # Rulings. `alternatives` labels the other results a card could have. `overrule` applies one.
    questions: Callable[[SheetT], Sequence[Question]] = lambda sheet: ()
    alternatives: Callable[[Report], dict[str, str]]
    overrule: Callable[
        [Report, Mapping[str, Actor[SheetT]], str, RuleContext[HouseT]], Outcome[SheetT]
    ]
    # Whether the RM's later decisions about a character must be undone to rule that result.
    in_the_way: Callable[[Report, str, Actor[SheetT]], bool] = lambda report, result, actor: True

    # When a secret roll is revealed, applies the consequences other than XP that it held back.
    revealed: Callable[[Outcome[SheetT], Mapping[str, Actor[SheetT]]], None] = lambda o, a: None
    # One line on the party as a whole.
    party_note: Callable[[HouseT, list[SheetT]], str] | None = None
    # Simulates a fight. It runs in another process, so it must be a module-level function.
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


def register(game: Game[Any, Any]) -> None:
    GAMES[game.system.slug] = game


def systems() -> dict[str, System[Any, Any]]:
    return {slug: game.system for slug, game in GAMES.items()}
