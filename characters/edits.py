"""Changing a sheet by hand. Each change is logged, for its player and the RM, with from and to."""

from collections.abc import Sequence
from typing import Any

from msgspec import structs

from campaigns.game import GAMES, Section
from campaigns.log.events import EntryKind
from campaigns.models import Audience
from campaigns.writing import Action
from characters import catalogue, limits
from characters.models import Character
from characters.references import Directory, rekeyed
from characters.signals import renaming
from common.record_forms import differences
from rules import things
from rules.fields import Record
from rules.names import fold
from rules.refusal import Refusal
from rules.report import Line, Report
from rules.words import listed


def put(action: Action, character: Character, section: Section, key: str, record: Any) -> None:
    """Replace a section's one record, or the one at `key`. In a dict, a blank `key` adds it."""
    game, sheet = GAMES[action.campaign.game], character.sheet
    was, held = sheet, getattr(sheet, section.field)
    before = held.get(key) if isinstance(held, dict) else held
    limits.insist_allowed(action.viewer, section, before, record)
    if section.kind:
        sheet, key = _filed(action, character, section, key, record)
    else:
        if things.pointers(section.record):
            shelves = catalogue.shelves(action.viewer)
            record = Directory.for_sheet(game, sheet, shelves).resolved(record, before)
        sheet = structs.replace(sheet, **{section.field: held | {key: record} if key else record})
    character.sheet = game.settle(action.context, character.sheet, sheet)
    if game.system.vitals(character.sheet) != game.system.vitals(was):
        action.read(character, "state", "abilities")
    settled = getattr(character.sheet, section.field)
    settled = settled[key] if key else settled
    lines = differences(before, settled) if before else [f"Added: {_described(settled)}"]
    _log(action, character, getattr(record, "name", key.title() or section.title), lines)


def revise(action: Action, character: Character, sheet: Any, what: str, lines: list[str]) -> None:
    if sheet != character.sheet:
        character.sheet = GAMES[action.campaign.game].settle(action.context, character.sheet, sheet)
        _log(action, character, what, lines)


def remove(action: Action, character: Character, section: Section, key: str) -> None:
    held = getattr(character.sheet, section.field)
    limits.insist_allowed(action.viewer, section, held[key], None)
    _settle(action, character, section, _without(held, key))
    _log(action, character, held[key].name, [f"Removed: {_described(held[key])}"])


def take(action: Action, character: Character, record: Any) -> None:
    """Add something from the catalogue."""
    game = GAMES[action.campaign.game]
    if section := game.section_for(game.kind_of(record).slug):
        limits.insist_allowed(action.viewer, section, None, record)
    before = character.sheet
    _receive(action, [character], record)
    character.sheet = game.settle(action.context, before, character.sheet)
    _log(action, character, record.name, [f"Added: {_described(record)}"])


def give(
    action: Action,
    characters: Sequence[Character],
    record: Any,
    times: int = 1,
    *,
    secret: bool = False,
) -> None:
    """Only those who receive something `secret` are told of it."""
    _receive(action, characters, record, times)
    action.change(*characters)
    keys = [character.key for character in characters]
    audience = Audience.PRIVATE if secret else Audience.PUBLIC
    if any(character.kind != Character.Kind.PLAYER for character in characters):
        audience = Audience.SECRET
    number = times * getattr(record, "quantity", 1)
    what = record.name + (f" × {number}" if number != 1 else "")
    verb = "receives" if len(characters) == 1 else "each receive"
    action.log(
        EntryKind.GIFT,
        Report(f"{listed(character.name for character in characters)} {verb} {what}."),
        audience=audience,
        readers=keys,
        cast=keys,
    )


def rename(action: Action, character: Character, name: str) -> None:
    was, character.name = character.name, name
    renaming.send(Character, row=character, was=was)
    _log(action, character, "Name", [f"{was} → {name}"])


def write_notes(action: Action, character: Character, notes: str) -> None:
    was, character.notes = character.notes, notes
    character.save(update_fields=["notes"])
    lines = [f"From: {was or 'nothing'}", f"To: {notes or 'nothing'}"]
    _log(action, character, "Notes", lines, kind=EntryKind.NOTES, undoable=False)


def _filed(
    action: Action, character: Character, section: Section, key: str, thing: Any
) -> tuple[Any, str]:
    """The sheet with a thing as it was typed, and the key under which it now is."""
    game, sheet, kind = GAMES[action.campaign.game], character.sheet, section.kind
    held, shelves = getattr(sheet, section.field), catalogue.shelves(action.viewer)
    before, directory = held.get(key), Directory.for_sheet(game, sheet, shelves)
    thing = directory.identified(kind, thing, before)
    renamed = before is None or fold(before.name) != fold(thing.name)
    if section.one_each and renamed:
        namesake = things.keys_by_name(held).get(fold(thing.name))
        listed_as = things.key_of(Directory(shelves).named(thing.name, kind))
        if twin := held.get(namesake) or (listed_as != key and held.get(listed_as)):
            raise Refusal(f"{character.name} already has {twin.name}. Edit that one instead.")
        if before and listed_as and key not in shelves[kind]:
            # A custom skill that is renamed to a catalogue skill's name takes that skill's key.
            sheet = rekeyed(game, sheet, kind, {key: listed_as})
            held, thing = getattr(sheet, section.field), structs.replace(thing, key=listed_as)
            key, directory = listed_as, Directory.for_sheet(game, sheet, shelves)
    if not before:
        key = things.free_key(thing.key, held)
    sheet = structs.replace(sheet, **{section.field: held | {key: thing}})
    if section.one_each and before:
        sheet = directory.following(sheet, kind, key, thing.name)
    return sheet, key


def _receive(
    action: Action, characters: Sequence[Character], record: Record, times: int = 1
) -> None:
    game, shelves = GAMES[action.campaign.game], catalogue.shelves(action.viewer)
    for character in characters:
        sheet = character.sheet
        for _ in range(times):
            sheet = game.receive(sheet, record, shelves)
        if sheet == character.sheet and len(characters) == 1:
            raise Refusal(f"{character.name} already has that.")
        character.sheet = sheet


def _settle(action: Action, character: Character, section: Section, value: Any) -> None:
    edited = structs.replace(character.sheet, **{section.field: value})
    character.sheet = GAMES[action.campaign.game].settle(action.context, character.sheet, edited)


def _without(held: dict[str, Any], key: str) -> dict[str, Any]:
    return {other: record for other, record in held.items() if other != key}


def _described(record: Any) -> str:
    numbers = [
        f"{name.replace('_', ' ')} {value}"
        for name, value in structs.asdict(record).items()
        if type(value) is int and value
    ]
    return ", ".join([record.name, *numbers])


def _log(
    action: Action,
    character: Character,
    what: str,
    lines: list[str],
    kind: EntryKind = EntryKind.EDIT,
    undoable: bool = True,
) -> None:
    if lines:
        action.change(character)
        is_played = character.kind == Character.Kind.PLAYER or character.borrower_id
        action.log(
            kind,
            Report(f"{character.name}'s sheet: {what}", parts=tuple(map(Line, lines))),
            audience=Audience.PRIVATE if is_played else Audience.SECRET,
            readers=[character.key],
            cast=[character.key],
            undoable=undoable,
        )
