"""A rule's inputs (`Actor`, `RuleContext`) and its result (`Outcome`)."""

from collections.abc import Container, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct, structs, to_builtins

from rules.basis import Basis
from rules.calendars.almanac import PLAIN_DAYS, Almanac
from rules.dice import Dice
from rules.refusal import Objection
from rules.report import (
    EVERYONE,
    RM,
    Allegiance,
    Award,
    Handover,
    Heading,
    Line,
    Part,
    Report,
    Roll,
    Tone,
    Topic,
)

SheetT = TypeVar("SheetT")
HouseT = TypeVar("HouseT")

UNSEEN = "Someone unseen"


class _EveryObjection:
    def __contains__(self, code: object) -> bool:
        return True


EVERY_OBJECTION = _EveryObjection()


class Actor(Struct, Generic[SheetT], frozen=True):
    """A character, reduced to what the rules need."""

    key: str
    true_name: str
    sheet: SheetT
    kind: Literal["player", "npc", "creature"] = "player"
    hidden: bool = False
    dice_hidden: bool = False
    side: Allegiance = ""

    @property
    def name(self) -> str:
        """The public name. Text that everyone sees must use this, and never `true_name`."""
        return UNSEEN if self.hidden else self.true_name

    def having(self, sheet: SheetT) -> "Actor[SheetT]":
        return structs.replace(self, sheet=sheet)

    def rolling(self, roll: Roll) -> Roll:
        """The roll as theirs, and hidden if they or their dice are."""
        seen_by = RM if self.hidden or self.dice_hidden else roll.seen_by
        return structs.replace(roll, name=self.true_name, character=self.key, seen_by=seen_by)


Actors = Mapping[str, Actor[SheetT]]  # By key.


@dataclass
class RuleContext(Generic[HouseT]):
    """The circumstances of one action: its dice, house rules, game time and waivers."""

    dice: Dice
    house: HouseT
    clock: int = 0
    typed_dice: Dice | None = None
    waived: Container[str] = ()  # The codes of the objections that the RM overrules.
    waived_earlier: Container[str] = ()  # Codes that the RM waived when calling for this roll.
    overruled: dict[str, str] = field(default_factory=dict)  # Waived objections, reason to code.
    # The catalogue's, by key.
    effects: Mapping[str, Any] = field(default_factory=dict)
    counters: Mapping[str, Any] = field(default_factory=dict)
    almanac: Almanac = PLAIN_DAYS  # Only for wording dates.

    @property
    def own_dice(self) -> Dice:
        """The dice for the acting character's own roll, which the player may have typed in."""
        return self.typed_dice or self.dice

    def object(self, code: str, reason: str) -> None:
        """Refuse, unless the RM has waived that code. Call it before rolling anything."""
        if code not in self.waived and code not in self.waived_earlier:
            raise Objection(reason, code)
        self.overruled[reason] = code


@dataclass
class Outcome(Generic[SheetT]):
    """What happened and the sheets that it left. A rule fills one in as it goes."""

    title: str
    verdict: str = ""
    tone: Tone = ""
    parts: list[Part] = field(default_factory=list)
    awards: list[Award] = field(default_factory=list)
    actors: dict[str, Actor[SheetT]] = field(default_factory=dict)
    renewed: set[tuple[str, str]] = field(default_factory=set)  # Bearer and effect, given again.
    basis: Basis | None = None
    handover: Handover | None = None
    passes: dict[str, int] = field(default_factory=dict)  # For a ruling: passing rolls by roller.
    seconds: int = 0  # Game time that it took.
    steps: list[Report] = field(default_factory=list)
    side: Allegiance | None = None  # The side of the first character mentioned.

    def conclude(self, verdict: str, tone: Tone) -> None:
        self.verdict, self.tone = verdict, tone

    def judge(self, passed: bool | None, good: str = "Success", bad: str = "Failure") -> None:
        """Conclude a roll that can only pass or fail."""
        self.conclude(good if passed else bad, "good" if passed else "bad")

    def note(self, text: str, topic: Topic = "", seen_by: str = EVERYONE) -> None:
        self.parts.append(Line(text, topic, seen_by))

    def tell(self, actor: Actor[SheetT], text: str, topic: Topic = "") -> None:
        """Note what anyone watching `actor` would see."""
        self._about(actor, Line(text, topic, RM if actor.hidden else EVERYONE))

    def confide(self, actor: Actor[SheetT], text: str, topic: Topic = "") -> None:
        """Note a sheet's numbers, which are for its player and the RM."""
        self._about(actor, Line(text, topic, actor.key))

    def unmask(self, actor: Actor[SheetT], means: str) -> None:
        """Tell the RM what the title leaves out if `actor` is hidden."""
        if actor.hidden:
            self.note(f"It is {actor.true_name},{means}.", "", RM)

    def show(self, actor: Actor[SheetT], roll: Roll) -> None:
        """Add a roll that `actor` made."""
        self._mention(actor.side)
        self.parts.append(actor.rolling(roll))

    def update(self, actor: Actor[SheetT], sheet: SheetT) -> Actor[SheetT]:
        self._mention(actor.side)
        changed = self.actors[actor.key] = actor.having(sheet)
        return changed

    def change(self, actor: Actor[SheetT], **fields: Any) -> Actor[SheetT]:
        """Replace some fields of `actor`'s sheet."""
        sheet: Any = actor.sheet
        return self.update(actor, structs.replace(sheet, **fields))

    def latest(self, actor: Actor[SheetT]) -> Actor[SheetT]:
        return self.actors.get(actor.key, actor)

    def absorb(self, step: "Outcome[SheetT]") -> None:
        """Merge in one step of a long action, with its title as a heading."""
        heading = Heading(step.title, step.verdict, step.tone, side=step.side or "")
        self.include(replace(step, parts=[heading, *step.parts] if step.title else step.parts))

    def _about(self, actor: Actor[SheetT], line: Line) -> None:
        self._mention(actor.side)
        self.parts.append(structs.replace(line, about=actor.key, side=actor.side))

    def _mention(self, side: Allegiance | None) -> None:
        if self.side is None:
            self.side = side

    def include(self, step: "Outcome[SheetT]", seen_by: str = EVERYONE) -> None:
        """Merge in a step without a heading. A step with a basis can be overruled separately."""
        self._mention(step.side)
        own = 0
        if step.basis:
            self.steps.append(structs.replace(step.report(), parts=(), steps=(), seen_by=seen_by))
            own = len(self.steps)
        for part in step.parts:
            number = part.step + len(self.steps) if part.step else own
            self.parts.append(structs.replace(part, step=number) if number else part)
        self.steps += step.steps
        self.awards += step.awards
        self.actors |= step.actors
        self.renewed |= step.renewed
        self.seconds += step.seconds

    def for_rm_alone(self) -> "Outcome[SheetT]":
        self.parts = [structs.replace(part, seen_by=RM) for part in self.parts]
        self.steps = [structs.replace(step, seen_by=RM) for step in self.steps]
        return self

    def report(self) -> Report:
        return Report(
            self.title,
            self.verdict,
            self.tone,
            tuple(self.parts),
            tuple(self.awards),
            basis=to_builtins(self.basis),
            handover=self.handover,
            steps=tuple(self.steps),
            side=self.side or "",
        )
