"""What happened, as facts that any game can state and that the log stores for good."""

from collections.abc import Container, Iterator
from typing import Any, Literal

from msgspec import Struct

Tone = Literal["", "good", "mixed", "bad"]
# Whose point of view a tone takes. "" is the party.
Allegiance = Literal["", "foes", "neither"]
Topic = Literal[
    "", "xp", "level", "harm", "healing", "fall", "death", "ruling", "effect", "reminder", "words"
]

# A part's `seen_by` is one of these two, or the key of the character whose player may see it.
EVERYONE = ""
RM = "rm"


class Fact(Struct, frozen=True, omit_defaults=True, gc=False):
    """Facts form no reference cycles, so `gc=False` spares the garbage collector on long logs."""


class Die(Fact, frozen=True):
    sides: int
    faces: tuple[int, ...]  # More than one if the die exploded.
    mark: Literal["", "hit", "miss", "dropped"] = ""
    fate: bool = False  # Its faces 1, 2 and 3 are a minus, a blank and a plus.

    @property
    def total(self) -> int:
        return sum(self.faces)


class Roll(Fact, frozen=True, tag="roll"):
    """One handful of dice."""

    name: str  # Who rolled, as they were called at the time.
    subject: str  # What was rolled: a skill, an attribute, "Initiative".
    dice: tuple[Die, ...]
    arithmetic: str = ""
    character: str = ""
    passed: bool | None = None
    chance: float | None = None  # Of passing, as it stood before the roll.
    numbers: dict[str, int] = {}  # What the arithmetic used, such as {"CN": 6}.
    typed: bool = False
    seen_by: str = EVERYONE
    track: str = ""  # The key behind the subject, such as "skill:swords".
    step: int = 0


class Line(Fact, frozen=True, tag="line"):
    """Something that followed: XP, a wound, a ruling."""

    text: str
    topic: Topic = ""
    seen_by: str = EVERYONE
    about: str = ""  # The key of the character whom it is about.
    step: int = 0
    side: Allegiance = ""


class Heading(Fact, frozen=True, tag="heading"):
    """The start of one step in a long action."""

    text: str
    verdict: str = ""
    tone: Tone = ""
    seen_by: str = EVERYONE
    step: int = 0
    side: Allegiance = ""


Part = Roll | Line | Heading


class Award(Fact, frozen=True):
    """XP earned on one of a sheet's tracks."""

    character: str
    track: str
    amount: int


class Visit(Fact, frozen=True):
    """What befell one combatant as the turn came to them, left them or passed them by."""

    key: str
    counted: bool = False  # Their effects advanced for this round.
    skipped: bool = False
    declared: bool = False  # They lost a declared action with the turn.
    moved: tuple[tuple[int, str], ...] = ()  # How much each tick hurt or healed, and where.
    effects: dict[str, Any] = {}  # The earlier state of each effect that changed.


class Handover(Fact, frozen=True):
    """The passing of the turn that followed an action."""

    visits: tuple[Visit, ...] = ()
    ended: bool = False  # The action ended a turn.


class Report(Fact, frozen=True):
    title: str
    verdict: str = ""
    tone: Tone = ""
    parts: tuple[Part, ...] = ()
    awards: tuple[Award, ...] = ()
    held: tuple[Award, ...] = ()  # What a secret roll will give when it is revealed.
    house_rules: dict[str, str | int | bool] = {}  # Those that differed from the defaults.
    basis: dict[str, Any] | None = None  # A `Basis` as plain data. The game's `basis_of` reads it.
    ruled: bool = False  # The RM has overruled it, and this is the result that they gave.
    ruled_for: tuple[str, ...] = ()  # Or they have overruled it for these targets alone.
    handover: Handover | None = None
    # Nested results that can be overruled separately. A part's `step` counts them from 1.
    steps: tuple["Report", ...] = ()
    seen_by: str = EVERYONE  # Only used on a step.
    side: Allegiance = ""

    @property
    def rolls(self) -> Iterator[Roll]:
        return (part for part in self.parts if isinstance(part, Roll))

    def step(self, number: int) -> "Report":
        """Step 0 is the report as a whole."""
        return self.steps[number - 1] if number else self

    def as_seen_with(self, keys: Container[str]) -> "Report":
        """The report for a player who holds these characters' keys."""
        return Report(
            title=self.title,
            verdict=self.verdict,
            tone=self.tone,
            parts=tuple(p for p in self.parts if p.seen_by == EVERYONE or p.seen_by in keys),
            awards=tuple(award for award in self.awards if award.character in keys),
            house_rules=self.house_rules,
            side=self.side,
        )
