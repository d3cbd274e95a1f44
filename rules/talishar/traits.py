"""Traits: one interface to attributes and skills, which are both rolled and both gain levels."""

from collections.abc import Mapping

from rules import things
from rules.fields import Record
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.report import Award
from rules.system import Track
from rules.talishar.items import ATTRIBUTES, MAX_LEVEL, AttributeName, SkillKind
from rules.talishar.sheet import Sheet

SKILL = "skill:"


class Trait(Record, frozen=True, kw_only=True):
    track: str  # An attribute's name, or SKILL and a skill's key.
    name: str
    attribute: AttributeName
    level: int  # An attribute's full level.
    current: int  # The level that is rolled.
    xp: int = 0
    cap: int | None = None
    trained_only: bool = False

    @property
    def is_skill(self) -> bool:
        return self.track.startswith(SKILL)

    @property
    def capped(self) -> bool:
        return self.level >= (self.cap or MAX_LEVEL)

    @property
    def next_level_xp(self) -> int:
        return level_cost(self.level)


def level_cost(level: int) -> int:
    return (level + 1) * 100


def trait(sheet: Sheet, track: str, catalogue: Mapping[str, SkillKind] | None = None) -> Trait:
    """A skill that the sheet lacks is at level 0, if the campaign's catalogue has it."""
    if track in ATTRIBUTES:
        a = sheet.attributes[track]
        return Trait(
            track=track,
            name=track.title(),
            attribute=track,
            level=a.full,
            current=a.current,
            xp=a.xp,
            cap=a.cap,
        )
    key = track.removeprefix(SKILL)
    known = sheet.skills.get(key)
    kind = known or (catalogue or {}).get(key)
    if kind is None:
        raise Refusal("That skill is no longer on the sheet or in the catalogue.")
    level, xp = (known.level, known.xp) if known else (0, 0)
    return Trait(
        track=SKILL + key,
        name=kind.name,
        attribute=kind.attribute,
        level=level,
        current=level,
        xp=xp,
        cap=kind.cap,
        trained_only=kind.trained_only,
    )


def traits(sheet: Sheet) -> list[Trait]:
    skills = (SKILL + key for key, _ in things.by_name(sheet.skills))
    return [trait(sheet, track) for track in (*ATTRIBUTES, *skills)]


def tracks(sheet: Sheet) -> dict[str, Track]:
    return {t.track: Track(t.name, t.level, t.xp) for t in traits(sheet)}


def on_sheet(sheet: Sheet, track: str) -> bool:
    return track in ATTRIBUTES or track.removeprefix(SKILL) in sheet.skills


def unperceiving(sheet: Sheet, subject: Trait) -> bool:
    return subject.attribute == "perception" and sheet.attributes["perception"].full == 0


def set_level(sheet: Sheet, subject: Trait, level: int, xp: int) -> Sheet:
    if subject.is_skill:
        return sheet.with_skill(subject.track.removeprefix(SKILL), level=level, xp=xp)
    current = subject.current + level - subject.level
    return sheet.with_attribute(subject.attribute, full=level, current=current, xp=xp)


def carried_over(subject: Trait, xp: int) -> tuple[int, int]:
    """The level and XP left once `xp` has bought every level that it can."""
    level, cap = subject.level, subject.cap or MAX_LEVEL
    while level < cap and xp >= level_cost(level):
        xp -= level_cost(level)
        level += 1
    return level, 0 if level >= cap else xp


def award(outcome: Outcome[Sheet], actor: Actor[Sheet], earned: Award) -> Actor[Sheet]:
    """Give XP and any levels that it buys. Creatures last one fight, so they keep none."""
    if actor.kind == "creature" or earned.amount <= 0 or not on_sheet(actor.sheet, earned.track):
        return actor
    subject = trait(actor.sheet, earned.track)
    if subject.level == 0 or unperceiving(actor.sheet, subject):
        return actor
    if subject.capped:
        outcome.confide(actor, f"{actor.true_name}'s {subject.name} is at its cap: no XP.", "xp")
        return actor
    level, xp = carried_over(subject, subject.xp + earned.amount)
    if level > subject.level:
        # XP stops at a cap, and the log must add up to what the sheet holds.
        kept = sum(map(level_cost, range(subject.level, level))) + xp - subject.xp
        earned = Award(earned.character, earned.track, kept)
    outcome.awards.append(earned)
    outcome.tell(actor, f"{actor.true_name} gains {earned.amount} {subject.name} XP.", "xp")
    if level > subject.level:
        outcome.tell(actor, f"{actor.true_name}'s {subject.name} rises to {level}!", "level")
    return outcome.update(actor, set_level(actor.sheet, subject, level, xp))


def take_back(outcome: Outcome[Sheet], actor: Actor[Sheet], earned: Award) -> None:
    """Remove XP that a ruling has cancelled, and a level if that XP bought one."""
    if not on_sheet(actor.sheet, earned.track):
        return
    subject = trait(actor.sheet, earned.track)
    level, xp = subject.level, subject.xp - earned.amount
    while xp < 0 and level > 1:
        level -= 1
        xp += level_cost(level)
    outcome.awards.append(Award(earned.character, earned.track, -earned.amount))
    outcome.tell(actor, f"{actor.true_name} gives back {earned.amount} {subject.name} XP.", "xp")
    outcome.update(actor, set_level(actor.sheet, subject, level, max(0, xp)))
