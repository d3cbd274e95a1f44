"""What someone who edits a record may refer to, and which of its fields are closed to them."""

from collections.abc import Collection
from functools import cached_property
from typing import Any

from msgspec import structs

from campaigns.game import GAMES, SKILL
from campaigns.viewer import Viewer
from characters import catalogue
from characters.references import Directory
from rules import effects, things
from rules.abilities.model import Ability
from rules.counters import COUNTER
from rules.formulas import Formula, Names
from rules.sheets import Sheet
from rules.things import Pointer, Ref

WORKINGS = ("results", "targets", "cost", "counter")


class Scope:
    """`stored` is the record as it is now, if it is not new, and `sheet` is the one it is on."""

    def __init__(self, viewer: Viewer, stored: Any = None, sheet: Any = None) -> None:
        self.viewer, self.stored, self.game = viewer, stored, GAMES[viewer.campaign.game]
        self.shelves, self.sheet = dict(catalogue.shelves(viewer)), sheet
        if not viewer.is_rm and isinstance(sheet, Sheet):
            self._forget_secrets(sheet)
        self.directory = (
            Directory(self.shelves)
            if sheet is None
            else Directory.for_sheet(self.game, self.sheet, self.shelves)
        )
        self._refs: dict[Pointer, dict[str, Ref]] = {}

    def _forget_secrets(self, sheet: Sheet) -> None:
        counters = {**self.shelves[COUNTER], **sheet.counters}
        seen = {key for key, counter in counters.items() if not counter.is_secret}
        self.shelves[COUNTER] = {k: c for k, c in self.shelves[COUNTER].items() if k in seen}
        own = {key: counter for key, counter in sheet.counters.items() if key in seen}
        self.sheet = structs.replace(effects.in_the_open(sheet), counters=own)

    @cached_property
    def closed(self) -> Collection[str]:
        """A player who could change how a secret counter is used could work out its value."""
        if self.viewer.is_rm or self.stored is None:
            return ()
        own = getattr(self.stored, "counter", None)
        used = (ref.key for p, ref in things.references(self.stored) if COUNTER in p.kinds)
        if (own and own.is_secret) or any(k not in self.directory.shelves[COUNTER] for k in used):
            return WORKINGS if isinstance(self.stored, Ability) else ("counter",)
        return ()

    def refs(self, pointer: Pointer) -> dict[str, Ref]:
        """By key. What the record refers to stays on offer, even if it is now hidden or gone."""
        if pointer not in self._refs:
            held = things.references(self.stored) if self.stored else ()
            self._refs[pointer] = {ref.key: ref for p, ref in held if p == pointer}
            if pointer.field == "rolls":
                self._refs[pointer] |= {ref.key: ref for ref in self._rolled_attributes()}
            self._refs[pointer] |= self.directory.refs(pointer)
        return self._refs[pointer]

    def _rolled_attributes(self) -> list[Ref]:
        """An effect knows an attribute by its first name."""
        names: dict[str, str] = {}
        for ref in self.names["attributes"]:
            names.setdefault(ref.key, ref.name)
        return [Ref(name=name) for name in names.values()]

    @cached_property
    def names(self) -> Names:
        """What a formula may name."""
        tactics, shelves = self.game.tactics, self.directory.shelves
        return {
            "attributes": tactics.arts.attributes if tactics else (),
            "skills": [skill.ref for skill in shelves.get(SKILL, {}).values()],
            "counters": [counter.ref for counter in shelves.get(COUNTER, {}).values()],
        }

    @cached_property
    def formulas(self) -> dict[str, Formula]:
        """The stored ones by their text. One that is not retyped goes on meaning what it did."""
        found: dict[str, Formula] = {}

        def collect(record: Any) -> Any:
            if isinstance(record, Formula):
                found[str(record)] = record
            return record

        things.throughout(self.stored, collect)
        return found
