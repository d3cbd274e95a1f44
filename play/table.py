"""A campaign as it stands now, loaded once however many people are looking at it."""

from collections.abc import Sequence
from typing import Any

from django.utils.functional import cached_property
from msgspec import structs

from campaigns import snapshots
from campaigns.log import undo
from campaigns.models import Audience, Campaign, Entry, Member
from campaigns.viewer import Viewer
from characters.lifecycle import audience_for
from characters.models import Character
from play import snapshot_parts
from play.combat.lineup import Lineup
from play.models import Call, Challenge, Encounter, Store
from rules import effects
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal


class TableState:
    """The state includes secrets, so panels must take only what their viewer may see."""

    def __init__(self, campaign: Campaign) -> None:
        self.campaign = campaign
        self.shared: dict[object, Any] = {}  # What was built for one screen, and others can use.

    @classmethod
    def of(cls, campaign: Campaign) -> "TableState":
        """Cached on the campaign instance, so that a view and its command share their rows."""
        table: TableState = campaign.table_state or cls(campaign)
        campaign.table_state = table
        return table

    @cached_property
    def members(self) -> list[Member]:
        return [seat for seat in snapshots.SEATS.of(self.campaign) if not seat.removed]

    @cached_property
    def encounters(self) -> list[Encounter]:
        return snapshot_parts.ENCOUNTERS.of(self.campaign)

    @cached_property
    def _running(self) -> Encounter | None:
        if not self.campaign.fight:
            return None
        return next((each for each in self.encounters if each.key == self.campaign.fight), None)

    @cached_property
    def characters(self) -> dict[str, Character]:
        """Every player's character and companion, and everyone in the fight."""
        return snapshot_parts.characters(
            self.campaign, self._running.fight.order if self._running else ()
        )

    @cached_property
    def lineup(self) -> Lineup | None:
        return Lineup(self._running, self.characters) if self._running else None

    @cached_property
    def able(self) -> set[str]:
        """Who can take turns, cached for panels. A command must ask `lineup` instead."""
        return self.fighting().able()

    @cached_property
    def current(self) -> str | None:
        """Whose turn it is, cached for panels."""
        return self.fighting().current(self.able)

    @cached_property
    def calls(self) -> list[Call]:
        return [call for call in snapshot_parts.CALLS.of(self.campaign) if not call.settled]

    @cached_property
    def challenges(self) -> list[Challenge]:
        return snapshot_parts.CHALLENGES.of(self.campaign)

    @cached_property
    def stores(self) -> list[Store]:
        """The shops that are open, and loot that waits for the RM."""
        return snapshot_parts.STORES.of(self.campaign)

    @cached_property
    def last_action(self) -> Entry | None:
        return undo.latest(self.campaign)

    @property
    def party(self) -> list[Character]:
        return self.players_characters(Character.Status.ACTIVE)

    @property
    def companions(self) -> list[Character]:
        everyone, active = self.characters.values(), Character.Status.ACTIVE
        return [each for each in everyone if each.is_companion and each.status == active]

    @property
    def party_and_companions(self) -> list[Character]:
        return [*self.party, *self.companions]

    def players_characters(self, *statuses: str) -> list[Character]:
        characters, kind = self.characters.values(), Character.Kind.PLAYER
        return [c for c in characters if c.kind == kind and c.status in statuses]

    def viewer(self, member: Member) -> Viewer:
        played = (each for each in self.characters.values() if each.is_played_by(member))
        return Viewer(member, {each.key: each.joined for each in played})

    def fighting(self) -> Lineup:
        if self.lineup is None:
            raise Refusal("There is no fight on.")
        return self.lineup

    def is_fighting(self, character: Character) -> bool:
        return self.lineup is not None and character.key in self.lineup.characters

    def conditions(self, character: Character) -> str:
        if not self.is_fighting(character):
            return ""
        return self.fighting().fight.combatants[character.key].conditions

    def actor(self, character: Character) -> Actor[Any]:
        """The character as an input to the rules. A hidden combatant goes unnamed."""
        if not self.is_fighting(character):
            return character.actor()
        return structs.replace(self.fighting().actor(character.key), sheet=character.sheet)

    def actors(self, characters: Sequence[Character]) -> list[Actor[Any]]:
        return [self.actor(character) for character in characters]

    def audience_for(self, character: Character) -> str:
        """Who is told what happens to a character: everyone, unless the character is hidden."""
        if not self.is_fighting(character):
            return audience_for(character)
        return Audience.SECRET if self.is_hidden(character) else Audience.PUBLIC

    def is_hidden(self, character: Character) -> bool:
        return self.lineup is not None and self.lineup.is_hidden(character.key)

    def opponent(self, character: Character) -> Actor[Any]:
        """The actor for a roll's opponent, who is unnamed unless the players can see them."""
        return character.actor(hidden=self.audience_for(character) != Audience.PUBLIC)

    def ends_turn(self, outcome: Outcome[Any]) -> bool:
        """Whether the outcome changes whose turn it is, as when someone falls or is stunned."""
        if self.lineup is None or self.lineup.characters.keys().isdisjoint(outcome.actors):
            return False
        key = self.lineup.current(self.lineup.able(outcome.actors))
        stopped = key in outcome.actors and effects.stopped_by(outcome.actors[key].sheet)
        return bool(stopped) or key != self.lineup.current()
