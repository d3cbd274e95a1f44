"""What the games' creation forms are built from."""

import json
import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Any, NamedTuple
from urllib.parse import quote

from django import forms
from django.forms.boundfield import BoundField
from django.utils.html import format_html
from django.utils.safestring import SafeString
from msgspec import structs

from campaigns.game import SKILL, Shelves
from campaigns.refusals import insist_valid
from campaigns.viewer import Viewer
from characters.forms import BeginForm, KeyField
from characters.gear_lines import Counted, GearReader
from characters.models.character import NOTES_LENGTH
from characters.references import Directory
from common import pickers
from common.forms import Form, ManyChips, TextField
from rules import things
from rules.belongings import MAX_QUANTITY, SHELVES
from rules.fields import NAME_LENGTH
from rules.names import fold
from rules.outcome import Actor, RuleContext
from rules.refusal import Refusal

OWN_SKILLS = 3
CHOICE_LENGTH = 200
MOST_TICKED = 200
MOST_CONCEPTS = 24
MOST_ARMS = 20  # Of one kind. Each has a row of its own on the sheet.

Answers = dict[str, list[str]]  # The values of each field of a form.
Choices = dict[str, str]  # The same as a draft keeps them, with a line for each value.


def number_field(label: str, most: int, least: int = 0, **kwargs: Any) -> forms.Field:
    kwargs.setdefault("required", False)
    return forms.IntegerField(label=label, min_value=least, max_value=most, **kwargs)


def field_name(prefix: str, skill: things.Thing) -> str:
    """Quoted, because a key may hold spaces and an HTML id may not."""
    return f"{prefix}-{quote(skill.key, safe='')}"


@lru_cache(maxsize=4096, typed=True)  # A draft's form is built several times in one request.
def option(name: str, terms: str = "", description: str = "") -> SafeString:
    """The label of a choice that needs a line of explanation."""
    return format_html(
        '<span class="thing"><span><b>{}</b> {}</span><small>{}</small></span>',
        name,
        terms,
        description,
    )


class ManyField(KeyField, forms.TypedMultipleChoiceField):
    """Picks several things by key. With `describe`, they are shown as cards and not chips."""

    def __init__(
        self, things: Mapping[str, Any], describe: Callable[[Any], str] | None = None, **kwargs: Any
    ) -> None:
        super().__init__(
            choices=[(key, describe(t) if describe else t.name) for key, t in things.items()],
            coerce=things.get,
            required=False,
            widget=forms.CheckboxSelectMultiple({"class": "options"}) if describe else ManyChips(),
            **kwargs,
        )


class SkillsForm(Form):
    """A number for each skill in the catalogue, and rows for a few that it lacks."""

    unit = "level"
    own_parts: tuple[str, ...] = ("", "-level")

    def add_skill_fields(self, skills: Mapping[str, Any], most: int, own: int = OWN_SKILLS) -> None:
        self.skills, self.own = skills, range(own)
        self._directory = Directory({SKILL: skills})
        for kind in skills.values():
            self.fields[field_name("level", kind)] = number_field(kind.name, most)
        for n in self.own:
            self.fields[f"own-{n}"] = forms.CharField(label="Skill", max_length=60, required=False)
            self.fields[f"own-{n}-level"] = number_field(self.unit.capitalize(), most)

    @cached_property
    def skill_list(self) -> pickers.Shortlist[Any]:
        """The skills that the page has a row for."""
        rows = {field_name("level", kind): kind for kind in self.skills.values()}
        if len(rows) <= pickers.SHORT:
            return pickers.Shortlist("skills", list(rows.values()), searches=False)
        held = (name for name in rows if self[name].value() not in (None, "") or self[name].errors)
        return pickers.shortlist("skills", rows, lambda kind: kind.name, held)

    def own_skill(self, name: str, row: int) -> Any:
        """The record for a skill that was typed in."""
        raise NotImplementedError

    def own_kind(self, row: int) -> Any:
        """The catalogue's skill of the name in this row, or else a new one."""
        name = self.cleaned_data[f"own-{row}"]
        key = self._directory.key_for(name, SKILL)
        return self.skills.get(key) or structs.replace(self.own_skill(name, row), key=key)

    def own_rows(self) -> list[list[BoundField]]:
        return [[self[f"own-{n}{part}"] for part in self.own_parts] for n in self.own]

    def has_own_skills(self) -> bool:
        return any(self[f"own-{n}"].value() or self[f"own-{n}-level"].value() for n in self.own)

    def levels(self) -> dict[Any, int]:
        """The level of each skill that was given a number, even 0."""
        data = self.cleaned_data
        typed = {kind: data.get(field_name("level", kind)) for kind in self.skills.values()}
        levels = {kind: level for kind, level in typed.items() if level is not None}
        for n in self.own:
            name, level = data.get(f"own-{n}"), data.get(f"own-{n}-level")
            if bool(name) != bool(level):
                raise Refusal(f"A skill of your own needs both a name and a {self.unit}.")
            if name and level:
                kind = self.own_kind(n)
                levels[kind] = levels.get(kind, 0) + level
        return levels


class Concept(NamedTuple):
    """A ready-made character, as a draft's page offers it."""

    key: str
    name: str
    description: str
    suited: bool = False


