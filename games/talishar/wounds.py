"""Death and rest."""

from typing import Annotated, Literal

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.writing import Action
from play.access import SomeKeys
from play.moves import Move, resting
from rules.clock import HOUR, REST
from rules.talishar import rest, wounds

FATES = {"dead": wounds.confirm_death, "unconscious": wounds.spare, "raised": wounds.raise_dead}
LONGEST_INTERRUPTED = REST // HOUR - 1


class DecideFate(Command, tag="talishar.fate"):
    character: Key
    ruling: Literal["dead", "unconscious", "raised"]

    def run(self, action: Action) -> Entry:
        move = Move(action, self.character)
        return move.log_decision(EntryKind.DEATH, FATES[self.ruling](move.actor))


class Rest(Command, tag="talishar.rest"):
    who: SomeKeys
    interrupted: Annotated[int, Meta(ge=1, le=LONGEST_INTERRUPTED)] | None = None  # In hours.
    until_healed: bool = False

    def run(self, action: Action) -> Entry:
        group = resting(action, self.who)
        if self.interrupted:
            return group.log(EntryKind.REST, rest.interrupted(group.actors, self.interrupted))
        rule = rest.rest_until_healed if self.until_healed else rest.rest
        return group.log(EntryKind.REST, rule(action.context, group.actors))
