"""Duplicating, deleting and hiding NPCs and things in the catalogue."""

from collections.abc import Sequence

from django.db.models import QuerySet
from msgspec import structs

from campaigns.game import CREATURE
from campaigns.materials import Material, Were, register, tell_of_copy
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue, catalogue_edits
from characters.models import Character, Item
from characters.references import Directory
from characters.signals import deleting
from rules import things
from rules.fields import NAME_LENGTH
from rules.names import name_for_copy


@register
class Things(Material):
    slug, noun, hides = "item", "thing", True

    def rows(self, viewer: Viewer) -> QuerySet[Item]:
        return viewer.campaign.items.all()

    def duplicate(self, action: Action, row: Item) -> Item:
        campaign, shelves = action.campaign, catalogue.shelves(action.viewer)
        names = (each.name for each in shelves[row.kind].values())
        name = name_for_copy(row.name, names, NAME_LENGTH)
        # Sheets may still hold copies of a removed thing, which must not pass for this one.
        used = Item._base_manager.filter(campaign=campaign, kind=row.kind)
        key = things.free_key(
            Directory(shelves).key_for(name), set(used.values_list("data__key", flat=True))
        )
        record = structs.replace(catalogue.record_of(campaign.game, row), name=name, key=key)
        copy = catalogue.item_for(campaign, record, secret=row.secret)
        with catalogue_edits.saving(action, [copy]):
            action.add(copy)
        tell_of_copy(action, row, copy)
        return copy

    def delete(self, action: Action, rows: Sequence[Item]) -> Were:
        catalogue_edits.remove(action, rows)
        return {}

    def is_hideable(self, row: Item) -> bool:
        return not row.secret and row.kind != CREATURE

    def hide(self, action: Action, rows: Sequence[Item]) -> Were:
        Item.objects.filter(pk__in=[row.pk for row in rows]).update(secret=True)
        return {row.key: "open" for row in rows}

    def unhide(self, action: Action, were: Were) -> None:
        action.campaign.items.filter(key__in=list(were)).update(secret=False)

    def url(self, row: Item) -> str:
        return ""


@register
class Npcs(Material):
    slug, noun = "npc", "NPC"

    def rows(self, viewer: Viewer) -> QuerySet[Character]:
        return viewer.campaign.characters.existing().filter(kind=Character.Kind.NPC)

    def duplicate(self, action: Action, row: Character) -> Character:
        others = action.campaign.characters.existing().exclude(kind=Character.Kind.CREATURE)
        copy = row.twin()
        copy.name = name_for_copy(row.name, others.values_list("name", flat=True), NAME_LENGTH)
        action.add(copy)
        tell_of_copy(action, row, copy)
        return copy

    def delete(self, action: Action, rows: Sequence[Character]) -> Were:
        deleting.send(Character, action=action, characters=rows)
        return super().delete(action, rows)
