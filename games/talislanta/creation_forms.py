"""Making a Talislanta character. Its numbers are typed in, whether it is new or from paper."""

from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from msgspec import structs

from campaigns.game import Shelves
from campaigns.viewer import Viewer
from characters.creation_forms import (
    Choices,
    ManyField,
    OnePageForm,
    PaperForm,
    SkillsForm,
    field_name,
    number_field,
    option,
)
from characters.forms import PickField
from common.record_forms import RecordForm
from games.talislanta.panel import skill_rows
from rules import things
from rules.abilities.veiling import veiled
from rules.belongings import MAX_COINS, Purse
from rules.counters import COUNTER
from rules.outcome import RuleContext
from rules.talislanta import creation
from rules.talislanta.house import House
from rules.talislanta.items import (
    ATTRIBUTES,
    CATEGORIES,
    MAX_LEVEL,
    MAX_POINTS,
    Archetype,
    Attributes,
    Gear,
    Path,
    Race,
    SkillKind,
)
from rules.talislanta.sheet import MAX_XP, Experience, HitPoints, Sheet


def described(choice: Race | Path) -> str:
    gifts = choice.gifts if isinstance(choice, Race) else ", ".join(map(str, choice.skills))
    return option(choice.name, gifts, choice.description)


class CharacterForm(SkillsForm):
    shelves: Shelves

    def _spell_option(self, spell: Any) -> str:
        seen = veiled(spell, lambda key: key not in self.shelves[COUNTER])
        return option(spell.name, spell.skill.name, seen.terms or spell.description)

    def add_fields(self) -> None:
        shelves = self.shelves
        self.fields["race"] = PickField(
            shelves["race"],
            describe=described,
            blank="None of these",
            required=False,
            initial=next(iter(shelves["race"]), ""),
        )
        self.fields["paths"] = ManyField(shelves["path"], described)
        self.fields["spells"] = ManyField(shelves["spell"], self._spell_option)
        for name, field in RecordForm(Attributes).fields.items():
            field.required, field.initial, field.widget.attrs["placeholder"] = False, None, "0"
            self.fields[name] = field
        self.fields["hit_points"] = number_field("Hit points", MAX_POINTS, 1)
        self.fields["hit_points"].widget.attrs["placeholder"] = ""
        self.fields["hit_points"].help_text = f"With none, your race's, or else {HitPoints().full}."
        # The campaign defines the skills, so there are no rows for others.
        self.add_skill_fields(shelves["skill"], MAX_LEVEL, own=0)

    def attribute_fields(self) -> list[BoundField]:
        return [self[name] for name in ATTRIBUTES]

    def categories(self) -> dict[str, list[tuple[SkillKind, BoundField]]]:
        rows = [(kind, self[field_name("level", kind)]) for kind in self.skill_list.rows]
        if self.skill_list.searches:
            return {"": rows}
        groups = {name: [row for row in rows if row[0].category == name] for name in CATEGORIES}
        return {name: group for name, group in groups.items() if group}

    def full_hit_points(self) -> int:
        race: Race | None = self.cleaned_data.get("race")
        return self.cleaned_data.get("hit_points") or (race and race.hit_points) or HitPoints().full

    def character(self, *, equipped: bool) -> Sheet:
        """The sheet as typed. If `equipped`, it has its Paths' starting equipment."""
        data, shelves = self.cleaned_data, self.shelves
        sheet = creation.character(
            attributes=Attributes(**{name: data[name] or 0 for name in ATTRIBUTES}),
            hit_points=self.full_hit_points(),
            race=data["race"],
            paths=data["paths"],
            levels=self.levels(),
            skills=shelves["skill"],
            equipment={**shelves["gear"], **shelves["armour"], **shelves["weapon"]},
        )
        for spell in data["spells"]:
            sheet = creation.receive(sheet, spell)
        return sheet if equipped else structs.replace(sheet, weapons={}, armour={}, gear={})


class TalislantaDraft(CharacterForm, OnePageForm):
    concept_kind = "archetype"

    def finished(self) -> Sheet:
        sheet, race = self.character(equipped=True), self.cleaned_data["race"]
        return creation.with_gifts(sheet, race) if race else sheet

    def so_far(self) -> dict[str, Any]:
        sheet = self.finished()
        carried = [*sheet.weapons.values(), *sheet.armour.values(), *sheet.gear.values()]
        scores = [(name, n) for name in ATTRIBUTES if (n := sheet.attributes.of(name))]
        return {
            "preview": sheet,
            "scores": scores,
            "categories": skill_rows(sheet),
            "things": carried,
        }

    def choices_of(self, archetype: Archetype) -> Choices:
        numbers = {name: getattr(archetype, name) for name in (*ATTRIBUTES, "hit_points")}
        for rank in archetype.skills:
            if rank.skill.key in self.skills:
                numbers[field_name("level", self.skills[rank.skill.key])] = rank.level
        picked = {
            "race": things.key_of(archetype.race),
            "paths": "\n".join(path.key for path in archetype.paths),
            "spells": "\n".join(spell.key for spell in archetype.spells),
        }
        return picked | {name: "" if n is None else str(n) for name, n in numbers.items()}


class TalislantaPaper(CharacterForm, PaperForm):
    carried = {"weapon": "Weapons", "armour": "Armour"}

    current = number_field("Hit points left", MAX_POINTS)
    xp = number_field("Unspent XP", MAX_XP)
    coins = number_field("Coins", MAX_COINS)

    def __init__(self, viewer: Viewer, shelves: Shelves, data: Any) -> None:
        super().__init__(viewer, shelves, data)
        self.add_fields()
        self.fields["race"].initial = ""  # A race adds skills, which the paper may not have.
        self.fields["spells"] = ManyField(shelves["spell"])

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if "hit_points" in data and (data.get("current") or 0) > self.full_hit_points():
            raise forms.ValidationError({"current": "That is more than the full hit points."})
        return data

    def sheet(self, context: RuleContext[House]) -> Sheet:
        data, sheet = self.cleaned_data, self.character(equipped=False)
        if data["current"] is not None:
            sheet = sheet.with_hit_points(data["current"])
        for record in self.belongings(Gear):
            sheet = creation.receive(sheet, record)
        return structs.replace(
            sheet, experience=Experience(xp=data["xp"] or 0), purse=Purse(coins=data["coins"] or 0)
        )
