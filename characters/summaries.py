"""The catalogue's lists as they read: each thing in a line, and the lists in groups."""

from collections.abc import Iterable, Mapping
from typing import Any

from django.utils.text import capfirst

from campaigns.game import CREATURE, HAZARD, CatalogueList
from rules.abilities.model import Ability
from rules.belongings import SHELVES
from rules.counters import COUNTER, Counter
from rules.creatures import Creature
from rules.effects import EFFECT, Effect
from rules.resistances import DAMAGE_KIND
from rules.words import count, listed

OF_THE_WORLD = (CREATURE, HAZARD, EFFECT, COUNTER, DAMAGE_KIND)


def summary(record: Any, effects: Mapping[str, Effect]) -> str:
    if isinstance(record, Effect | Counter):
        return record.summary
    said = []
    if isinstance(record, Ability):
        said.append(record.summary(effects))
    elif isinstance(record, Creature):
        spells = getattr(record, "powers", ()) or getattr(record, "spells", ())
        said.append(listed(each.name for each in (*record.abilities, *spells)))
        said.append(f"{count(record.actions, 'action')} a turn" if record.actions > 1 else "")
        said.append(listed(record.effects))
    said.append(getattr(record, "gifts", ""))
    said.append(capfirst(str(getattr(record, "resistances", ""))))
    said.append(capfirst(str(getattr(record, "worn", ""))))
    return " · ".join(filter(None, said))


def grouped(kinds: Iterable[CatalogueList]) -> dict[str, list[CatalogueList]]:
    groups: dict[str, list[CatalogueList]] = {"Characters": [], "Gear and magic": [], "World": []}
    for kind in kinds:
        if kind.slug in OF_THE_WORLD:
            groups["World"].append(kind)
        elif kind.slug in SHELVES or issubclass(kind.record, Ability):
            groups["Gear and magic"].append(kind)
        else:
            groups["Characters"].append(kind)
    return {title: group for title, group in groups.items() if group}
