"""Until a fight begins, the copies of creatures in it follow the catalogue."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from django.dispatch import receiver
from msgspec import structs

from campaigns.game import CREATURE, Shelves
from campaigns.writing import Action
from characters import catalogue
from characters.models import Character
from characters.npcs import creature_sheet
from characters.signals import catalogue_changed
from play.models import Encounter
from rules.fields import Record
from rules.refusal import Refusal


@receiver(catalogue_changed)
def _follow(action: Action, before: Shelves, **kwargs: Any) -> None:
    """It logs nothing: like the catalogue's own change, it is taken back by another edit."""
    campaign = action.campaign
    prepared = campaign.encounters.unfinished().filter(status=Encounter.Status.PREPARED)
    origins = {
        key: combatant.creature
        for encounter in prepared
        for key, combatant in encounter.fight.combatants.items()
    }
    changed = dict(_changed_sheets(action, before, {*origins.values()} & {*before[CREATURE]}))
    keys = [key for key, creature in origins.items() if creature in changed]
    for copy in campaign.characters.filter(kind=Character.Kind.CREATURE, key__in=keys):
        copy.sheet = _followed(copy.sheet, *changed[origins[copy.key]])
        action.store(copy, "data")
    if keys:
        action.flush()  # The rest of the command may read these rows again.


def _changed_sheets(
    action: Action, before: Shelves, creatures: set[str]
) -> Iterator[tuple[str, tuple[Any, Any]]]:
    """Each creature's key, with the sheets of a fresh copy before the change and after it."""
    after = catalogue.shelves(action.viewer) if creatures else {}
    for key in creatures:
        with suppress(Refusal):  # It names something that the catalogue lacks.
            old, new = (
                creature_sheet(action.campaign, shelves[CREATURE][key], shelves)
                for shelves in (before, after)
            )
            if old != new:
                yield key, (old, new)


def _followed(own: Any, old: Any, new: Any) -> Any:
    """`new`, except where `own` differs from `old`, which the RM did by hand. None is absent."""
    if own == old:
        return new
    if old == new or not (type(own) is type(old) is type(new)):
        return own
    if isinstance(own, dict):
        merged = {key: _followed(own.get(key), old.get(key), new.get(key)) for key in new | own}
        return {key: value for key, value in merged.items() if value is not None}
    if not isinstance(own, Record):
        return own
    fields = {
        name: _followed(value, getattr(old, name), getattr(new, name))
        for name, value in structs.asdict(own).items()
    }
    if {"current", "full"} <= fields.keys() and new.full < old.full:
        fields["current"] = min(fields["current"], fields["full"])
    try:
        return type(own)(**fields)
    except ValueError:  # The two changes do not fit together.
        return new
