"""The GM's awards of XP, and spending it on skills."""

from typing import Any

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind, Improved, Who
from campaigns.models import Entry
from campaigns.refusals import find_in
from campaigns.writing import Action
from characters import catalogue
from play.access import SomeKeys
from play.moves import Group, Move, Reason
from rules.clock import WEEK
from rules.talislanta import experience
from rules.talislanta.items import SkillKind


class AwardXP(Command, tag="talislanta.award-xp"):
    who: SomeKeys
    amount: int  # For each character. `experience.award` checks its limits.
    reason: Reason

    def run(self, action: Action) -> Entry:
        group = Group(action, self.who)
        return group.log(EntryKind.XP, experience.award(group.actors, self.amount, self.reason))


class SkillCommand(Command):
    for_players = True
    character: Key
    skill: Key


class ImproveSkill(SkillCommand, tag="talislanta.improve"):
    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        outcome = experience.improve(action.context, move.actor, self.skill)
        event = Improved(
            Who(move.actor.key, move.actor.name), move.actor.sheet.skills[self.skill].name
        )
        return move.log_as(EntryKind.TRAINING, outcome, event)


class LearnSkill(SkillCommand, tag="talislanta.learn"):
    def run(self, action: Action) -> Entry:
        move, skill = self._look_up(action)
        return move.log(EntryKind.TRAINING, experience.learn(action.context, move.actor, skill))

    def odds(self, action: Action) -> dict[str, Any]:
        move, skill = self._look_up(action)
        return {
            "xp": move.actor.sheet.experience.xp,
            "cost": experience.cost_to_learn(move.actor.sheet, skill),
            "ends": action.campaign.clock + skill.weeks * WEEK,
            "preferred": move.actor.sheet.prefers(skill.key),
        }

    def _look_up(self, action: Action) -> tuple[Move, SkillKind]:
        skills = catalogue.shelves(action.viewer, "skill")["skill"]
        return Move(action, self.character), find_in(skills, self.skill)


class AbandonStudy(SkillCommand, tag="talislanta.abandon"):
    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log(EntryKind.TRAINING, experience.abandon(move.actor, self.skill))
