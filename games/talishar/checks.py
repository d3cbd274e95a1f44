"""Checks of an attribute or a skill, against a task level or a rival."""

from collections.abc import Iterable
from typing import Any

from campaigns.commands import Command, Key
from campaigns.models import Audience, Entry
from campaigns.refusals import NotFound
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue
from characters.models import Character
from play.access import present
from play.moves import Modifier, Move
from rules import things
from rules.refusal import Refusal
from rules.talishar import checks
from rules.talishar.asks import Task
from rules.talishar.items import ATTRIBUTES, SkillKind
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL, Trait, trait


class MakeCheck(Command, tag="talishar.check"):
    for_players = True
    character: Key
    track: Key
    task: Task = Task()  # An opposed check has none.
    modifier: Modifier = 0
    audience: Audience | None = None  # By default, whoever can see the character.
    rival: Key = ""
    rival_track: Key = ""  # By default, the same as `track`.

    def run(self, action: Action) -> Entry:
        move, subject, theirs = self._look_up(action)
        context, called = action.context, action.viewer.is_rm
        if theirs:
            sides = move.actor, subject, move.targets[0], theirs
            outcome = checks.opposed(context, *sides, self.modifier, called=called)
        else:
            task = self.task.faced_by(subject)
            outcome = checks.check(context, move.actor, subject, task, self.modifier, called=called)
        return move.log_check(outcome, self.audience or move.table.audience_for(move.character))

    def odds(self, action: Action) -> dict[str, Any]:
        move, subject, theirs = self._look_up(action)
        viewer, house, sheet = action.viewer, action.context.house, move.actor.sheet
        if not theirs:
            task = self.task.faced_by(subject)
            test = checks.challenge(house, sheet, subject, task, self.modifier)
            keeps = not subject.capped and move.actor.kind != "creature"
            return {"test": test, "earns": keeps and (viewer.is_rm or house.check_xp == "every")}
        ours = checks.opposed_challenge(house, sheet, subject, self.modifier)
        if not move.others[0].is_held_by(viewer):
            return {"ours": ours}
        against = checks.opposed_challenge(house, move.targets[0].sheet, theirs)
        win, tie = checks.opposed_odds(ours, against)
        return {"ours": ours, "theirs": against, "win": win, "tie": tie}

    def _look_up(self, action: Action) -> tuple[Move, Trait, Trait | None]:
        """The move, what the character rolls, and what any rival rolls."""
        move = Move(action, self.character, [self.rival] if self.rival else [])
        if self.rival == self.character:
            raise Refusal("An opposed check takes two characters.")
        viewer = action.viewer
        others = present(viewer) if viewer.is_rm and self.rival else []
        skills = skills_known_to(viewer, [move.character, *others])
        subject = find_trait(move.actor.sheet, self.track, skills)
        if not self.rival:
            return move, subject, None
        theirs = find_trait(move.targets[0].sheet, self.rival_track or self.track, skills)
        return move, subject, theirs


def skills_known_to(viewer: Viewer, characters: Iterable[Character]) -> dict[str, SkillKind]:
    """The catalogue's skills, and any others that these characters have."""
    skills = dict(catalogue.shelves(viewer, "skill")["skill"])
    for character in characters:
        for key, skill in character.sheet.skills.items():
            if key not in skills:
                fields = {name: getattr(skill, name) for name in SkillKind.__struct_fields__}
                skills[key] = SkillKind(**fields)
    return dict(things.by_name(skills))


def track_names(skills: dict[str, SkillKind]) -> dict[str, str]:
    attributes: dict[str, str] = {name: name.title() for name in ATTRIBUTES}
    return attributes | {SKILL + key: kind.name for key, kind in skills.items()}


def find_trait(sheet: Sheet, track: str, skills: dict[str, SkillKind]) -> Trait:
    """An attribute or one of `skills`. Any other skill on the sheet may be a secret."""
    if track not in track_names(skills):
        raise NotFound
    return trait(sheet, track, skills)
