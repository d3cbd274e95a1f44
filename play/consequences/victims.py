"""Those on whom a trap or the RM's hand falls, and logging it for whoever may know."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from characters.models import Character
from play.access import keys_of
from play.recording import record
from play.table import TableState
from rules import effects
from rules.abilities.model import Ability
from rules.abilities.results import Inflict
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.words import listed


class Victims:
    """The living among these characters. Players learn nothing of any whom they cannot see."""

    def __init__(self, action: Action, characters: Sequence[Character]) -> None:
        self.action, table = action, TableState.of(action.campaign)
        if not (living := [each for each in characters if not each.condition.gone]):
            states = (f"{each.name} is {each.condition.word}" for each in characters)
            raise Refusal(f"{listed(states)}.")
        self.seen = [each for each in living if table.audience_for(each) == Audience.PUBLIC]
        unseen = [each for each in living if each not in self.seen]
        self.cast = [*self.seen, *unseen]
        # If nobody is seen, the whole entry is secret, and so can name them.
        self.actors: list[Actor[Any]] = [
            *table.actors(self.seen),
            *(structs.replace(each, hidden=bool(self.seen)) for each in table.actors(unseen)),
        ]

    @property
    def names(self) -> str:
        return listed(each.name for each in self.seen or self.cast)

    def log(self, kind: EntryKind, ability: Ability, outcome: Outcome[Any], **log: Any) -> Entry:
        action = self.action
        for character in self.cast:
            action.read(character, "abilities", *["arms"] * bool(ability.damage))
        for result in ability.results:
            given = isinstance(result, Inflict) and action.context.effects.get(result.effect.key)
            if given and not effects.SECONDS.keys().isdisjoint([given.lasts, given.every]):
                action.read(action.campaign, "clock")
        log |= {"shown": keys_of(self.seen)} if self.seen else {"audience": Audience.SECRET}
        return record(action, kind, outcome, self.cast, **log)
