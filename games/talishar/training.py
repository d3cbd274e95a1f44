"""A course of training: a player asks for it, and the RM prices it and marks days missed."""

from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.writing import Action
from games.talishar.checks import find_trait, skills_known_to
from play.moves import Move
from rules.belongings import MAX_COINS
from rules.talishar import training
from rules.talishar.traits import SKILL, on_sheet

MOST_DAYS_MISSED = 365


class AskToTrain(Command, tag="talishar.ask-to-train"):
    for_players = True
    character: Key
    track: Key

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        sheet, skills = move.actor.sheet, skills_known_to(action.viewer, move.cast)
        subject = find_trait(sheet, self.track, skills)
        new = None if on_sheet(sheet, self.track) else skills[self.track.removeprefix(SKILL)]
        return move.log(EntryKind.TRAINING, training.ask(action.context, move.actor, subject, new))

    def odds(self, action: Action) -> dict[str, Any]:
        move = Move(action, self.character)
        sheet, skills = move.actor.sheet, skills_known_to(action.viewer, move.cast)
        subject = find_trait(sheet, self.track, skills)
        weeks = subject.level + 1
        test = training.final_check(action.context.house, sheet, subject, weeks)
        may_miss = training.restart_at(weeks) - 1
        return {"subject": subject, "weeks": weeks, "test": test, "may_miss": may_miss}


class BeginTraining(Command, tag="talishar.begin-training"):
    character: Key
    price: Annotated[int, Meta(ge=0, le=MAX_COINS)] = 0

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log(EntryKind.TRAINING, training.begin(action.context, move.actor, self.price))


class MissTraining(Command, tag="talishar.miss-training"):
    character: Key
    days: Annotated[int, Meta(ge=1, le=MOST_DAYS_MISSED)] = 1

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log(EntryKind.TRAINING, training.miss(action.context, move.actor, self.days))


class AbandonTraining(Command, tag="talishar.abandon-training"):
    for_players = True
    character: Key

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log(EntryKind.TRAINING, training.abandon(move.actor))
