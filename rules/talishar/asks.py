"""A check that the RM calls for, in terms that suit any character."""

from typing import Annotated

from msgspec import Meta

from rules.degrees import Degree, graded
from rules.fields import Record
from rules.talishar.items import SkillKind
from rules.talishar.sheet import Sheet
from rules.talishar.traits import Trait, trait
from rules.words import signed

MAX_TASK = 999


class Task(Record, frozen=True):
    """A task level, or its distance from the level of whoever rolls."""

    level: Annotated[int, Meta(ge=-MAX_TASK, le=MAX_TASK)] = 0
    relative: bool = True

    def faced_by(self, subject: Trait) -> int:
        return max(0, self.level + (max(0, subject.current) if self.relative else 0))

    def __str__(self) -> str:
        if not self.relative:
            return f"task level {self.level}"
        return f"own level {signed(self.level)}" if self.level else "own level"


class Ask(Record, frozen=True, kw_only=True):
    track: str
    skill: SkillKind | None = None  # For whoever lacks it, and so rolls untrained.
    task: Task = Task()
    modifier: Annotated[int, Meta(ge=-MAX_TASK, le=MAX_TASK)] = 0
    degree: Degree | None = None  # The word that set the task.

    @property
    def title(self) -> str:
        name = self.skill.name if self.skill else self.track.title()
        what = graded(name, self.degree) if self.degree else f"{name} at {self.task}"
        return what + (f", {signed(self.modifier)}" if self.modifier else "")

    def subject(self, sheet: Sheet) -> Trait:
        return trait(sheet, self.track, {self.skill.key: self.skill} if self.skill else {})
