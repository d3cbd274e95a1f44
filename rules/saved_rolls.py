"""Rolls that a player keeps on their sheet, such as `1d6 + Magic`."""

import re
from typing import Any

from rules import formulas
from rules.formulas import Formula
from rules.notation.formula import Request, Throw
from rules.notation.parser import parse_sum
from rules.notation.scanner import Text
from rules.things import Ref, Thing

# A number in brackets that needs none, as it is neither an argument nor a count of dice.
_BRACKETED = re.compile(r"(?<!\w)\((\d+)\)(?! ?d[\d%])")


class SavedRoll(Thing, frozen=True, kw_only=True):
    dice: Formula

    def __post_init__(self) -> None:
        super().__post_init__()
        if formulas.LEVEL in self.dice.text or formulas.uses_dealt(self.dice):
            raise ValueError("Only an ability has a level, or damage dealt.")
        if not formulas.has_dice(self.dice):
            raise ValueError("A roll needs dice, such as 2d6.")

    def request(self, sheet: formulas.Numbers) -> Request:
        """It is rolled as dice in the chat are, so its total may be below 0."""
        text = self.dice.text_with(lambda source, ref: f"({sheet.number(source, ref.key)})")
        formula = parse_sum(Text(_BRACKETED.sub(r"\1", text), has_names=True))
        return Request((Throw(formula),), self.name)


def names_on(sheet: Any, attributes: list[Ref]) -> formulas.Names:
    """What a roll on this sheet may name."""
    return {
        "attributes": attributes,
        "skills": [Ref(key=key, name=skill.name) for key, skill in sheet.skills.items()],
        "counters": [Ref(key=key, name=counter.name) for key, counter in sheet.counters.items()],
    }
