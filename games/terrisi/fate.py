"""Deeds, curses and fate rolls, and XP, which the evil do not earn."""

from collections.abc import Iterable
from typing import Annotated, Any, Literal

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters.models import Character
from play.access import SomeKeys, pick, present_among
from play.moves import Group, Move, Reason
from rules.terrisi import experience, fate
from rules.terrisi.sheet import MAX_XP


def can_do_deeds(present: Iterable[Character]) -> list[Character]:
    return [each for each in present if each.kind != Character.Kind.CREATURE]


class RecordDeed(Command, tag="terrisi.deed"):
    who: Key
    deed: Literal["good", "risk", "evil"]
    points: Annotated[int, Meta(ge=1, le=fate.MAX_DEEDS)]  # Of fate, or a number of good deeds.
    words: Reason = ""
    private: bool = False

    def run(self, action: Action) -> Entry:
        pick([self.who], can_do_deeds(present_among(action.viewer, [self.who])))
        move = Move(action, self.who)
        if self.deed == "good":
            outcome = fate.good_deed(move.actor, self.words, self.points)
        else:
            rule = fate.evil_deed if self.deed == "evil" else fate.risk_life
            outcome = rule(action.context, move.actor, self.points, self.words)
        return move.log(EntryKind.FATE, outcome, Audience.PRIVATE if self.private else "")

    def odds(self, action: Action) -> dict[str, Any]:
        sheet = Move(action, self.who).actor.sheet
        temptation = fate.temptation(sheet, self.points) if self.deed == "evil" else None
        return {"sheet": sheet, "temptation": temptation}


class UseCursedItem(Command, tag="terrisi.use-cursed"):
    for_players = True
    character: Key
    item: Key  # One of the sheet's `fate.cursed_items`.

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        action.read(move.character, "arms")
        return move.log(EntryKind.FATE, fate.use_cursed(action.context, move.actor, self.item))


class OfferFateRoll(Command, tag="terrisi.offer-fate-roll"):
    """The offer is private, since even its title would tell the table who has turned evil."""

    character: Key

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log(EntryKind.FATE, fate.offer_roll(move.actor), Audience.PRIVATE)


class RollFate(Command, tag="terrisi.roll-fate"):
    """Take up the GM's offer. The roll is private, as the offer is."""

    for_players = True
    character: Key

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        outcome = fate.fate_roll(action.context, move.actor)
        return move.log(EntryKind.FATE, outcome, Audience.PRIVATE)


class AwardXP(Command, tag="terrisi.award-xp"):
    """The card names nobody, so that the evil are passed over unnoticed."""

    who: SomeKeys
    amount: Annotated[int, Meta(ge=1, le=MAX_XP)]
    reason: Reason = ""

    def run(self, action: Action) -> Entry:
        group = Group(action, self.who)
        outcome = experience.award_xp(action.context, group.actors, self.amount, self.reason)
        return group.log(EntryKind.XP, outcome, shown=())
