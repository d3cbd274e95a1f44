from collections.abc import Mapping
from typing import Any, Self

from django.utils.functional import cached_property

from campaigns.viewer import Viewer
from characters.models import Character
from play.models import Encounter
from rules import turns
from rules.names import in_order
from rules.outcome import Actor
from rules.sheets import actions_a_turn
from rules.turns import Fight


class Lineup:
    """An encounter, with the characters who are in it."""

    def __init__(self, encounter: Encounter, characters: Mapping[str, Character]) -> None:
        self.encounter, self._fight = encounter, encounter.fight
        self.characters = {key: characters[key] for key in self._fight.order}
        self.turn_ended = False  # And the turn has yet to be handed over.

    @classmethod
    def load(cls, encounter: Encounter) -> Self:
        rows = encounter.campaign.characters.filter(key__in=encounter.fight.order)
        return cls(encounter, {character.key: character for character in rows})

    @property
    def fight(self) -> Fight:
        return self._fight

    @fight.setter
    def fight(self, fight: Fight) -> None:
        self._fight = self.encounter.fight = fight

    @cached_property
    def away(self) -> dict[str, Character]:
        """Those who have left the fight, and are still in play."""
        rows = self.encounter.campaign.characters.existing().filter(
            key__in=self.fight.away, status=Character.Status.ACTIVE
        )
        return {character.key: character for character in rows}

    def is_hidden(self, key: str) -> bool:
        return key in self.fight.combatants and self.fight.combatants[key].hidden

    def in_view(self) -> list[str]:
        return [key for key in self.fight.order if not self.is_hidden(key)]

    def actor(self, key: str) -> Actor[Any]:
        if key in self.fight.away:
            # The players cannot see what becomes of a foe who has gone.
            return self.away[key].actor(hidden=not self.away[key].is_with_party)
        is_foe = self.fight.combatants[key].side == "foes"
        return self.characters[key].actor(hidden=self.is_hidden(key), side="foes" if is_foe else "")

    def actors(self) -> dict[str, Actor[Any]]:
        return {key: self.actor(key) for key in self.fight.order}

    def able(self, changed: Mapping[str, Actor[Any]] | None = None) -> set[str]:
        """Who can take turns, counting sheets that have `changed` but are not yet stored."""
        changed = changed or {}
        stored = {k for k, c in self.characters.items() if k not in changed and c.condition.able}
        return stored | turns.able(self.encounter.campaign.system, changed)

    def lurking(self) -> set[str]:
        """The RM's hidden combatants. The turn order skips them, or it would reveal them."""
        rms = (key for key, c in self.characters.items() if not c.is_with_party)
        return set(filter(self.is_hidden, rms))

    def current(self, able: set[str] | None = None) -> str | None:
        return self.fight.current((self.able() if able is None else able) - self.lurking())

    def end_turn(self, key: str) -> None:
        self.fight, self.turn_ended = self.fight.with_turn_taken(key), True

    def take_action(self, key: str, sheet: Any, *, earns_another: bool = False) -> None:
        """`sheet` is as it was before, so an effect that adds actions counts from the next turn."""
        allowed = self.fight.combatants[key].taken + 2 if earns_another else actions_a_turn(sheet)
        self.fight = self.fight.with_action_taken(key, allowed)
        self.turn_ended = True  # Even amid a turn, since its taker may have fallen.

    def seen_by(self, viewer: Viewer) -> list[Character]:
        """In turn order. A hidden character is seen by whoever holds its sheet."""
        return [
            self.characters[key]
            for key in self.fight.order
            if not self.is_hidden(key) or self.characters[key].is_held_by(viewer)
        ]

    def targets_for(self, viewer: Viewer, key: str) -> list[Character]:
        """The living, foes first. They go by name, since the turn order changes each round."""
        others = [c for c in self.seen_by(viewer) if c.key != key and not c.condition.gone]
        return sorted(others, key=lambda c: (not self.opposes(key, c.key), in_order(c.name)))

    def opposes(self, key: str, other: str) -> bool:
        return self.fight.combatants[key].side != self.fight.combatants[other].side
