"""An editor on a page: its first values, its buttons, and what its user has changed."""

import json
import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from itertools import groupby
from typing import Any
from zlib import crc32

import msgspec
from django import forms
from django.http import HttpRequest
from django.utils.datastructures import MultiValueDict
from django.utils.functional import cached_property

from campaigns.game import CREATURE
from characters.edit_lines import in_words
from characters.editor import starts, values
from characters.editor.forms import Maker, PartForm, Rows, Sitting
from characters.editor.merging import Clash, merged
from characters.editor.saving import form_for
from characters.editor.scope import Scope
from characters.editor.slots import Slot, slots
from characters.editor.values import Data, Values, joined
from characters.forms import LazyKeyField
from common.forms import Form, changed_meanwhile, verb
from rules.abilities.leanings import Leaning, leaning
from rules.abilities.model import Ability
from rules.creatures import Creature
from rules.effects import EFFECT
from rules.fields import Record

# The buttons that change only the form. A verb is one of these, and then its arguments.
STEPS = ("redraw", "start", "copy", "undo", "add", "drop", "up", "down")
MAKE = "make"
SINGLE = ("simple", "amount", "ref")
MOST_SKILLS_NAMED = 40
# Hidden inputs: the data that each start replaced, as JSON, and a copied creature's key.
REPLACED, ORIGINAL = "replaced", "original"
MOST_REPLACED = 8


def step_of(request: HttpRequest) -> list[str]:
    return verb(request).split(" ")


def only_redraws(request: HttpRequest) -> bool:
    return step_of(request)[0] in STEPS


def query_for(record: Record) -> dict[str, str]:
    """The query string with which a new thing's editor opens on this record's values."""
    blank, filled = Data(), Data()
    values.write(blank, "", type(record), {})
    values.write(filled, "", type(record), values.plain(record))
    return {name: str(text) for name, text in filled.items() if text and text != blank.get(name)}


def _field_of(name: str) -> str:
    """The record's field that an input, such as `results-0-amount`, belongs to."""
    return re.split("[-:]", name, maxsplit=1)[0]


def _damages(results: Rows) -> bool:
    return any(row.typed("type") == "damage" and row.typed("to") != "user" for row in results.forms)


