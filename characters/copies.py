"""Carrying a change in the catalogue to the copies that sheets and others hold."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from msgspec import json, structs

from campaigns.game import ABILITY, GAMES, Game, Section
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Campaign, Undoable
from campaigns.writing import Action
from characters import edits
from characters.edit_lines import told_to_holder
from characters.loading import with_sheets
from characters.models import Character, Item
from characters.references import Directory
from characters.signals import revised
from rules import counters, things
from rules.belongings import SHELVES
from rules.counters import COUNTER, Counter, is_secret
from rules.effects import EFFECT
from rules.fields import Record, key_for
from rules.report import RM, Line, Report
from rules.resistances import Resistances
from rules.sheets import Sheet
from rules.supplies import supplied

# In the catalogue, a quantity is how many the price is for, and a value is where it starts.
COUNTS = {"quantity", "value"}


@dataclass(frozen=True)
class Revision:
    """An item's new name reaches its copies. So does the rest of it, if the RM wants it `whole`.

    That includes earlier changes that they missed. A copy keeps what is its holder's own: a level,
    XP, a count, or a name that they gave it.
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
        fields = set(self.after.__struct_fields__) - COUNTS
        if not self.whole:
            fields &= {"name", "resistances"} if self._labelled else {"name"}
        new = {name: getattr(self.after, name) for name in fields}
        return {name: value for name, value in new.items() if value != getattr(self.before, name)}

    @cached_property
    def carried(self) -> dict[str, Any]:
        """What each copy is given."""
        if not self.whole:
            return self.changes
        # A curse is laid on one copy, or ended there, in play.
        fields = set(self.after.__struct_fields__) - COUNTS - {"curse"}
        return {name: getattr(self.after, name) for name in fields} | self.changes

    @property
    def is_only_a_name(self) -> bool:
        return not self.whole and self.changes.keys() == {"name"}

    def lines(self, was: Any, sheet: Any) -> list[Line]:
        """What its holder is told: how their own copies changed, or else how the item did."""
        pairs = []
        if self._section:
            old, new = (getattr(each, self._section.field) for each in (was, sheet))
            pairs = [(old[key], new[key]) for key in old if old[key] != new[key]]
        if not pairs:
            labels = {k: v for k, v in self.changes.items() if k in ("name", "resistances")}
            pairs = [(self.before, structs.replace(self.before, **labels))]
        listed = self.directory.shelves.get(COUNTER, {})
        lines = (line for pair in pairs for line in told_to_holder(*pair, sheet, listed))
        return list(dict.fromkeys(lines)) or [Line("It is brought up to date.", seen_by=RM)]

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
            return follow(record) if "name" in self.carried else record

        return _where_found(self._trace, self._with_resistances(holder), revise)

    def _with_resistances(self, holder: Any) -> Any:
        """Those of a race gain and lose the resistances that it does, and keep any others."""
        if not (isinstance(holder, Sheet) and "resistances" in self.changes):
            return holder
        labels = (
            getattr(holder, s.field) for s in self.game.sections if s.named_after == self.kind
        )
        if all(getattr(label, self.kind) != self.before.name for label in labels):
            return holder
        lists = {}
        for how in Resistances.__struct_fields__:
            own, old, new = (
                {ref.key: ref for ref in getattr(each.resistances, how)}
                for each in (holder.nature, self.before, self.after)
            )
            gained = {key: ref for key, ref in new.items() if key not in old}
            lists[how] = tuple(r for k, r in (own | gained).items() if k in new or k not in old)
        nature = structs.replace(holder.nature, resistances=Resistances(**lists))
        return structs.replace(holder, nature=nature)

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
        changes = {} if self._is_namesake(copy, creature) else dict(self.carried)
        # A key is made from the first name, which an older copy may still have.
        is_ours = key_for(copy.name) in (key_for(self.before.name), copy.key)
        changes["name"] = self.carried.get("name", copy.name) if is_ours else copy.name
        if isinstance(copy, Counter):
            return _recounted(copy, changes, self.before)
        if (charges := changes.get("counter")) and copy.counter:
            changes["counter"] = _recounted(
                copy.counter, structs.asdict(charges), self.before.counter
            )
        return structs.replace(copy, **changes)

    def _is_namesake(self, copy: Any, creature: bool) -> bool:
        """A creature's own arms, or gear that a player typed in, never had the item's numbers."""
        if creature and self.kind == ABILITY:
            return True
        if not ((trade := self.game.system.trade) and self.kind in SHELVES):
            return False
        made_up = not self.campaign.players_edit_numbers if self.kind == "gear" else creature
        return made_up and trade.cost(self.before) > 0 == trade.cost(copy)


