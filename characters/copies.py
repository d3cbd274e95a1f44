"""Carrying a change in the catalogue to the copies that sheets and others hold."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from msgspec import structs

from campaigns.game import GAMES, Game
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Campaign, Undoable
from campaigns.writing import Action
from characters import edits
from characters.models import Character, Item
from characters.references import Directory
from characters.signals import revised
from common.record_forms import differences
from rules import things
from rules.belongings import SHELVES
from rules.fields import key_for
from rules.impacts import EFFECT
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

    def applied_to(self, holder: Any, *, creature: bool = False) -> Any:
        """A sheet, a stash or a called roll, with its copies and its references revised."""
        section, key = self.game.section_for(self.kind), self.after.key
        types = (type(self.after), section and section.record)
        labelled = [each.record for each in self.game.sections if each.named_after == self.kind]

        def revise(record: Any) -> Any:
            if type(record) in types and record.key == key:
                return self._copy(record, creature)
            if type(record) in labelled and getattr(record, self.kind) == self.before.name:
                return structs.replace(record, **{self.kind: self.after.name})
            return record

        holder = things.throughout(holder, revise)
        if "name" not in self.changes:
            return holder
        own = getattr(holder, section.field, {}) if section and section.one_each else {}
        return self.directory.with_new_name(holder, self.kind, key, own.get(key, self.after).name)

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
    """Each sheet's holder is told. One entry, for the RM, has all the other copies."""
    if not revision.changes:
        return
    before, unannounced = revision.before, list[Undoable]()
    lines = differences(before, structs.replace(before, **revision.changes))
    sheets = action.campaign.characters.existing().exclude(kind=Character.Kind.CREATURE)
    if item.secret and not revision.whole:
        # Its new name might give the secret away.
        sheets = sheets.exclude(kind=Character.Kind.PLAYER)
    for character in sheets:
        sheet = revision.applied_to(character.sheet)
        if item.kind != EFFECT:
            edits.revise(action, character, sheet, item.name, lines)
        elif sheet != character.sheet:  # An effect may be hidden from its bearer.
            character.sheet = sheet
            unannounced.append(character)
    revised.send(Item, revision=revision, changed=unannounced)
    if unannounced:
        action.change(*unannounced)
        report = Report(f"{item.name} is changed wherever else it is in play.")
        action.log(EntryKind.CATALOGUE, report, audience=Audience.SECRET)
