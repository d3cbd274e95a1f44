"""Creating, retiring and handing over characters, in any game."""

from typing import Any

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind, Passage
from campaigns.models import Audience, Entry, Member
from campaigns.refusals import find
from campaigns.writing import Action
from characters.access import held, owned
from characters.models import Character
from characters.outcomes import record
from characters.signals import retiring
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import Part, Report
from rules.supplies import supplied


def audience_for(character: Character) -> str:
    """Who sees log entries about a character. Those about an NPC are secret."""
    return Audience.PUBLIC if character.is_with_party else Audience.SECRET


def begin(
    action: Action, name: str, sheet: Any, *, npc: bool = False, notes: str = ""
) -> Character:
    """Create a draft. The caller must then log it, with `log_rolls` or `finish`."""
    if not action.viewer.is_rm and (draft := draft_of(action.member)):
        raise Refusal(
            f"Finish {draft.name} first. Only the {action.system.referee} can discard it."
        )
    character = Character(
        campaign=action.campaign,
        name=name,
        kind=Character.Kind.NPC if npc else Character.Kind.PLAYER,
        status=Character.Status.DRAFT,
        player=None if npc else action.member,
        notes=notes,
    )
    character.insist_room_in_party()
    character.sheet = sheet
    action.add(character)
    return character


def draft_of(member: Member) -> Character | None:
    """A player has one draft at a time, since starting again would be a free re-roll."""
    return member.characters.existing().filter(status=Character.Status.DRAFT).first()


def log_rolls(action: Action, draft: Character, outcome: Outcome[Any]) -> None:
    record(action, EntryKind.CHARACTER, outcome, [draft], audience=audience_for(draft))


def revise(action: Action, draft: Character, sheet: Any, news: str) -> Entry | None:
    """Store one step of creation on the draft's sheet, and log it for its player and the RM."""
    if sheet == draft.sheet:
        return None
    draft.sheet = sheet
    action.change(draft)
    report, keys = Report(f"{draft.name}: {news}."), [draft.key]
    return action.log(
        EntryKind.CHARACTER, report, audience=Audience.PRIVATE, readers=keys, cast=keys
    )


def finish_with(action: Action, draft: Character, outcome: Outcome[Any]) -> None:
    """Like `finish`, but the final sheet comes from a rule's outcome."""
    draft.insist_room_in_party()
    draft.status = Character.Status.ACTIVE
    action.change(draft)
    made = outcome.latest(draft.actor())
    sheet, given = supplied(None, made.sheet, action.context.counters, draft.key, draft.name)
    outcome.update(made, sheet)
    outcome.parts += given
    joined = Passage(draft.key, "active")
    record(action, EntryKind.CHARACTER, outcome, [draft], joined, audience=audience_for(draft))


def finish(action: Action, draft: Character, sheet: Any, how: str = "") -> None:
    draft.insist_room_in_party()
    sheet, _ = supplied(None, sheet, action.context.counters)
    draft.sheet, draft.status = sheet, Character.Status.ACTIVE
    joins = "joins the party" if draft.is_with_party else "is ready"
    _log(action, draft, f"{draft.name} {joins}{how and ', '}{how}.")


class DiscardDraft(Command, tag="character.discard"):
    character: Key

    def run(self, action: Action) -> None:
        draft = held(action.viewer, self.character, status=Character.Status.DRAFT)
        draft.void = True
        _log(action, draft, f"{draft.name} is discarded unfinished.")


class RetireCharacter(Command, tag="character.retire"):
    for_players = True
    character: Key
    restore: bool = False  # Return the character to play instead.

    def run(self, action: Action) -> None:
        character = owned(action.viewer, self.character)
        status = Character.Status.ACTIVE if self.restore else Character.Status.RETIRED
        if character.status not in (status, Character.Status.DRAFT):
            character.status = status
            news = f"{character.name} {'returns to play' if self.restore else 'retires'}."
            outcome: Outcome[Any] = Outcome(news)
            if self.restore:
                character.insist_room_in_party()
            else:
                retiring.send(Character, action=action, character=character, outcome=outcome)
            _log(action, character, news, outcome.report().parts)


class AssignCharacter(Command, tag="character.assign"):
    """Hand over or lend a character. A blank key means nobody, and None means no change."""

    for_players = True
    character: Key
    player: Key | None = None
    borrower: Key | None = None

    def run(self, action: Action) -> Character:
        character = owned(action.viewer, self.character, kind=Character.Kind.PLAYER)
        members = action.campaign.members.present()
        player = find(members, key=self.player) if self.player else None
        borrower = find(members, key=self.borrower) if self.borrower else None
        if self.player is not None and player != character.player:
            news = f"passes from {character.player or 'nobody'} to {player or 'nobody'}"
            character.player, character.borrower = player, None
            _log_holders(action, character, news)
        borrower = None if borrower == character.player else borrower
        if self.borrower is not None and borrower != character.borrower:
            was, character.borrower = character.borrower, borrower
            news = f"is lent to {borrower}" if borrower else f"is handed back by {was}"
            _log_holders(action, character, news)
        return character


def _log(action: Action, character: Character, text: str, parts: tuple[Part, ...] = ()) -> None:
    action.change(character)
    to: Any = "discarded" if character.void else character.status
    passage = Passage(character.key, to)
    action.log(
        EntryKind.CHARACTER,
        Report(text, parts=parts),
        passage,
        audience=audience_for(character),
        cast=[character.key],
    )


def _log_holders(action: Action, character: Character, news: str) -> None:
    character.save(update_fields=["player", "borrower"])
    report = Report(f"{character.name} {news}.")
    action.log(EntryKind.MEMBERSHIP, report, cast=[character.key], undoable=False)