def _recounted(counter: Counter, changes: dict[str, Any], listed: Counter | None) -> Counter:
    """It keeps its count, as far as the new bounds allow. `listed` is what the catalogue had."""
    if counter.is_secret and not is_secret(listed):  # The RM hid it on this sheet alone.
        changes = changes | {"seen_by": counter.seen_by}
    least = changes.get("least", counter.least)
    most = max(least, changes.get("most", counter.most))
    value = max(least, min(most, counter.value))
    return structs.replace(counter, **changes | {"most": most, "value": value})


def referring(campaign: Campaign, items: set[tuple[str, str]]) -> dict[tuple[str, str], list[str]]:
    """By each of these items' kind and key, the names of those whose sheets refer to it."""
    trace = re.compile(b"|".join(re.escape(json.encode(key)) for _, key in items))
    names: dict[tuple[str, str], list[str]] = {item: [] for item in items}

    def note(record: Any, name: str) -> Any:
        for pointer, ref in things.references(record):
            for item in items.intersection((kind, ref.key) for kind in pointer.kinds):
                names[item].append(name)
        return record

    rows = campaign.characters.in_play().exclude(kind=Character.Kind.CREATURE).order_by("pk")
    for character in with_sheets(campaign, rows):
        _where_found(trace, character.sheet, partial(note, name=character.name))
    return {item: list(dict.fromkeys(found)) for item, found in names.items()}


def update(action: Action, item: Item, revision: Revision) -> None:
    """Players are told what changes on their sheets. All the other copies change together."""
    if not revision.carried:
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


def behind(revision: Revision) -> list[str]:
    """The names of those whose sheets the revision would change."""
    rows = revision.campaign.characters.existing().exclude(kind=Character.Kind.CREATURE)
    everyone = with_sheets(revision.campaign, rows)
    return [each.name for each in everyone if revision.applied_to(each.sheet) != each.sheet]


def _revise_sheets(action: Action, item: Item, revision: Revision) -> Iterator[Character]:
    """Gives the characters whose sheets have changed without an entry of their own."""
    game = revision.game
    rows = action.campaign.characters.existing().exclude(kind=Character.Kind.CREATURE)
    # A secret item's new name might give the secret away, wherever a player can read it.
    is_withheld = item.secret and revision.is_only_a_name
    for character in with_sheets(action.campaign, rows.order_by("pk")):
        if is_withheld and character.is_with_party and not _keeps_secret(revision, character.sheet):
            continue
        if (sheet := revision.applied_to(character.sheet)) == character.sheet:
            continue
        stocked, _ = supplied(character.sheet, sheet, action.context.counters)
        if item.kind == EFFECT or _keeps_secret(revision, character.sheet):  # It may be hidden.
            character.sheet = stocked
            yield character
        elif character.is_with_party or _may_move_turn(revision, character, sheet):
            lines = revision.lines(character.sheet, sheet)
            edits.revise(action, character, sheet, item.name, lines)
        else:
            character.sheet = game.settle(action.context, character.sheet, stocked)
            yield character


def _keeps_secret(revision: Revision, sheet: Any) -> bool:
    """Whether a counter that has changed is the RM's alone on this sheet."""
    key = revision.after.key
    if revision.kind == COUNTER:
        return is_secret(sheet.counters.get(key, revision.after))
    own = (counter for _, at, counter in counters.held(sheet) if at.partition("~")[0] == key)
    return "counter" in revision.changes and any(map(is_secret, own))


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
