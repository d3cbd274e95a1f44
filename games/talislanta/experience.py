"""The GM's awards of XP, and spending it on skills."""

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.refusals import find_in
from campaigns.writing import Action
from characters import catalogue
from play.access import SomeKeys
from play.moves import Group, Move, Reason
from rules.talislanta import experience


class AwardXP(Command, tag="talislanta.award-xp"):
    game = "talislanta"
    who: SomeKeys
    amount: int  # For each. The rule has its limits.
    reason: Reason

    def run(self, action: Action) -> Entry:
        group = Group(action, self.who)
        return group.log(EntryKind.XP, experience.award(group.actors, self.amount, self.reason))


class SkillCommand(Command):
    game = "talislanta"
    for_players = True
    character: Key
    skill: Key


class ImproveSkill(SkillCommand, tag="talislanta.improve"):
    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        outcome = experience.improve(action.context, move.actor, self.skill)
        return move.log(EntryKind.TRAINING, outcome)


class LearnSkill(SkillCommand, tag="talislanta.learn"):
    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        skill = find_in(catalogue.shelves(action.viewer, "skill")["skill"], self.skill)
        return move.log(EntryKind.TRAINING, experience.learn(action.context, move.actor, skill))


class AbandonStudy(SkillCommand, tag="talislanta.abandon"):
    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log(EntryKind.TRAINING, experience.abandon(move.actor, self.skill))
