"""Rolls that a player makes from the sheet, or that the GM calls for."""

from typing import Annotated, Literal

from msgspec import Meta, structs

from rules import things
from rules.degrees import Degree, graded
from rules.effects import adjustment
from rules.fields import Record, explained
from rules.outcome import Actor, Outcome, RuleContext
from rules.terrisi import fate, tables
from rules.terrisi.attributes import TITLES, AttributeName
from rules.terrisi.basis import Check
from rules.terrisi.house import House
from rules.terrisi.items import MAX_SKILL, Target
from rules.terrisi.rolls import Percentile, Pool, pool_of
from rules.terrisi.sheet import Sheet
from rules.terrisi.wounds import insist_able
from rules.words import count, signed

KINDS = {"attribute": "An attribute", "skill": "A skill", "fate": "Fate"}


class Ask(Record, frozen=True, kw_only=True):
    """One roll, in terms that suit any character. Each kind reads only its own fields."""

    kind: Annotated[Literal["attribute", "skill", "fate"], explained("Roll", "", KINDS)] = (
        "attribute"
    )
    attribute: Annotated[AttributeName, explained("Attribute", "", TITLES)] = "strength"
    target: Annotated[Target, explained("Target", "A die that shows this or more is a hit.")] = 4
    needed: Annotated[int, Meta(ge=1, le=tables.MOST), explained("Hits needed")] = 1
    skill: things.Ref | None = None
    modifier: Annotated[
        int,
        Meta(ge=-MAX_SKILL, le=MAX_SKILL),
        explained("Modifier", "Percentage points, added to the skill."),
    ] = 0
    degree: Degree | None = None  # The word that set the hits needed, or the modifier.

    def __post_init__(self) -> None:
        if self.kind == "skill" and not self.skill:
            raise ValueError("Name the skill to roll.")

    @property
    def subject(self) -> str:
        subjects = {"attribute": TITLES[self.attribute], "skill": self.skill, "fate": "Fate"}
        return str(subjects[self.kind])

    @property
    def title(self) -> str:
        """'Strength at 5+, 2 hits', 'Climbing −20%', 'Climbing (Hard)'."""
        if self.degree:
            at = f" at {self.target}+" if self.target != Ask().target else ""
            return graded(self.subject + at, self.degree)
        if self.kind == "attribute":
            hits = f", {count(self.needed, 'hit')}" if self.needed > 1 else ""
            return f"{self.subject} at {self.target}+{hits}"
        if self.kind == "skill" and self.modifier:
            return f"{self.subject} {signed(self.modifier)}%"
        return self.subject


def challenge(sheet: Sheet, ask: Ask) -> Pool | Percentile:
    """What this character would roll, with its `chance` and `terms`."""
    if ask.kind == "attribute":
        return pool_of(sheet, ask.attribute, ask.target, ask.needed)
    if ask.kind == "skill":
        known = sheet.skills.get(key := things.key_of(ask.skill))
        effects = adjustment(sheet, "percent", key)
        threshold = (known.percent if known else 0) + ask.modifier + effects.total
        return Percentile(threshold=threshold, effects=effects.words)
    return fate.temptation(sheet)


def check(
    context: RuleContext[House], actor: Actor[Sheet], ask: Ask, *, called: bool = False
) -> Outcome[Sheet]:
    if ask.kind == "fate":
        return fate.fate_roll(context, actor, called=called)
    insist_able(context, actor)
    key, subject, untrained = things.key_of(ask.skill), ask.subject, ""
    if ask.kind == "skill":
        known = actor.sheet.skills.get(key)
        subject, untrained = (known.name, "") if known else (subject, ", untrained")
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} rolls {subject}{untrained}")
    roll = challenge(actor.sheet, ask).roll(context.own_dice, subject)
    outcome.show(actor, structs.replace(roll, track=f"skill:{key}" if key else ask.attribute))
    outcome.basis = Check(actor.key)
    outcome.judge(roll.passed)
    return outcome
