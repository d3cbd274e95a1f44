"""Giving an NPC or a creature to a player, and taking it back."""

from collections.abc import Iterable
from typing import Annotated, Any

from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.game import CREATURE
from campaigns.log.events import EntryKind, Passage
from campaigns.models import Member
from campaigns.refusals import find, find_in
from campaigns.writing import Action
from characters import catalogue
from characters.models import Character
from characters.models.character import NOTES_LENGTH
from characters.npcs import creature_sheet
from characters.signals import renaming
from play.access import pick, present_among
from play.combat.combatants import set_hidden
from play.combat.lineup import Lineup
from play.recording import record
from play.signals import befriending
from play.table import TableState
from rules.fields import NAME_LENGTH
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.sheets import Sheet


def givable(present: Iterable[Character]) -> list[Character]:
    return [c for c in present if c.kind != Character.Kind.PLAYER and not c.condition.gone]


class GiveCompanion(Command, tag="companion.give"):
    """Give someone who is present, or else a new copy of a `creature` from the catalogue."""

    player: Key
    character: Key = ""
    creature: Key = ""
    name: Annotated[str, Meta(max_length=NAME_LENGTH)] = ""  # If it is to have a new one.

    def run(self, action: Action) -> Character:
        player = find(action.campaign.members.present(), key=self.player)
        companion = self._existing(action) if self.character else self._spawned(action)
        if companion.player == player and self.name.strip() in ("", companion.name):
            return companion
        lineup = TableState.of(action.campaign).lineup
        if lineup and (companion.is_companion or companion.key not in lineup.characters):
            lineup = None
        if lineup and lineup.is_hidden(companion.key):
            set_hidden(action, lineup, companion.key, hidden=False)
        # The players have yet to hear the name of anyone but a companion or a combatant.
        known_as = companion.name if lineup or companion.is_companion else ""
        if not companion.is_companion:
            _befriend(action, companion, lineup)
        self._rename(companion)
        _hand_to(action, player, companion, known_as, lineup)
        return companion

    def _existing(self, action: Action) -> Character:
        [found] = pick([self.character], givable(present_among(action.viewer, [self.character])))
        return found

    def _spawned(self, action: Action) -> Character:
        if not self.creature:
            raise Refusal("Choose an NPC or a creature.")
        shelves = catalogue.shelves(action.viewer)
        creature = find_in(shelves[CREATURE], self.creature)
        name = self.name.strip() or creature.name
        copy = Character(campaign=action.campaign, name=name, kind=Character.Kind.CREATURE)
        copy.sheet = creature_sheet(action.campaign, creature, shelves)
        action.add(copy)
        return copy

    def _rename(self, companion: Character) -> None:
        was, companion.name = companion.name, self.name.strip() or companion.name
        if companion.name != was:
            renaming.send(Character, row=companion, was=was)


class TakeBackCompanion(Command, tag="companion.take-back"):
    """It becomes an NPC, even if it began as a creature. In a fight, it keeps its side."""

    character: Key

    def run(self, action: Action) -> None:
        table = TableState.of(action.campaign)
        companion = find_in(table.characters, self.character)
        if not companion.is_companion:
            raise Refusal(f"{companion.name} is not a companion.")
        whose = f"{companion.player}'s" if companion.player else "a"
        companion.kind, companion.player, companion.joined = Character.Kind.NPC, None, 0
        # Only those who are with the party can answer a called roll.
        waiting = [call for call in table.calls if call.character_id == companion.pk]
        for call in waiting:
            call.settled = True
        action.change(companion, *waiting)
        outcome: Outcome[Any] = Outcome(f"{companion.name} is no longer {whose} companion.")
        record(action, EntryKind.CHARACTER, outcome, [companion], Passage(companion.key, "retired"))


def _befriend(action: Action, character: Character, running: Lineup | None) -> None:
    """It changes sides in every fight that has begun. Others take it in as they start."""
    character.kind, character.joined = Character.Kind.COMPANION, action.campaign.length
    character.insist_room_in_party()
    _keep_description(action, character)
    for encounter in TableState.of(action.campaign).encounters:
        if encounter.begun and character.key in encounter.fight.combatants:
            lineup = running if running and encounter.is_running else Lineup.load(encounter)
            lineup.fight = lineup.fight.changing(
                character.key, side="party", targets=(), copy_of="", creature="", hidden=False
            )
            action.change(lineup.encounter)
    befriending.send(Character, action=action, character=character)


def _keep_description(action: Action, character: Character) -> None:
    """The RM wrote it for themselves, so it moves from the sheet to their own notes."""
    sheet = character.sheet
    if not (isinstance(sheet, Sheet) and (description := sheet.nature.description)):
        return
    if description not in character.notes:
        notes = f"{character.notes}\n\n{description}".strip()
        if len(notes) > NOTES_LENGTH:
            raise Refusal(f"Your notes on {character.name} have no room for its description.")
        character.notes = notes
        action.store(character, "notes")
    character.sheet = structs.replace(sheet, nature=structs.replace(sheet.nature, description=""))


def _hand_to(
    action: Action, player: Member, companion: Character, known_as: str, lineup: Lineup | None
) -> None:
    companion.player = player
    action.change(companion)
    who = companion.name if known_as in ("", companion.name) else f"{known_as}, now {companion},"
    outcome: Outcome[Any] = Outcome(f"{who} becomes {player}'s companion.")
    joins = Passage(companion.key, "active")
    record(action, EntryKind.CHARACTER, outcome, [companion], joins, lineup=lineup)
