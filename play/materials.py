"""Duplicating, deleting and hiding fights and shops."""

from collections.abc import Sequence
from typing import Any

from django.db.models import QuerySet
from django.dispatch import receiver

from campaigns.materials import Material, Were, register, tell_of_copy
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from characters.signals import deleting
from play.combat import plans
from play.models import Encounter, Store
from play.trade import shops
from rules.fields import NAME_LENGTH
from rules.names import name_for_copy
from rules.refusal import Refusal


@register
class Fights(Material):
    slug, noun = "fight", "fight"

    def rows(self, viewer: Viewer) -> QuerySet[Encounter]:
        return viewer.campaign.encounters.plans()

    def duplicate(self, action: Action, row: Encounter) -> Encounter:
        copy = plans.duplicate(action, row)
        tell_of_copy(action, row, copy)
        return copy


@register
class Shops(Material):
    """The players see a shop only while it is open, so to hide one is to close it."""

    slug, noun, hides = "shop", "shop", True

    def rows(self, viewer: Viewer) -> QuerySet[Store]:
        return viewer.campaign.stores.shops()

    def duplicate(self, action: Action, row: Store) -> Store:
        shops.insist_room(action.campaign)
        names = self.rows(action.viewer).values_list("name", flat=True)
        name = name_for_copy(row.name, names, NAME_LENGTH)
        action.add(copy := Store(name=name, status=Store.Status.CLOSED, data=row.data))
        tell_of_copy(action, row, copy)
        return copy

    def is_hideable(self, row: Store) -> bool:
        return row.is_open

    def hide(self, action: Action, rows: Sequence[Store]) -> Were:
        for row in rows:
            row.status = Store.Status.CLOSED
        action.change(*rows)
        return {}

    def url(self, row: Store) -> str:
        return ""


@receiver(deleting)
def _leave_plans(action: Action, characters: Sequence[Character], **kwargs: Any) -> None:
    for encounter in action.campaign.encounters.unfinished():
        for character in (each for each in characters if each.key in encounter.fight.combatants):
            if encounter.begun:
                raise Refusal(f"{character} is in “{encounter}”. Take them out of it first.")
            encounter.fight = encounter.fight.without(character.key)
            action.change(encounter)
