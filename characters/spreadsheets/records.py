"""Making a record from a row's values, with a key for each name in it however deep."""

from collections.abc import Container
from functools import partial
from typing import Any

from django.utils.text import capfirst
from msgspec import structs

from campaigns.game import GAMES, SKILL, CatalogueList
from campaigns.viewer import Viewer
from characters import catalogue
from characters.references import Directory
from characters.spreadsheets.cells import Values, Vocabulary
from characters.spreadsheets.layouts import Layout
from rules import formulas, things, written
from rules.abilities.model import Ability
from rules.counters import COUNTER
from rules.formulas import Formula
from rules.names import fold
from rules.refusal import Refusal
from rules.resistances import DAMAGE_KIND, DamageKind
from rules.things import Pointer, Ref


class UnknownNames(Refusal):
    def __init__(self, reasons: list[str]) -> None:
        super().__init__(reasons[0])
        self.reasons = reasons


class Builder:
    """`new_kinds` collects the kinds of damage that its records name and the catalogue lacks."""

    def __init__(self, viewer: Viewer, kind: CatalogueList, layout: Layout) -> None:
        shelves, tactics = catalogue.shelves(viewer), GAMES[viewer.campaign.game].tactics
        self._kind, self._layout, self._directory = kind, layout, Directory(shelves)
        self.new_kinds: dict[str, DamageKind] = {}
        names: formulas.Names = {
            "attributes": tactics.arts.attributes if tactics else (),
            "skills": [each.ref for each in shelves.get(SKILL, {}).values()],
            "counters": [each.ref for each in shelves.get(COUNTER, {}).values()],
        }
        kinds = frozenset(fold(each.name) for each in shelves.get(DAMAGE_KIND, {}).values())
        self.vocabulary = Vocabulary(names, kinds)

    def record(self, values: Values, before: Any, named: Container[str]) -> Any:
        """`named` are the file's columns. Raises a `Refusal`, or msgspec's `ValidationError`."""
        kept = {str(formula): formula for formula in _formulas(before)}
        names = {source: list(refs) for source, refs in self.vocabulary.names.items()}
        for source, ref in (each for formula in kept.values() for each in formula.references):
            names[source].append(ref)
        record = written.read(self._layout.joined(values), self._kind.record, names)
        if reasons := list(dict.fromkeys(self._directory.unknown(record, before))):
            raise UnknownNames(reasons)
        record = things.throughout(record, partial(self._resolved, before=before, kept=kept))
        record = self._layout.finished(record, before)
        record = self._layout.assumed(record, before, named, self._directory.shelves)
        if before:
            return record
        return structs.replace(record, key=self._directory.key_for(record.name, self._kind.slug))

    def _resolved(self, record: Any, before: Any, kept: dict[str, Formula]) -> Any:
        if isinstance(record, Formula):
            # One that is unchanged means what it did, even if two things now have one name.
            if str(record) not in kept:
                formulas.insist_exact(record)
            return kept.get(str(record), record)
        if not things.pointers(record.__class__):
            return record
        return things.map_references(self._directory.resolved(record, before), self._listed)

    def _listed(self, pointer: Pointer, ref: Ref) -> Ref:
        if pointer.kinds != (DAMAGE_KIND,) or ref.key in self._directory.shelves[DAMAGE_KIND]:
            return ref
        new = DamageKind(key=ref.key, name=capfirst(ref.name))
        return self.new_kinds.setdefault(fold(ref.name), new).ref


def _formulas(record: Any) -> list[Formula]:
    abilities = [record] if isinstance(record, Ability) else getattr(record, "abilities", ())
    return [each for one in abilities for each in one.amounts if isinstance(each, Formula)]
