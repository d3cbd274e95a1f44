"""Making a Talishar character: guided after the rolls, or typed in from paper."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from msgspec import structs

from campaigns.forms import Form, ManyChips, TextField
from campaigns.viewer import Viewer
from characters.forms import BeginForm, PickField
from characters.game import Shelves
from characters.models.character import NOTES_LENGTH
from characters.talishar.game import receive
from rules.fields import key_for
from rules.outcome import Referee
from rules.refusal import Refusal
from rules.talishar import creation, editing
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, MAX_LEVEL, AttributeName, Gear, SkillKind
from rules.talishar.sheet import Attribute, Lineage, Purse, Sheet, learned
from rules.words import signed

ATTRIBUTE_CHOICES = [(name, name.title()) for name in ATTRIBUTES]
OWN_SKILLS = 3


def level_field(label: str, most: int = MAX_LEVEL, least: int = 0, **kwargs: Any) -> forms.Field:
    kwargs.setdefault("required", False)
    return forms.IntegerField(label=label, min_value=least, max_value=most, **kwargs)


def field_name(prefix: str, key: str) -> str:
    return f"{prefix}-{key.replace(' ', '_')}"


class SkillsMixin(forms.Form):
    """A level for each skill in the catalogue, and rows for a few that it lacks."""

    skills: Mapping[str, SkillKind]

    def add_skill_fields(self, skills: Mapping[str, SkillKind], most: int) -> None:
        self.skills = skills
        for key, kind in skills.items():
            self.fields[field_name("level", key)] = level_field(kind.name, most)
        for n in range(OWN_SKILLS):
            self.fields[f"own-{n}"] = forms.CharField(label="Skill", max_length=60, required=False)
            self.fields[f"own-{n}-attribute"] = forms.ChoiceField(
                label="Attribute", choices=ATTRIBUTE_CHOICES, required=False
            )
            self.fields[f"own-{n}-level"] = level_field("Levels", most)

    def skill_rows(self) -> list[tuple[SkillKind, BoundField, BoundField | None]]:
        return [
            (kind, self[field_name("level", key)], self[xp] if xp in self.fields else None)
            for key, kind in self.skills.items()
            for xp in [field_name("xp", key)]
        ]

    def own_rows(self) -> list[list[BoundField]]:
        parts = ("", "-attribute", "-level")
        return [[self[f"own-{n}{part}"] for part in parts] for n in range(OWN_SKILLS)]

    def has_own_skills(self) -> bool:
        return any(row[0].value() or row[2].value() for row in self.own_rows())

    def levels(self) -> dict[SkillKind, int]:
        data = self.cleaned_data
        levels = {k: data.get(field_name("level", key)) or 0 for key, k in self.skills.items()}
        for n in range(OWN_SKILLS):
            name, level = data.get(f"own-{n}"), data.get(f"own-{n}-level")
            if bool(name) != bool(level):
                raise Refusal("A skill of your own needs both a name and a level.")
            if name and level:
                own = SkillKind(name=name, attribute=data.get(f"own-{n}-attribute") or "physical")
                kind = self.skills.get(key_for(name), own)
                levels[kind] = levels.get(kind, 0) + level
        return {kind: level for kind, level in levels.items() if level}


class DraftForm(SkillsMixin, Form):
    def __init__(self, house: House, rolled: Sheet, shelves: Shelves, data: Any) -> None:
        super().__init__(data)
        self.house, self.rolled, self.shelves = house, rolled, shelves
        for name in ATTRIBUTES if house.creation != "in order" else ():
            level = rolled.attributes[name].full
            self.fields[name] = (
                level_field(name.title(), 20, 1, required=True, initial=level)
                if house.creation == "typed"
                else forms.TypedChoiceField(
                    choices={a.full: a.full for a in rolled.attributes.values()},
                    coerce=int,
                    initial=level,
                )
            )
        self._pick("race", "Race", shelves["race"], "human")
        self._pick("melee", "Melee skill", self._in_role("melee"), "swords")
        self._pick("language", "Native language", self._in_role("language"), "common (spoken)")
        self._pick("kit", "Starting kit", shelves["kit"])
        self.add_skill_fields(shelves["skill"], 6)

    def _pick(self, name: str, label: str, things: Mapping[str, Any], usual: str = "") -> None:
        """A list that the RM has emptied asks nothing."""
        if things:
            initial = usual if usual in things else next(iter(things))
            self.fields[name] = PickField(things, label=label, initial=initial)

    def _in_role(self, role: str) -> dict[str, SkillKind]:
        return {key: kind for key, kind in self.shelves["skill"].items() if kind.role == role}

    def attribute_fields(self) -> list[BoundField]:
        return [self[name] for name in ATTRIBUTES if name in self.fields]

    def options(self, name: str) -> list[tuple[str, Any, bool]]:
        return [(k, record, k == self[name].value()) for k, record in self.shelves[name].items()]

    def races(self) -> list[tuple[str, Any, bool, str]]:
        return [
            (
                *option,
                ", ".join(
                    f"{name.title()} {signed(modifier)}"
                    for name in ATTRIBUTES
                    if (modifier := getattr(option[1], name))
                ),
            )
            for option in self.options("race")
        ]

    def kits(self) -> list[tuple[str, Any, bool]]:
        return self.options("kit")

    def sheet(self) -> Sheet:
        """The character as chosen so far, whether or not every free level is spent."""
        data = self.cleaned_data
        chosen: dict[AttributeName, int] = {n: data[n] for n in ATTRIBUTES if n in data}
        race = data.get("race")
        defence = next(iter(self._in_role("defence").values()), creation.DEFENSE)
        given = [kind for kind in (data.get("melee"), defence, data.get("language")) if kind]
        sheet = creation.character(
            creation.starting_attributes(self.house, self.rolled, chosen, race),
            creation.starting_skills(given, self.levels()),
            race,
        )
        return receive(sheet, data["kit"], self.shelves) if data.get("kit") else sheet


class PaperForm(SkillsMixin, BeginForm):
    race = forms.CharField(max_length=60, required=False, help_text="Its modifiers are not added.")
    other_gear = TextField(required=False, max_length=5000, help_text="One thing on each line.")
    coins = forms.IntegerField(min_value=0, max_value=999_999_999, required=False)
    notes = TextField(required=False, max_length=NOTES_LENGTH)

    def __init__(self, viewer: Viewer, shelves: Shelves, data: Any) -> None:
        super().__init__(viewer, data=data)
        self.shelves = shelves
        self.fields.pop("faces", None)
        for name in ATTRIBUTES:
            least = 0 if name == "perception" else 1
            self.fields[name] = level_field(name.title(), least=least, required=True)
            self.fields[f"{name}-current"] = level_field("Current", least=-MAX_LEVEL)
            self.fields[f"{name}-xp"] = level_field("XP", 999_999)
        self.add_skill_fields(shelves["skill"], MAX_LEVEL)
        for key, kind in self.skills.items():
            self.fields[field_name("xp", key)] = level_field(f"{kind.name} XP", 999_999)
        for kind_name, label in (("weapon", "Weapons"), ("armour", "Armour"), ("power", "Powers")):
            self.fields[kind_name] = forms.MultipleChoiceField(
                label=label,
                choices={key: record.name for key, record in shelves[kind_name].items()},
                required=False,
                widget=ManyChips(),
            )

    def attribute_rows(self) -> list[list[BoundField]]:
        return [[self[name + part] for part in ("", "-current", "-xp")] for name in ATTRIBUTES]

    def clean_other_gear(self) -> list[str]:
        lines = [line.strip() for line in self.cleaned_data["other_gear"].splitlines()]
        if long := next((line for line in lines if len(line) > 60), None):
            raise forms.ValidationError(
                f"“{long[:30]}…” is over 60 characters. Put it in the notes."
            )
        return [line for line in lines if line]

    def sheet(self, referee: Referee[House]) -> Sheet:
        data = self.cleaned_data
        attributes = {}
        for name in ATTRIBUTES:
            full, current = data[name], data[f"{name}-current"]
            attributes[name] = Attribute(
                full=full, current=full if current is None else current, xp=data[f"{name}-xp"] or 0
            )
        sheet = Sheet(
            lineage=Lineage(race=data["race"]),
            attributes=attributes,
            skills={
                key: learned(kind, level, data.get(field_name("xp", key)) or 0)
                for kind, level in self.levels().items()
                for key in [key_for(kind.name)]
            },
            purse=Purse(coins=data["coins"] or 0),
        )
        for kind_name in ("weapon", "armour", "power"):
            for key in data[kind_name]:
                sheet = creation.receive(sheet, self.shelves[kind_name][key])
        for name in data["other_gear"]:
            sheet = creation.receive(
                sheet, self.shelves["gear"].get(key_for(name), Gear(name=name))
            )
        # Checked as an edit to an unwounded sheet of the same levels, with no XP and no skills.
        fresh = {n: Attribute(full=a.full, current=a.full) for n, a in attributes.items()}
        return editing.settle(referee, structs.replace(sheet, attributes=fresh, skills={}), sheet)
