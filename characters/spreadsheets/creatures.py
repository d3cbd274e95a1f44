"""A creature as a row. Its first ability is its Weapon, and More has the others."""

from collections.abc import Container, Iterator
from dataclasses import replace
from typing import Any, ClassVar

from msgspec import structs

from characters.spreadsheets.abilities import AbilityLayout, summary
from characters.spreadsheets.amounts import NONE
from characters.spreadsheets.cells import Column, NameList, Text, Values
from characters.spreadsheets.layouts import Data, Layout, layout_for, table, tables
from characters.spreadsheets.more import MORE
from rules import sheets, things, written
from rules.creatures import NATURAL, Creature, Shelves
from rules.fields import key_for
from rules.names import fold
from rules.refusal import Refusal
from rules.things import Thing
from rules.words import listed

WEAPON, ROUTINE = "weapon", "routine"


class WeaponLayout(AbilityLayout):
    """The few columns that a creature's row has for its first ability."""

    KEPT: ClassVar[tuple[str, ...]] = ("damage", "kind", "gives")

    def __init__(self, usual: Any) -> None:
        self._usual = usual
        super().__init__(type(usual))

    def offered(self) -> Iterator[Column]:
        yield Text(name=WEAPON, label="Weapon")
        yield from (column for column in super().offered() if column.name in self.KEPT)

    @property
    def usual_results(self) -> Any:
        return self._usual.results

    def take(self, record: Any, rest: Data, values: Values) -> None:
        super().take(record, rest, values)
        values[WEAPON] = None if rest.pop("name") == NATURAL else record.name

    def put(self, values: Values, data: Data) -> None:
        super().put(values, data)
        if "name" in data:
            raise Refusal("Its first ability's name belongs in the column Weapon.")
        data["name"] = values[WEAPON] or NATURAL


@layout_for(Creature)
class CreatureLayout(Layout):
    WEAPON_LAYOUT: ClassVar[type[WeaponLayout]] = WeaponLayout

    def __init__(self, record: type[Thing]) -> None:
        self.weapon = self.WEAPON_LAYOUT(written.fields_of(record)["abilities"].default[0])
        super().__init__(record)

    def offered(self) -> Iterator[Column]:
        yield from super().offered()
        yield from (replace(column, path=()) for column in self.weapon.columns.values())
        yield self.column("actions", default=None)
        yield NameList(
            name=ROUTINE, label="Routine", default=[], most=sheets.MAX_ACTIONS, longest=200
        )

    @property
    def has_more(self) -> bool:
        return True

    def take(self, record: Any, rest: Data, values: Values) -> None:
        super().take(record, rest, values)
        names, actions = _names(record), _actions(record)
        # A name that two of its actions have needs its prefix, as in "spell:Bite".
        values[ROUTINE] = [
            step if step not in names
            else names[step] if actions[fold(names[step])] == step
            else f"{step.partition(':')[0]}:{names[step]}"
            for step in record.routine
        ]  # fmt: skip
        rest.pop(ROUTINE, None)
        rest.pop("abilities", None)
        if not record.abilities:
            values["damage"] = NONE
            return
        own = self.weapon.split(record.abilities[0])
        if (more := own.pop(MORE)) or _is_unarmed(own):
            rest[WEAPON] = more
        values |= own
        rest |= {"abilities": written.write(record.abilities[1:])} if record.abilities[1:] else {}

    def put(self, values: Values, data: Data) -> None:
        super().put(values, data)
        if ROUTINE in data:
            raise Refusal("“routine” belongs in the column Routine.")
        data[ROUTINE] = values[ROUTINE]
        data.setdefault("actions", max(1, len(values[ROUTINE])))
        data["abilities"] = tables(data, "abilities")
        if WEAPON in data or not _is_unarmed(values):
            data["abilities"].insert(0, self.weapon.joined(values | {MORE: table(data, WEAPON)}))
            del data[WEAPON]

    def finished(self, record: Any, before: Any) -> Any:
        record = super().finished(record, before)
        if before:
            record = structs.replace(
                record, abilities=_with_keys(record.abilities, before.abilities)
            )
        now = _actions(record)
        # A routine may still have the old name of an ability that this row renames.
        former = {n: a for n, a in _actions(before).items() if a in now.values()} if before else {}
        unknown = {fold(step): step for step in before.routine} if before else {}
        actions = unknown | former | now
        for step in record.routine:
            if fold(step) not in actions:
                raise Refusal(
                    f"Its routine names “{step}”. It has only {listed(_names(record).values())}."
                )
        return structs.replace(record, routine=tuple(actions[fold(s)] for s in record.routine))

    def assumed(self, record: Any, before: Any, named: Container[str], shelves: Shelves) -> Any:
        """Before that column was released, no creature cast a spell by itself."""

        def might_cast(creature: Any) -> bool:
            spells = (shelves["spell"].get(ref.key) for ref in getattr(creature, "spells", ()))
            return any(spell and spell.damage for spell in spells)

        if "weapons_only" in named or might_cast(before) or not might_cast(record):
            return record
        return structs.replace(record, weapons_only=True)

    def in_words(self, record: Any) -> dict[str, str]:
        return {ability.name: summary(ability) for ability in record.abilities}


def _is_unarmed(values: Values) -> bool:
    return values["damage"] == NONE and not (values[WEAPON] or values["gives"])


def _names(creature: Creature) -> dict[str, str]:
    """The name of each thing that it can do, by action."""
    names = {
        f"{prefix}:{thing.key}": thing.name
        for prefix, shelf in sheets.SHELVES.items()
        for thing in getattr(creature, shelf, ())
    }
    return names | {sheets.UNARMED: sheets.UNARMED}


def _actions(creature: Creature) -> dict[str, str]:
    """Its actions, by folded name, with and without a prefix. The first of a name wins."""
    return {
        fold(prefix + name): action
        for action, name in reversed(_names(creature).items())
        for prefix in ("", f"{action.partition(':')[0]}:")
    }


def _with_keys(abilities: tuple[Any, ...], before: tuple[Any, ...]) -> tuple[Any, ...]:
    """Each keeps the key of the one with its name or, if it is renamed, of the one in its place."""
    keys = {fold(each.name): each.key for each in before}
    names, taken = {fold(each.name) for each in abilities}, set(keys.values())
    keyed = []
    for place, ability in enumerate(abilities):
        if (key := keys.get(fold(ability.name))) is None:
            is_renamed = place < len(before) and fold(before[place].name) not in names
            key = before[place].key if is_renamed else things.free_key(key_for(ability.name), taken)
            taken.add(key)
        keyed.append(structs.replace(ability, key=key))
    return tuple(keyed)
