"""The GM's one-click rulings, and rest."""

from typing import Annotated, Literal

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Entry
from campaigns.writing import Action
from characters.models import Character
from play.access import SomeKeys
from play.moves import Move, resting
from rules.terrisi import combat, fate, wounds

MOST_WOUNDS = 99
RULINGS = {
    "harmless": (EntryKind.WOUND, combat.dismiss),
    "dead": (EntryKind.WOUND, wounds.confirm_death),
    "spared": (EntryKind.WOUND, wounds.spare),
    "raised": (EntryKind.WOUND, wounds.raise_dead),
    "reprieved": (EntryKind.FATE, fate.reprieve),
    "demon": (EntryKind.FATE, fate.confirm_demon_spawn),
}

Wounds = Annotated[int, Meta(ge=0, le=MOST_WOUNDS)]


class Decide(Command, tag="terrisi.decide"):
    """The GM's ruling on waiting hits, a mortal wound, a death, or having no fate left."""

    character: Key
    ruling: Literal["harmless", "dead", "spared", "raised", "reprieved", "demon"]

    def run(self, action: Action) -> Entry:
        move, (kind, rule) = Move(action, self.character), RULINGS[self.ruling]
        outcome = rule(move.actor)
        if self.ruling == "demon":
            move.character.status = Character.Status.RETIRED
        return move.log_decision(kind, outcome)


class Rest(Command, tag="terrisi.rest"):
    who: SomeKeys
    wounds: Wounds = 0  # How many each location regains.

    def run(self, action: Action) -> Entry:
        group = resting(action, self.who)
        return group.log(EntryKind.REST, wounds.rest(action.context, group.actors, self.wounds))