class Editor:
    """`form` is always bound: to what was posted, or else to the record's own values."""

    form: PartForm

    def __init__(
        self, request: HttpRequest, scope: Scope, record_type: Any, exclude: Collection[str] = ()
    ) -> None:
        self.record_type, self._exclude = record_type, {*exclude, *scope.closed}
        self.step = step_of(request)
        self.is_saving = request.method == "POST" and self.step[0] not in (*STEPS, MAKE)
        self.focus = ""  # The prefix of the row or the list that a step leaves its user at.
        # Several editors can be open on one page, and each keeps its ids as it is redrawn.
        self.id = f"editor{crc32(request.get_full_path().encode())}"
        self.data: Data = MultiValueDict(dict(request.POST.lists()))
        self.scope = scope
        self._fill_gaps()
        if request.method != "POST" and scope.stored is None:
            self.data["source"] = ""
            for name in request.GET.keys() & self.data.keys():
                self.data[name] = request.GET[name]
            self.step = ["copy"] if self.data["source"] else self.step
        self.rebuild(scope)
        if self.step[0] in STEPS[1:]:
            self._take_step(*self.step)
            self.rebuild(scope)

    def rebuild(self, scope: Scope) -> None:
        sitting = Sitting(scope, self.data, True, not self.is_saving, f"{self.id}_%s")
        self.scope, self.form = scope, form_for(self.record_type, sitting, self._exclude)
        if original := scope.shelves.get(CREATURE, {}).get(self.original):
            self.form.given |= {"picture": original.picture}

    @property
    def original(self) -> str:
        """The key of the creature that this new one is a copy of, and whose picture it takes."""
        is_open = self.scope.stored is None and issubclass(self.record_type, Creature)
        return str(self.data.get(ORIGINAL) or "") if is_open else ""

    @cached_property
    def _stored(self) -> Values:
        if self.scope.stored is None:
            return starts.first_values(self.scope, self.record_type)
        return dict(values.plain(self.scope.stored))

    @property
    def _slots(self) -> list[Slot]:
        return [s for name, s in slots(self.record_type).items() if name not in self._exclude]

    def _fill_gaps(self) -> None:
        """What was not sent is as it is stored. But a browser sends nothing for an empty tick."""
        for slot in self._slots:
            name, stored = slot.name, self._stored[slot.name]
            is_ticked = slot.shape == "refs" or isinstance(stored, bool)
            if name not in self.data and not (is_ticked and f"initial-{name}" in self.data):
                values.write_field(self.data, name, slot, stored)
            if self.scope.stored is not None and f"initial-{name}" not in self.data:
                self._note_as_seen(slot)

    # Steps

    def _take_step(self, step: str, path: str = "", argument: str = "", *_: str) -> None:
        lists = {rows.path: rows for form in self.form.within() for rows in form.lists.values()}
        if step == "start" and (start := self.starts.get(path)):
            typed = {name: self.form.typed(name) for name in self.form.fields}
            self._overwrite(self._keeping_cost(starts.started(self.record_type, start, typed)))
        elif step == "undo":
            self._undo_start()
        elif step == "copy" and not path and (source := self._source(self.record_type, "")):
            copy = starts.copied(source, self.record_type)
            self._overwrite(copy | {"name": self.form.typed("name")})
            self.data[ORIGINAL] = source.record.key
        elif (rows := lists.get(path)) is None:
            return
        elif step in ("add", "copy"):
            if not rows.is_full and (row := self._new_row(rows, step, argument)) is not None:
                self.focus = rows.append(row)
        elif argument in rows.ids:
            ids, place = [each for each in rows.ids if each != argument], rows.ids.index(argument)
            if step == "drop":
                self.focus = rows.path
            else:
                ids.insert(max(0, place - 1) if step == "up" else place + 1, argument)
            rows.arrange(ids)

    def _new_row(self, rows: Rows, step: str, sort: str) -> Values | None:
        if (kind := rows.slot.types.get("")) is None:
            amount = {"amount": 1} if sort in ("damage", "healing", "ward") else {}
            row = starts.result(rows.owner.typed("roll"), type=sort, **amount)
            if sort == "inflict" and rows.owner.holds({"results": ("damage",)}):
                row |= {"when": "through"} if rows.owner.typed("roll") == "attack" else {}
            if sort in ("healing", "ward") and self._harms(rows.owner):
                row |= {"to": "user"}
                if sort == "healing" and _damages(rows):
                    row |= {"when": "through"}
            return row if sort in rows.slot.types else None
        if step == "copy":
            source = self._source(kind, rows.path)
            return starts.copied(source, kind) if source else None
        start = starts.starts(self.scope, kind).get(sort)
        return starts.started(kind, start, {}) if start else {}

    def _harms(self, form: PartForm) -> bool:
        """Whether the ability in that form has a user, and is meant to harm its target."""
        if "targets" in form.exclude:
            return False
        if form.is_valid() and form.record is not None:
            return leaning(form.record, self.scope.shelves[EFFECT]) is Leaning.HARMS
        return form.holds({"roll": ("attack", "save")}) or _damages(form.lists["results"])

    def _keeping_cost(self, new: Values) -> Values:
        """A start that gives charges adds them to whatever else a use costs."""
        if "cost" not in new:
            return new
        if self.form.typed("counter-kept"):
            return {name: value for name, value in new.items() if name not in ("cost", "counter")}
        cost = self.form.parts["cost"]
        paid = {name: cost.typed(name) for name in cost.slots if cost.matters(name)}
        return new | {"cost": new["cost"] | paid}

    def _source(self, record_type: type, prefix: str) -> starts.Source | None:
        key = str(self.data.pop(joined(prefix, "source"), [""])[-1])
        return starts.sources(self.scope, record_type).get(key)

    def _overwrite(self, new: Values) -> None:
        written = [slot for slot in self._slots if slot.name in new]
        original = {ORIGINAL: [self.original]}
        replaced = self._take_out({slot.name for slot in written}) | original
        # The oldest is always kept, since it is the likeliest to have been typed by hand.
        first, *later = [*self._replaced, json.dumps(replaced)]
        self.data[REPLACED] = "\t".join([first, *later[-MOST_REPLACED:]])
        for slot in written:
            values.write_field(self.data, slot.name, slot, new[slot.name])

    @property
    def _replaced(self) -> list[str]:
        """Oldest first. Tabs part them, since JSON has none."""
        return list(filter(None, str(self.data.get(REPLACED) or "").split("\t")))

    def _undo_start(self) -> None:
        *earlier, last = self._replaced or [""]
        self.data[REPLACED] = "\t".join(earlier)
        with suppress(msgspec.DecodeError):
            replaced = msgspec.json.decode(last, type=dict[str, list[str]])
            fields = {*map(_field_of, replaced)} & {ORIGINAL, *(s.name for s in self._slots)}
            self._take_out(fields)
            for name in replaced:
                if _field_of(name) in fields:
                    self.data.setlist(name, replaced[name])
            self._fill_gaps()

    def _take_out(self, fields: Collection[str]) -> dict[str, list[str]]:
        """Remove all the inputs of these fields from the data, and return them."""
        taken = {name: texts for name, texts in self.data.lists() if _field_of(name) in fields}
        for name in taken:
            del self.data[name]
        self.data["rolled"] = ""
        return taken

    def maker_due(self) -> Maker | None:
        """The next thing to add to the catalogue before going on: all of them, on saving."""
        pressed = self.step[1] if self.step[0] == MAKE and self.step[1:] else None
        for form in self.form.within():
            if not isinstance(form, Maker):
                continue
            if self.is_saving or (pressed and f"{form.path}-new".startswith(f"{pressed}-new")):
                return form
        return None

    # Saving

    def changes(self) -> Values | None:
        """What its user changed, for a command. None if the form has a mistake or a conflict."""
        form = self.form
        if not form.is_valid() or form.record is None:
            if not form.errors:
                form.add_error(None, "That is not saved yet. Mend what is marked below.")
            return None
        typed = values.plain(form.record)
        if self.scope.stored is None:
            return {name: typed[name] for name in form.slots}
        changes = {}
        for name, slot in form.slots.items():
            seen, stored = self._seen(slot), self._stored[name]
            if slot.shape == "refs" and Counter(map(str, seen or ())) == Counter(typed[name]):
                continue
            try:
                changes[name] = merged(seen, typed[name], stored)
            except Clash:
                self._note_as_seen(slot)  # So saving again replaces it.
                now = in_words(self.scope.stored, name, self.scope.sheet)
                is_beside = name in form.fields and form.matters(name)
                reason = (
                    changed_meanwhile(now)
                    if is_beside
                    else f"{slot.label}: {changed_meanwhile(now)}"
                )
                form.add_error(name if is_beside else None, reason)
        return None if form.errors else {n: v for n, v in changes.items() if v != self._stored[n]}

    def _note_as_seen(self, slot: Slot) -> None:
        path, stored = f"initial-{slot.name}", self._stored[slot.name]
        if slot.shape in SINGLE:
            values.write_field(self.data, path, slot, stored)
        else:
            self.data[path] = json.dumps(stored)

    def _seen(self, slot: Slot) -> Any:
        text = str(self.data[f"initial-{slot.name}"])
        with suppress(ValueError, RecursionError, forms.ValidationError):
            if slot.shape not in SINGLE:
                return found if isinstance(found := json.loads(text), list | dict) else None
            return values.plain(self.form.fields[slot.name].clean(text))
        return text

    # For the template

    def seen(self) -> list[tuple[str, str]]:
        names = (f"initial-{name}" for name in self.form.slots)
        return [(name, str(self.data[name])) for name in names if name in self.data]

    def started_from(self) -> list[tuple[str, str]]:
        """The hidden inputs with which a start is undone. There are none until one is chosen."""
        names = (REPLACED, ORIGINAL) if self._replaced else ()
        return [(name, str(self.data.get(name) or "")) for name in names]

    @property
    def is_live(self) -> bool:
        """Whether it is redrawn as it is filled in. A few plain fields need not be."""
        return any(s.is_nested or s.only_if or s.pointer for s in self._slots)

    @cached_property
    def starts(self) -> dict[str, starts.Start]:
        is_open = self.scope.stored is None and "results" not in self._exclude
        return starts.starts(self.scope, self.record_type) if is_open else {}

    @property
    def source(self) -> forms.BoundField | None:
        """Picks what a new thing is a copy of."""
        is_open = self.scope.stored is None and not self._exclude and self.is_live
        return self._source_field(self.record_type, "") if is_open else None

    @cached_property
    def ability_starts(self) -> dict[str, Any]:
        """How a creature's next ability can start."""
        kind = self.form.lists["abilities"].slot.types[""]
        return {
            "starts": starts.starts(self.scope, kind),
            "source": self._source_field(kind, "abilities"),
        }

    def _source_field(self, record_type: type, prefix: str) -> forms.BoundField | None:
        if not (found := starts.sources(self.scope, record_type)):
            return None
        groups: list[Any] = [("", "Choose…")] + [
            (group, [(key, source.name) for key, source in each])
            for group, each in groupby(found.items(), lambda pair: pair[1].group)
        ]
        form = Form(self.data, prefix=prefix or None, auto_id=f"{self.id}_%s")
        form.fields["source"] = LazyKeyField(lambda: groups, label="A copy of", required=False)
        return form["source"]

    @property
    def formula_names(self) -> dict[str, list[str]]:
        """What an amount may name, if there is any amount to type."""
        if not any(
            issubclass(form.record_type, Ability) and form.lists for form in self.form.within()
        ):
            return {}
        names = {source: [ref.name for ref in refs] for source, refs in self.scope.names.items()}
        return {source.title(): each[:MOST_SKILLS_NAMED] for source, each in names.items() if each}
