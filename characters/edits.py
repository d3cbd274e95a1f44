"""Changing a sheet by hand. Its player and the RM see each change's old and new value."""

from typing import Annotated, Any

from django.utils.text import normalize_newlines
from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.game import GAMES, Section
from campaigns.log.events import EntryKind
from campaigns.models import Audience
from campaigns.refusals import Conflict, Forbidden, NotFound, Unsaved, find_in
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue, edit_rights
from characters.access import held
from characters.edit_lines import told_to_holder
from characters.editor.saving import revised
from characters.editor.scope import Scope
from characters.models import Character
from characters.models.character import NOTES_LENGTH
from characters.references import Directory, rekeyed
from characters.signals import editing, renaming
from common import merging
from common.forms import changed_meanwhile
from rules import things
from rules.counters import is_secret
from rules.fields import Name
from rules.names import fold
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import EVERYONE, RM, Line
from rules.supplies import supplied


class SectionCommand(Command):
    for_players = True
    character: Key
    section: Key


class EditSheet(SectionCommand, tag="sheet.edit"):
    """Change some fields of a record. In a list such as gear, a blank `item` adds a new one."""

    values: dict[str, Any]
    item: Key = ""

    def run(self, action: Action) -> None:
        character, section = editable(action.viewer, self.character, self.section)
        game, sheet = GAMES[action.campaign.game], character.sheet
        was, records = sheet, getattr(sheet, section.field)
        key = self.item if isinstance(records, dict) else ""
        before = record_at(action.viewer, character, section, key)
        record = revised(Scope(action.viewer, before, sheet), section.record, self.values)
        edit_rights.insist_allowed(action.viewer, section, before, record)
        catalogue.stock_kinds(action.viewer, record)
        if section.kind:
            sheet, key = _with_thing(action, character, section, key, record)
        else:
            changed = records | {key: record} if key else record
            sheet = structs.replace(sheet, **{section.field: changed})
        sheet, given = supplied(was, sheet, action.context.counters, EVERYONE, character.name)
        character.sheet = game.settle(action.context, was, sheet)
        if game.system.vitals(character.sheet) != game.system.vitals(was):
            action.read(character, "state", "abilities")
        after = record_at(action.viewer, character, section, key)
        lines = (
            [_told("Added", after)]
            if before is None
            else told_to_holder(before, after, character.sheet, action.context.counters)
        )
        lines += given
        _log(action, character, getattr(record, "name", key.title() or section.title), lines)


class AddToSheet(SectionCommand, tag="sheet.add"):
    item: Key  # Of a thing in the catalogue.

    def run(self, action: Action) -> None:
        character, section = editable(action.viewer, self.character, self.section)
        shelves = catalogue.shelves(action.viewer)
        record = find_in(shelves.get(section.kind, {}), self.item)
        edit_rights.insist_allowed(action.viewer, section, None, record)
        own = getattr(character.sheet, section.field)
        if record.key in own and record.key not in (known := _known(action.viewer, own)):
            # To refuse would tell the player that the RM has hidden one on their sheet.
            key = things.keys_by_name(known).get(fold(record.name))
            record = structs.replace(record, key=key or things.free_key(record.key, own))
        sheet = GAMES[action.campaign.game].receive(character.sheet, record, shelves)
        if sheet == character.sheet:
            raise Refusal(f"{character.name} already has that.")
        revise(action, character, sheet, record.name, [_told("Added", record)])


class RemoveFromSheet(SectionCommand, tag="sheet.remove"):
    item: Key

    def run(self, action: Action) -> None:
        character, section = editable(action.viewer, self.character, self.section)
        if not (
            section.kind and (record := record_at(action.viewer, character, section, self.item))
        ):
            raise NotFound
        edit_rights.insist_allowed(action.viewer, section, record, None)
        kept = dict(getattr(character.sheet, section.field))
        del kept[self.item]
        sheet = structs.replace(character.sheet, **{section.field: kept})
        revise(action, character, sheet, record.name, [_told("Removed", record)])


class RenameCharacter(Command, tag="character.rename"):
    for_players = True
    character: Key
    name: Annotated[Name, Meta(pattern=r"\S")]
    seen: str  # The name that its sender means to replace.

    def run(self, action: Action) -> None:
        character = held(action.viewer, self.character)
        was = character.name
        if self.name in (self.seen, was):
            return
        if self.seen.split() != was.split():
            raise Conflict({"name": Unsaved(changed_meanwhile(was), self.name, was)})
        character.name = self.name
        renaming.send(Character, row=character, was=was)
        _log(action, character, "Name", [Line(f"{was} → {self.name}")])


class WriteNotes(Command, tag="character.write-notes"):
    for_players = True
    character: Key
    notes: Annotated[str, Meta(max_length=NOTES_LENGTH)]
    seen: str  # The notes that its sender began from.
    rms_own: bool = False  # On a companion, those that its player does not get.

    def run(self, action: Action) -> None:
        character = held(action.viewer, self.character)
        field = notes_field(action.viewer, character, rms_own=self.rms_own)
        was, is_shared = getattr(character, field), field == character.shared_notes_field
        if (notes := self._merged_with(was)) != _as_sent(was):
            setattr(character, field, notes)
            character.save(update_fields=[field])
            lines = [Line(f"From: {was or 'nothing'}"), Line(f"To: {notes or 'nothing'}")]
            _log(action, character, "Notes", lines, EntryKind.NOTES, secret=not is_shared)

    def _merged_with(self, stored: str) -> str:
        merging.insist_settled(self.notes)
        merged = merging.merge(*map(_as_sent, (self.seen[:NOTES_LENGTH], self.notes, stored)))
        notes = merged.marked().strip()
        if merged.clashed:
            raise Conflict({"notes": Unsaved(merging.CLASHED, notes, stored)})
        if len(notes) > NOTES_LENGTH:
            reason = (
                "Someone added to the notes while you were writing, and together they are over "
                f"{NOTES_LENGTH:,} characters. Both are here. Shorten them, and save again."
            )
            raise Conflict({"notes": Unsaved(reason, notes, stored)})
        return notes


