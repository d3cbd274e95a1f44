"""The RM's changes to the catalogue."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError
from msgspec import structs

from campaigns.commands import Command, Key
from campaigns.game import CREATURE, GAMES
from campaigns.log.changes import as_json
from campaigns.log.events import EntryKind
from campaigns.models import Audience
from campaigns.refusals import FieldRefusal, find
from campaigns.writing import Action
from characters import catalogue, copies
from characters.edit_lines import differences
from characters.editor.saving import revised
from characters.editor.scope import Scope
from characters.models import Item
from characters.references import Directory
from characters.signals import catalogue_changed
from rules import things
from rules.counters import COUNTER
from rules.effects import EFFECT
from rules.names import fold
from rules.refusal import Refusal
from rules.report import Report
from rules.resistances import DAMAGE_KIND
from rules.words import listed

MOST_NAMED = 8


class SaveItem(Command, tag="catalogue.save"):
    """Change some fields of an item or, with a blank `item`, add one."""

    kind: Key
    values: dict[str, Any]
    item: Key = ""
    secret: bool | None = None  # None leaves it as it is. A creature is always secret.
    copies: bool = False  # Bring its copies up to date. A new name reaches them anyway.
    original: Key = ""  # The creature that a new one is a copy of, and whose picture it takes.

    def run(self, action: Action) -> Item:
        campaign, kind = action.campaign, self.kind
        item = find(campaign.items.filter(kind=kind), key=self.item) if self.item else None
        before = catalogue.record_of(campaign.game, item) if item else None
        scope = Scope(action.viewer, before)
        directory = scope.directory
        record = revised(scope, catalogue.list_of(campaign, kind).record, self.values)
        renamed = before is None or fold(before.name) != fold(record.name)
        if renamed and directory.named(record.name, kind):
            raise FieldRefusal("name", f"The catalogue already has {record.name}.")
        record = directory.identified(kind, record, before)
        if item is None:
            if kind == CREATURE and (original := scope.shelves[kind].get(self.original)):
                record = structs.replace(record, picture=original.picture)
            item = catalogue.item_for(campaign, record)
            note(action, f"{record.name} is added to the catalogue.")
        elif before and before != record:
            note(action, f"Catalogue: {item.name}", *(e.text for e in differences(before, record)))
            item.name, item.data, item.starter = record.name, as_json(record), False
        if self.secret is not None and kind != CREATURE:
            item.secret = self.secret
        with saving(action, [item]):
            item.save()
        catalogue.stock_kinds(action.viewer, record)
        if before and before != record:
            catalogue_changed.send(Item, action=action, before=scope.shelves)
        if before and before.name != record.name:
            _rename_references(action, directory, kind, record)
        if before:
            whole = self.copies and GAMES[campaign.game].section_for(kind) is not None
            revision = copies.Revision(campaign, directory, kind, before, record, whole)
            copies.update(action, item, revision)
        return item


class RemoveItem(Command, tag="catalogue.remove"):
    item: Key

    def run(self, action: Action) -> None:
        item = find(action.campaign.items.all(), key=self.item)
        remove(action, [item])
        report = Report(f"{item.name} is removed from the catalogue.")
        action.log(EntryKind.CATALOGUE, report, audience=Audience.SECRET)


def remove(action: Action, items: Sequence[Item]) -> None:
    """Refuse if one is used by anything that stays. The next entry records their removal."""
    directory = Directory(catalogue.shelves(action.viewer))
    leaving = {(item.kind, item.thing) for item in items}
    used_by = directory.users_of(leaving)
    # Sheets have no copy of these to fall back on.
    uncopied = {place for place in leaving if place[0] in (EFFECT, COUNTER, DAMAGE_KIND)}
    on_sheets = copies.referring(action.campaign, uncopied) if uncopied else {}
    for item in items:
        record, place = directory.shelves[item.kind][item.thing], (item.kind, item.thing)
        if users := [*(user.name for user in used_by[place]), *on_sheets.get(place, ())]:
            named = users if len(users) <= MOST_NAMED else [*users[:MOST_NAMED], "others"]
            raise Refusal(f"{item.name} is used by {listed(named)}. Change that first.")
        # Undoing this must also undo any later removal of something that it refers to.
        action.read(action.campaign, f"users of {record.key}")
        for _, used in things.references(record):
            action.affect(action.campaign, f"users of {used.key}")
        item.void = True
    action.change(*items)


@contextmanager
def saving(action: Action, items: Sequence[Item]) -> Iterator[None]:
    """Wrap the saving of these items, to refuse a full catalogue or a duplicate name."""
    new = sum(item.pk is None for item in items)
    if new and action.campaign.items.count() + new > catalogue.MAX_ITEMS:
        raise Refusal(f"A catalogue holds {catalogue.MAX_ITEMS} items at most.")
    try:
        yield
    except IntegrityError as error:
        # Postgres treats a few letters as equal where `fold` does not, such as İ and i.
        raise Refusal("Two names in that list would differ only in their capitals.") from error


def note(action: Action, title: str, *lines: str) -> None:
    action.note(EntryKind.CATALOGUE, title, *lines, audience=Audience.SECRET)


def spread_name(action: Action, item: Item, before: Any) -> None:
    """Carry a saved item's new name to whatever refers to it, and to its copies."""
    campaign, directory = action.campaign, Directory(catalogue.shelves(action.viewer))
    record = catalogue.record_of(campaign.game, item)
    _rename_references(action, directory, item.kind, record)
    revision = copies.Revision(campaign, directory, item.kind, before, record, whole=False)
    copies.update(action, item, revision)
    action.flush()


def _rename_references(action: Action, directory: Directory, kind: str, renamed: Any) -> None:
    """Put the renamed item's new name in every catalogue item that refers to it."""
    game, key = GAMES[action.campaign.game], renamed.key
    users = {(game.kind_of(user).slug, user.key): user for user in directory.users(kind, key)}
    found = action.campaign.items.filter(data__key__in=[key for _, key in users]).order_by()
    for item in found:
        if user := users.get((item.kind, item.thing)):
            item.data = as_json(directory.with_new_name(user, kind, key, renamed.name))
            action.store(item, "data")
