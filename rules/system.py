"""The interface between a game's rules and the shared code."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple

from rules.belongings import Trade
from rules.effects import Body
from rules.further_actions import FurtherActions
from rules.outcome import Actor, HouseT, Outcome, RuleContext, SheetT
from rules.report import Award


class Track(NamedTuple):
    """Something on a sheet that holds XP."""

    name: str
    level: int | None
    xp: int


class Vital(NamedTuple):
    """A number that wounds lower, drawn as a bar."""

    name: str
    current: int
    full: int


class Condition(NamedTuple):
    """How a character looks to those who cannot see the sheet."""

    word: str
    able: bool = True  # Takes turns.
    gone: bool = False  # Dead or as good as: no longer counted in the party.
    question: str = ""  # A ruling that waits for the RM, such as a death.


@dataclass(frozen=True)
class System(Generic[SheetT, HouseT]):
    slug: str
    name: str
    blurb: str
    referee: str  # "RM" or "GM".
    sheet: type[SheetT]
    house_rules: type[HouseT]
    presets: dict[str, HouseT]  # Named sets of house rules, the defaults first.
    condition: Callable[[SheetT], Condition]
    vitals: Callable[[SheetT], Sequence[Vital]]
    tracks: Callable[[SheetT], dict[str, Track]]
    # Gives XP that a secret roll held back, to the sheet as it is now.
    award: Callable[[Outcome[SheetT], Actor[SheetT], Award], object]
    # Settles what falls due between the context's clock and that many seconds later.
    pass_time: Callable[[RuleContext[HouseT], Sequence[Actor[SheetT]], int], Outcome[SheetT]]
    # The initiative modifier for a declared action, whose meaning is the game's own.
    initiative: Callable[[SheetT, str], int]
    initiative_die: int | None
    initiative_each_round: Callable[[HouseT], bool]
    round_seconds: int = 0
    # Without these, a game has no effects, and no giving, stash or shops.
    body: Body[SheetT] | None = None
    trade: Trade | None = None
    further_actions: FurtherActions | None = None
    first_preset: str = ""  # For new campaigns. Stored ones rely on `House`'s defaults.

    @property
    def first_rules(self) -> HouseT:
        """The house rules of a new campaign."""
        return self.presets.get(self.first_preset) or self.house_rules()