def notes_field(viewer: Viewer, character: Character, *, rms_own: bool) -> str:
    if not rms_own:
        return character.shared_notes_field
    viewer.insist_rm()
    return "notes"


def editable(viewer: Viewer, key: str, field: str) -> tuple[Character, Section]:
    character, section = held(viewer, key), GAMES[viewer.campaign.game].section(field)
    if section is None or character.status == Character.Status.DRAFT:
        raise NotFound
    if not (viewer.may_edit_numbers or section.words):
        raise Forbidden(f"The {viewer.campaign.system.referee} edits the numbers here.")
    return character, section


def record_at(viewer: Viewer, character: Character, section: Section, item: str) -> Any:
    """The section's only record, or the one with this key. None stands for a new one."""
    records = getattr(character.sheet, section.field)
    if not isinstance(records, dict):
        return records
    if item and (item not in records or (is_secret(records[item]) and not viewer.is_rm)):
        raise Refusal(f"That is no longer on {character.name}'s sheet.", "gone")
    if not (item or section.kind):
        raise NotFound
    return records.get(item)


def revise(action: Action, character: Character, sheet: Any, what: str, lines: list[Line]) -> None:
    if sheet != character.sheet:
        was = character.sheet
        sheet, given = supplied(was, sheet, action.context.counters, EVERYONE, character.name)
        character.sheet = GAMES[action.campaign.game].settle(action.context, was, sheet)
        _log(action, character, what, lines + given)


def _as_sent(text: str) -> str:
    """A form trims what it sends and changes its line endings."""
    return normalize_newlines(text).strip()


def _with_thing(
    action: Action, character: Character, section: Section, key: str, thing: Any
) -> tuple[Any, str]:
    """The sheet with this new or edited thing on it, and the thing's key there."""
    game, sheet, kind = GAMES[action.campaign.game], character.sheet, section.kind
    own, shelves = getattr(sheet, section.field), catalogue.shelves(action.viewer)
    before, directory = own.get(key), Directory.for_sheet(game, sheet, shelves)
    thing = directory.identified(kind, thing, before)
    renamed = before is None or fold(before.name) != fold(thing.name)
    if section.one_each and renamed:
        known = _known(action.viewer, own)
        namesake = things.keys_by_name(known).get(fold(thing.name))
        listed_as = things.key_of(Directory(shelves).named(thing.name, kind))
        if twin := known.get(namesake or "") or (listed_as != key and known.get(listed_as)):
            raise Refusal(f"{character.name} already has {twin.name}. Edit that one instead.")
        if before and listed_as and key not in shelves[kind] and listed_as not in own:
            # A custom skill that is renamed to a catalogue skill's name takes that skill's key.
            sheet = rekeyed(game, sheet, kind, {key: listed_as})
            own, thing = getattr(sheet, section.field), structs.replace(thing, key=listed_as)
            key, directory = listed_as, Directory.for_sheet(game, sheet, shelves)
    if not before:
        key = things.free_key(thing.key, own)
        thing = structs.replace(thing, key=key) if section.one_each else thing
    sheet = structs.replace(sheet, **{section.field: own | {key: thing}})
    if section.one_each and before:
        sheet = directory.with_new_name(sheet, kind, key, thing.name)
    return sheet, key


def _known(viewer: Viewer, held: dict[str, Any]) -> dict[str, Any]:
    return {key: each for key, each in held.items() if viewer.is_rm or not is_secret(each)}


def _told(verb: str, record: Any) -> Line:
    numbers = [
        f"{name.replace('_', ' ')} {value}"
        for name, value in structs.asdict(record).items()
        if type(value) is int and value
    ]
    said = ", ".join([record.name, *numbers])
    return Line(f"{verb}: {said}", seen_by=RM if is_secret(record) else EVERYONE)


def _log(
    action: Action,
    who: Character,
    what: str,
    lines: list[Line],
    kind: EntryKind = EntryKind.EDIT,
    *,
    secret: bool = False,
) -> None:
    if not lines:
        return
    outcome: Outcome[Any] = Outcome(f"{who.name}'s sheet: {what}")
    outcome.parts += lines
    secret = secret or all(line.seen_by == RM for line in lines)
    audience = Audience.PRIVATE if who.is_with_party and not secret else Audience.SECRET
    log: dict[str, Any] = {"audience": audience, "readers": [who.key]}
    action.change(who)
    if kind == EntryKind.EDIT:
        answers = editing.send(Character, action=action, character=who, outcome=outcome, log=log)
        if any(entry for _, entry in answers):
            return
    action.log(kind, outcome.report(), cast=[who.key], undoable=kind != EntryKind.NOTES, **log)
