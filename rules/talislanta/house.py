"""House rules. The rulebook that we have gives none of these, so each default is supplied."""

from typing import Annotated, Literal

from msgspec import Meta

from rules.fields import Record, explained

Total = Annotated[int, Meta(ge=-50, le=100)]


class House(Record, frozen=True):
    failure_from: Annotated[
        Total,
        explained(
            "Failure starts at",
            "Any lower total is a mishap. The bands come from players' accounts of the game.",
        ),
    ] = 1
    partial_from: Annotated[
        Total, explained("Partial success starts at", "The lowest total that achieves anything.")
    ] = 6
    full_from: Annotated[
        Total, explained("Full success starts at", "The lowest total that achieves the intent.")
    ] = 11
    critical_from: Annotated[
        Total, explained("Critical success starts at", "The lowest total that achieves more.")
    ] = 20
    initiative: Annotated[
        Literal["once", "every round"],
        explained(
            "Initiative",
            "A d20 plus SPD sets the order of a fight.",
            {"once": "Rolled once per fight", "every round": "Rolled every round"},
        ),
    ] = "once"
    damage: Annotated[
        Literal["suggested", "at once"],
        explained(
            "A blow's damage",
            "The GM has the last word on it either way.",
            {
                "suggested": "Waits for the GM to accept or change it",
                "at once": "Comes off at once, and the GM may amend it",
            },
        ),
    ] = "suggested"
    rest: Annotated[
        Literal["entered", "constitution"],
        explained(
            "A night's rest heals",
            "The rulebook that we have says nothing of healing.",
            {"entered": "What the GM enters", "constitution": "3 + CON hit points, and at least 1"},
        ),
    ] = "entered"
    more_actions: Annotated[
        bool,
        explained(
            "A roll that succeeds earns another action",
            "Each further attack or casting is at −5 for every action so far in that turn. This "
            "is from outside the rulebook.",
        ),
    ] = False
    tiring: Annotated[
        bool,
        explained(
            "Spells tire their caster",
            "Past as many spells in a day as their WIL, each gives −1 to later castings until a "
            "night's rest. This is from outside the rulebook.",
        ),
    ] = False

    def __post_init__(self) -> None:
        if not self.failure_from < self.partial_from < self.full_from < self.critical_from:
            raise ValueError("Each result on the Action Table must start above the one before it.")


PRESETS = {
    "Our rulings": House(),
    "Less bookkeeping": House(damage="at once", rest="constitution"),
}
