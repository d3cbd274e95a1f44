"""The RM's changes to the catalogue. Sheets hold copies, which change only when asked."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from django.db import IntegrityError
from msgspec import structs

from campaigns.game import GAMES
from campaigns.log.changes import as_json
from campaigns.log.events import EntryKind
from campaigns.models import Audience
from campaigns.writing import Action
from characters import catalogue, edits
from characters.models import Character, Item
from characters.references import Directory
from common.record_forms import differences
from rules import things
from rules.names import fold
from rules.refusal import Refusal
from rules.report import Report
from rules.words import listed

MOST_NAMED = 8


def save(
    action: Action, item: Item | None, record: Any, *, secret: bool, copies: bool = False
) -> Item:
    """With `copies`, the same change is made on the sheets that have it."""
    game, campaign = GAMES[action.campaign.game], action.campaign
    kind, directory = game.kind_of(record).slug, Directory(catalogue.shelves(action.viewer))
    before = catalogue.record_of(campaign.game, item) if item else None
    renamed = before is None or fold(before.name) != fold(record.name)
    if renamed and directory.named(record.name, kind):
        raise Refusal(f"The catalogue already has {record.name}.")
    record = directory.identified(kind, record, before)
    if item is None:
        if campaign.items.count() >= catalogue.MAX_ITEMS:
            raise Refusal(f"A catalogue holds {catalogue.MAX_ITEMS} items at most.")
        item = catalogue.item_for(campaign, record, secret=secret)
        action.note(
            EntryKind.CATALOGUE,
            f"{record.name} is added to the catalogue.",
            audience=Audience.SECRET,
        )
    elif before and (lines := differences(before, record)):
        action.note(
            EntryKind.CATALOGUE, f"Catalogue: {item.name}", *lines, audience=Audience.SECRET
        )
        item.name, item.data, item.starter = record.name, as_json(record), False
    item.secret = secret
    with _names_apart():
        item.save()
    if before and before.name != record.name:
        _follow(action, directory, kind, record)
    if before and copies:
        _update_copies(action, directory, before, record)
    return item


def save_list(action: Action, items: Sequence[Item], title: str, lines: Sequence[str]) -> None:
    """New and changed items of one list, whose records have been checked."""
    new = [item for item in items if item.pk is None]
    if action.campaign.items.count() + len(new) > catalogue.MAX_ITEMS:
        raise Refusal(f"A catalogue holds {catalogue.MAX_ITEMS} items at most.")
    with _names_apart():
        Item.objects.bulk_create(
            items,
            update_conflicts=True,
            unique_fields=["id"],
            update_fields=["name", "data", "secret", "starter"],
        )
    action.note(EntryKind.CATALOGUE, title, *lines, audience=Audience.SECRET)


def remove(action: Action, item: Item) -> None:
    record = catalogue.record_of(action.campaign.game, item)
    key = record.key
    users = [
        user.name for user in Directory(catalogue.shelves(action.viewer)).users(item.kind, key)
    ]
    if users:
        named = users if len(users) <= MOST_NAMED else [*users[:MOST_NAMED], "others"]
        raise Refusal(f"{item.name} is used by {listed(named)}. Change that first.")
    # Undoing this must also undo any later removal of something that it refers to.
    action.read(action.campaign, f"users of {key}")
    for _, used in things.references(record):
        action.affect(action.campaign, f"users of {used.key}")
    item.void = True
    action.change(item)
    report = Report(f"{item.name} is removed from the catalogue.")
    action.log(EntryKind.CATALOGUE, report, audience=Audience.SECRET)


def _follow(action: Action, directory: Directory, kind: str, renamed: Any) -> None:
    """Put its new name in every catalogue item that refers to it."""
    game, key = GAMES[action.campaign.game], renamed.key
    for user in directory.users(kind, key):
        data = as_json(directory.following(user, kind, key, renamed.name))
        action.campaign.items.filter(kind=game.kind_of(user).slug, name=user.name).update(data=data)


def _update_copies(action: Action, directory: Directory, before: Any, after: Any) -> None:
    """Change on each sheet just the fields that changed, so levels and XP stay."""
    game, key = GAMES[action.campaign.game], after.key
    kind = game.kind_of(after).slug
    section = game.section_for(kind)
    changed = {k: v for k, v in structs.asdict(after).items() if v != getattr(before, k)}
    types = (type(after), section and section.record)

    def update(record: Any) -> Any:
        if type(record) in types and record.key == key:
            return structs.replace(record, **changed)
        return record

    characters = action.campaign.characters.existing().filter(status=Character.Status.ACTIVE)
    for character in characters.exclude(kind=Character.Kind.CREATURE):
        sheet = things.throughout(character.sheet, update)
        if "name" in changed:
            sheet = directory.following(sheet, kind, key, after.name)
        edits.revise(action, character, sheet, after.name, differences(before, after))


@contextmanager
def _names_apart() -> Iterator[None]:
    """Postgres takes a few letters for the same that `key_for` does not, such as İ and i."""
    try:
        yield
    except IntegrityError as error:
        raise Refusal("Two names in that list would differ only in their capitals.") from error
