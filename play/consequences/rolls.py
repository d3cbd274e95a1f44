"""What a card in the log has to apply: its totals, or who passed and who failed."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from msgspec import convert

from campaigns.log import dependence
from campaigns.log.cards import may_apply
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.viewer import Viewer
from campaigns.writing import Action
from play.access import entry_of
from rules.abilities.using import Saves
from rules.refusal import Refusal

RESULT = "result"  # The aspect of a roll that an application reads, and that a ruling changes.


class Rolled(NamedTuple):
    """A card's rolls, as they stand after any rulings and undo."""

    card: Entry
    rolls: list[Entry]  # Every answer to the card's call, or else its own roll.

    @classmethod
    def of(cls, viewer: Viewer, key: str) -> "Rolled":
        card, log = entry_of(viewer, key), viewer.campaign.entries.all()
        if not may_apply(viewer, card):
            raise Refusal("That card has no roll to apply.")
        if not log.standing().filter(pk=card.pk).exists():
            raise Refusal("That roll has been undone.")
        roll = card.about if card.kind == EntryKind.REVEAL and card.about else card
        answers = dependence.grouped_with(roll, log).exclude(kind=EntryKind.CALL)
        ids = [*answers.standing().values_list("pk", flat=True), roll.pk]
        # Once a roll is revealed, the rulings are on the entry that revealed it.
        reveals = log.filter(about__in=ids, kind=EntryKind.REVEAL)
        return cls(card, list((log.filter(pk__in=ids) | reveals).counted()))

    @property
    def totals(self) -> list[int]:
        """Of free dice. A check's total is no amount of anything."""
        free = (each for each in self.rolls if not each.cast)
        numbers = (roll.numbers for each in free for roll in each.amounts_to.rolls)
        return [each["total"] for each in numbers if "total" in each]

    @property
    def passed(self) -> dict[str, bool]:
        return {key: passed for each in self.rolls for key, passed in passes(each).items()}

    def concerning(self, keys: Collection[str]) -> list[Entry]:
        """The card, and the rolls that were these characters' or nobody's."""
        theirs = (e for e in self.rolls if not (own := passes(e)) or own.keys() & set(keys))
        return [self.card, *theirs]


def passes(entry: Entry) -> dict[str, bool]:
    """Whether each who rolled passed, by key. Fetch the entry with `as_they_stand`."""
    report = entry.amounts_to
    if entry.kind == EntryKind.HAZARD:
        basis = convert(report.basis, Saves) if report.verdict and report.basis else Saves()
        return {each.target: each.succeeded for each in basis.landings}
    return {entry.cast[0]: report.tone != "bad"} if entry.cast and report.tone else {}


def rest_on(action: Action, rolls: Iterable[Entry]) -> None:
    """Have the next entry go if one of these is undone, or is ruled to have gone otherwise."""
    for roll in rolls:
        action.follow(roll, RESULT)
