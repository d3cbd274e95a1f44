"""Carrying a change in the catalogue to the copies that sheets and others hold."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import json, structs

from campaigns.game import GAMES, Game, Section
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Campaign, Undoable
from campaigns.writing import Action
from characters import edits
from characters.loading import with_sheets
from characters.models import Character, Item
from characters.models.character import PARTY_KINDS
from characters.references import Directory
from characters.signals import revised
from common.record_forms import differences
from rules.belongings import SHELVES
from rules.effects import EFFECT
from rules.fields import Record, key_for
from rules.report import Report


@dataclass(frozen=True)
class Revision:
    """An item's new name reaches its copies. So do its other changes, if the RM wants it `whole`.

    A copy keeps what is its holder's own: a level, XP, a count, or a name that they gave it.
    """

    campaign: Campaign
    directory: Directory
    kind: str
    before: Any
    after: Any
    whole: bool

    @property
    def game(self) -> Game[Any, Any]:
        return GAMES[self.campaign.game]

    @cached_property
    def changes(self) -> dict[str, Any]:
        # In the catalogue, a quantity is how many the price is for.
        fields = set(self.after.__struct_fields__) - {"quantity"} if self.whole else {"name"}
        new = {name: getattr(self.after, name) for name in fields}
        return {name: value for name, value in new.items() if value != getattr(self.before, name)}

    @property
    def is_only_a_name(self) -> bool:
        return self.changes.keys() == {"name"}

    def applied_to(self, holder: Any, *, creature: bool = False) -> Any:
        """A sheet, a stash or a called roll, with its copies and its references revised."""
        section, key = self._section, self.after.key
        types = (type(self.after), section and section.record)
        # A sheet's references go by the name that its own copy has.
        own = getattr(holder, section.field, {}).get(key) if section and section.one_each else None
        name = (self._copy(own, creature) if own else self.after).name
        follow = self.directory.renaming(self.kind, key, name)

        def revise(record: Any) -> Any:
            if type(record) in types and record.key == key:
                record = self._copy(record, creature)
            elif type(record) in self._labelled and getattr(record, self.kind) == self.before.name:
                record = structs.replace(record, **{self.kind: self.after.name})
            return follow(record) if "name" in self.changes else record

        return _where_found(self._trace, holder, revise)

    @cached_property
    def _section(self) -> Section | None:
        return self.game.section_for(self.kind)

    @cached_property
    def _labelled(self) -> list[type]:
        """The records that hold such an item's name and no key, as an identity does a race's."""
        return [each.record for each in self.game.sections if each.named_after == self.kind]

    @cached_property
    def _trace(self) -> re.Pattern[bytes]:
        """What the JSON of every copy, reference and label has."""
        texts = [self.after.key, *([self.before.name] if self._labelled else [])]
        return re.compile(b"|".join(re.escape(json.encode(text)) for text in texts))

    def _copy(self, copy: Any, creature: bool) -> Any:
        changes = {} if self._is_namesake(copy, creature) else dict(self.changes)
        # A key is made from the first name, which an older copy may still have.
        is_ours = key_for(copy.name) in (key_for(self.before.name), copy.key)
        changes["name"] = self.changes.get("name", copy.name) if is_ours else copy.name
        return structs.replace(copy, **changes)

    def _is_namesake(self, copy: Any, creature: bool) -> bool:
        """A creature's own arms, or gear that a player typed in, never had the item's numbers."""
        if not ((trade := self.game.system.trade) and self.kind in SHELVES):
            return False
        made_up = not self.campaign.players_edit_numbers if self.kind == "gear" else creature
        return made_up and trade.cost(self.before) > 0 == trade.cost(copy)


def update(action: Action, item: Item, revision: Revision) -> None:
    """Players are told what changes on their sheets. All the other copies change together."""
    if not revision.changes:
        return
    others: list[Undoable] = [*_revise_sheets(action, item, revision)]
    revised.send(Item, revision=revision, changed=others)
    if revision.is_only_a_name:
        # No action rests on a label, and renaming the item again takes it back.
        for row in others:
            now = row.state()
            action.store(row, *(field for field in now if now[field] != row.logged[field]))
    elif others:
        action.change(*others)
        report = Report(f"{item.name} is changed wherever else it is in play.")
        action.log(EntryKind.CATALOGUE, report, audience=Audience.SECRET)


def _revise_sheets(action: Action, item: Item, revision: Revision) -> Iterator[Character]:
    """Gives the characters whose sheets have changed without an entry of their own."""
    before, game = revision.before, revision.game
    lines = differences(before, structs.replace(before, **revision.changes))
    rows = action.campaign.characters.existing().exclude(kind=Character.Kind.CREATURE)
    if item.secret and not revision.whole:
        # Its new name might give the secret away.
        rows = rows.exclude(kind__in=PARTY_KINDS)
    for character in with_sheets(action.campaign, rows.order_by("pk")):
        if (sheet := revision.applied_to(character.sheet)) == character.sheet:
            continue
        if item.kind == EFFECT:  # It may be hidden from its bearer.
            character.sheet = sheet
            yield character
        elif character.is_with_party or _may_move_turn(revision, character, sheet):
            edits.revise(action, character, sheet, item.name, lines)
        else:
            character.sheet = game.settle(action.context, character.sheet, sheet)
            yield character


def _may_move_turn(revision: Revision, character: Character, sheet: Any) -> bool:
    """An edit that fells or wakes someone needs its own entry, which passes the turn on."""
    if revision.is_only_a_name:
        return False
    return revision.game.system.condition(sheet).able != character.condition.able


def _where_found(trace: re.Pattern[bytes], value: Any, change: Callable[[Any], Any]) -> Any:
    """As `things.throughout`, but it passes over any part whose JSON does not have the `trace`.

    That is most of a sheet, and encoding a part is far quicker than going through it.
    """
    if not (isinstance(value, dict | tuple | Record) and trace.search(json.encode(value))):
        return value
    if isinstance(value, tuple):
        return tuple(_where_found(trace, each, change) for each in value)
    if isinstance(value, dict):
        return {key: _where_found(trace, each, change) for key, each in value.items()}
    fields = _where_found(trace, structs.asdict(value), change)
    return change(structs.replace(value, **fields))
