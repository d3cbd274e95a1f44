"""Rewording entries: the titles of sequels, and a roll without the text typed with it."""

from contextlib import suppress
from functools import lru_cache

from msgspec import structs

from campaigns.log.events import EntryKind
from campaigns.models import Entry
from rules.notation.formula import Throw, title_of, untagged
from rules.notation.parser import parse
from rules.refusal import Refusal
from rules.report import Line, Report, Roll
from rules.words import minus


def title_about(kind: str, title: str, referee: str) -> str:
    """The title for a ruling, an undo or a reveal of the entry that has this `title`."""
    if kind == EntryKind.RULING:
        return f"The {referee} rules on “{title}”"
    return f"Undone: {title}" if kind == EntryKind.UNDO else f"Revealed: {title}"


def has_words(entry: Entry) -> bool:
    """Whether the entry is a typed roll that came with text: a sentence, a label or a tag."""
    roll = next(entry.report.rolls, None) if entry.kind == EntryKind.DICE else None
    return roll is not None and dice_alone(entry.report, roll.name) != entry.report


def dice_alone(report: Report, roller: str) -> Report:
    """A report of free dice, built again from its formulas and faces."""
    rolls = [_bare(roll, roller) for roll in report.rolls]
    rulings = (part for part in report.parts if isinstance(part, Line) and part.topic == "ruling")
    title = title_of(roller, [roll.subject for roll in rolls])
    return structs.replace(report, title=title, parts=(*rolls, *rulings))


def _bare(roll: Roll, roller: str) -> Roll:
    throw = _throw(roll.subject)
    formula = throw and untagged(throw.formula)
    roll = structs.replace(roll, name=roller, subject=str(formula or "dice"))
    if throw and formula == throw.formula:
        return roll
    # The working repeats each tag, so only its total can stay.
    total = roll.numbers.get("total")
    return structs.replace(roll, arithmetic="" if total is None else minus(total))


@lru_cache(maxsize=1024)
def _throw(notation: str) -> Throw | None:
    """A typed roll's subject is its dice notation. An imported one may not parse: None."""
    with suppress(Refusal):
        throw = parse(notation).throws[0]
        if notation.startswith(str(throw.formula)):
            return throw
    return None
