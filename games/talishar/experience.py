"""The RM's awards of XP."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.refusals import find_in
from campaigns.writing import Action
from characters.models import Character
from games.talishar.checks import track_names
from play.access import SomeKeys
from play.moves import Group, Reason
from play.table import TableState
from rules import things
from rules.talishar.experience import MAX_AWARD, award_xp
from rules.talishar.traits import SKILL


class AwardXP(Command, tag="talishar.award-xp"):
    """An award to a secret skill is told only to those who gain by it."""

    who: SomeKeys
    track: Key
    amount: Annotated[int, Meta(ge=1, le=MAX_AWARD)]  # For each character.
    reason: Reason = ""

    def run(self, action: Action) -> Entry:
        group = Group(action, self.who)
        name = find_in(tracks_of(TableState.of(action.campaign).party_and_companions), self.track)
        outcome = award_xp(group.actors, self.track, name, self.amount, self.reason)
        for character in group.cast:
            action.read(character, self.track)
        gainers = list(outcome.actors)
        secrets = action.campaign.items.filter(kind="skill", secret=True)
        is_secret = any(SKILL + skill.thing == self.track for skill in secrets)
        audience = Audience.PRIVATE if is_secret else Audience.PUBLIC
        return group.log(EntryKind.XP, outcome, audience=audience, readers=gainers, shown=gainers)


def tracks_of(party: Iterable[Character]) -> dict[str, str]:
    """The names of the attributes, and of the skills that any of them has."""
    skills = {key: skill for each in party for key, skill in each.sheet.skills.items()}
    return track_names(dict(things.by_name(skills)))