class DraftForm(Form):
    """One step of a draft, whose sheet so far is `before`."""

    def __init__(self, house: Any, sheet: Any, shelves: Shelves, data: Any) -> None:
        super().__init__(data)
        self.house, self.before, self.shelves = house, sheet, shelves
        self.add_fields()

    def add_fields(self) -> None:
        pass

    def choices_in(self, answers: Answers) -> Choices:
        choices = {}
        for name, field in self.fields.items():
            several = isinstance(field, forms.MultipleChoiceField)
            # With nothing ticked, a browser does not send the field at all.
            if several or name in answers:
                values = answers.get(name, [])[-MOST_TICKED if several else -1 :]
                choices[name] = "\n".join(map(_as_line, values))
        return choices

    def shown(self) -> str:
        """Its choices as JSON, for the page to send back."""
        values = {field.name: field.value() for field in self}
        lines = {n: "\n".join(v) if isinstance(v, list) else v for n, v in values.items()}
        return json.dumps({name: str(v) for name, v in lines.items() if v not in (None, "")})


def filled_in(build: Callable[[Any], Any], choices: Choices) -> Any:
    """The form that `build` makes from its data, bound to these choices or else its defaults."""
    data = {}
    for field in build(None):
        typed: Any = choices.get(field.name)
        if typed is not None and isinstance(field.field, forms.MultipleChoiceField):
            typed = typed.splitlines()
        data[field.name] = field.initial if typed is None else typed
    return build(data)


def _as_line(value: str) -> str:
    """A pasted tab or a no-break space becomes a plain one."""
    return re.sub(r"[\s\0]", " ", value[:CHOICE_LENGTH])


class OnePageForm(DraftForm):
    """Every choice of a draft, in a game that has no separate steps."""

    concept_kind: str  # The catalogue list that holds its ready characters.

    def concepts(self) -> list[Concept]:
        listed = things.by_name(self.shelves[self.concept_kind])[:MOST_CONCEPTS]
        return [Concept(key, each.name, each.description) for key, each in listed]

    def choices_of(self, concept: Any) -> Choices:
        """What to fill in for that ready character, in the form of `Character.choices`."""
        raise NotImplementedError

    def refitted(self, concept: str) -> Choices:
        """The choices to change after a re-roll. `concept` is the ready character's key, if any."""
        return {}

    def so_far(self) -> dict[str, Any]:
        """The template context for a preview of the character."""
        raise NotImplementedError

    def finished(self) -> Any:
        """The finished sheet. Raises a `Refusal` if anything is left to choose."""
        raise NotImplementedError


@dataclass(frozen=True)
class OnePageConcepts:
    """The `ReadyCharacters` that a game's one page offers."""

    form: type[OnePageForm]

    def names(self, shelves: Shelves) -> dict[str, str]:
        listed = things.by_name(shelves[self.form.concept_kind])
        return {key: getattr(each, "calling", "") or each.name for key, each in listed}

    def sheet(
        self, context: RuleContext[Any], draft: Actor[Any], key: str, shelves: Shelves
    ) -> Any:
        build = partial(self.form, context.house, draft.sheet, shelves)
        choices = filled_in(build, {}).choices_of(shelves[self.form.concept_kind][key])
        insist_valid(form := filled_in(build, choices))
        return form.finished()


class PaperForm(BeginForm):
    """Types in a whole character. A game's subclass adds its fields and builds the `sheet`."""

    carried: Mapping[str, str]  # A label for each catalogue list to tick things off from.

    other_gear = TextField(
        required=False,
        max_length=5000,
        help_text="One kind of thing on each line, with how many if you have several: Dagger x2.",
    )
    notes = TextField(required=False, max_length=NOTES_LENGTH)

    def __init__(self, viewer: Viewer, shelves: Shelves, data: Any) -> None:
        super().__init__(viewer, data=data, rolls=False)
        self.shelves = shelves
        for kind, label in self.carried.items():
            self.fields[kind] = ManyField(shelves[kind], label=label)

    def carried_fields(self) -> list[BoundField]:
        return [self[kind] for kind in self.carried]

    def clean_other_gear(self) -> list[Counted]:
        reader, counted = GearReader(each.name for each in self._wares.values()), []
        try:
            for line in filter(str.strip, self.cleaned_data["other_gear"].splitlines()):
                counted += reader.read(line)
            for each in counted:
                self._insist_fits(each)
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from None
        return counted

    @cached_property
    def _wares(self) -> dict[str, Any]:
        """By folded name. Gear comes last, so it has a name that two lists share."""
        return {fold(t.name): t for kind in SHELVES for t in self.shelves.get(kind, {}).values()}

    def _arms_kind(self, name: str) -> str:
        """The list of weapons or armour that has this name, if one has."""
        ware = self._wares.get(fold(name))
        kinds = (kind for kind in self.carried if ware and self.shelves[kind].get(ware.key) is ware)
        return next(kinds, "")

    def _insist_fits(self, counted: Counted) -> None:
        name, kind = counted.name, self._arms_kind(counted.name)
        if len(name) > NAME_LENGTH:
            raise Refusal(f"“{name[:30]}…” is over {NAME_LENGTH} characters. Put it in the notes.")
        if counted.number > (most := MOST_ARMS if kind else MAX_QUANTITY):
            raise Refusal(f"{name}: give {most:,} or fewer.")
        if kind and self._wares[fold(name)].key in self[kind].data:
            raise Refusal(
                f"{name} is ticked above as well. Untick it, and give the whole count here."
            )

    def belongings(self, gear: Callable[..., Any]) -> Iterator[Any]:
        """The ticked things, then each typed line as catalogue records or else a new `gear`."""
        for kind in self.carried:
            yield from self.cleaned_data[kind]
        directory = Directory(self.shelves)
        for name, number in self.cleaned_data["other_gear"]:
            record = self._wares.get(fold(name))
            if self._arms_kind(name):
                yield from [record] * number
            else:
                record = record or gear(key=directory.key_for(name, "gear"), name=name)
                # The catalogue's quantity is that of a bundle in a shop.
                yield structs.replace(record, quantity=number)

    def sheet(self, context: RuleContext[Any]) -> Any:
        raise NotImplementedError
