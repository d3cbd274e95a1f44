"""Making a Talishar character: guided after the rolls, or typed in from paper."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from msgspec import structs

from campaigns.game import Shelves
from campaigns.viewer import Viewer
from characters.creation_forms import (
    Choices,
    Concept,
    OnePageForm,
    PaperForm,
    SkillsForm,
    field_name,
    number_field,
    option,
)
from characters.forms import PickField
from games.talishar.catalogue import receive
from rules.belongings import Purse
from rules.outcome import RuleContext
from rules.sheets import UNARMED
from rules.talishar import arms, concepts, creation, editing
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES, MAX_LEVEL, AttributeName, Gear, Kit, Race, SkillKind
from rules.talishar.sheet import Attribute, Lineage, Sheet, learned
from rules.talishar.traits import traits
from rules.words import signed

ATTRIBUTE_CHOICES = [(name, name.title()) for name in ATTRIBUTES]
ORDINARY = 10


class LevelsForm(SkillsForm):
    """A typed-in skill also names its attribute. Skills at level 0 are left off the sheet."""

    own_parts: tuple[str, ...] = ("", "-attribute", "-level")

    def add_level_fields(self, skills: Mapping[str, SkillKind], most: int) -> None:
        self.add_skill_fields(skills, most)
        for n in self.own:
            self.fields[f"own-{n}-attribute"] = forms.ChoiceField(
                label="Attribute", choices=ATTRIBUTE_CHOICES, required=False
            )

    def own_skill(self, name: str, row: int) -> SkillKind:
        attribute: AttributeName = self.cleaned_data.get(f"own-{row}-attribute") or "physical"
        return SkillKind(name=name, attribute=attribute)

    def skill_rows(self) -> list[tuple[SkillKind, BoundField, BoundField | None]]:
        return [
            (kind, self[field_name("level", kind)], self[xp] if xp in self.fields else None)
            for kind in self.skill_list.rows
            for xp in [field_name("xp", kind)]
        ]

    def levels(self) -> dict[SkillKind, int]:
        return {kind: level for kind, level in super().levels().items() if level}


def _race(race: Race) -> str:
    modifiers = (f"{name.title()} {signed(n)}" for name in ATTRIBUTES if (n := getattr(race, name)))
    return option(race.name, ", ".join(modifiers), race.description)


def _kit(kit: Kit) -> str:
    return option(kit.name, description=f"{', '.join(map(str, kit.items))}; {kit.coins} coins")


class TalisharDraft(LevelsForm, OnePageForm):
    concept_kind = "kit"

    def add_fields(self) -> None:
        house, rolled, shelves = self.house, self.before, self.shelves
        for name in ATTRIBUTES if house.creation != "in order" else ():
            level = rolled.attributes[name].full
            self.fields[name] = (
                number_field(name.title(), 20, 1, required=True, initial=level)
                if house.creation == "typed"
                else forms.TypedChoiceField(
                    choices={a.full: a.full for a in rolled.attributes.values()},
                    coerce=int,
                    initial=level,
                )
            )
        self._pick("race", "Race", shelves["race"], "human", describe=_race)
        self._pick("melee", "Melee skill", self._in_role("melee"), "swords")
        self._pick("language", "Native language", self._in_role("language"), "common (spoken)")
        if shelves["kit"]:
            suited = option("Whichever suits the skills")
            self.fields["kit"] = PickField(
                shelves["kit"], label="Starting kit", describe=_kit, blank=suited, required=False
            )
        self.add_level_fields(shelves["skill"], 6)

    def _pick(
        self, name: str, label: str, things: Mapping[str, Any], usual: str, **kwargs: Any
    ) -> None:
        """Add a field to choose among `things`, unless the RM has emptied that list."""
        if things:
            initial = usual if usual in things else next(iter(things))
            self.fields[name] = PickField(things, label=label, initial=initial, **kwargs)

    def _in_role(self, role: str) -> dict[str, SkillKind]:
        return {key: kind for key, kind in self.shelves["skill"].items() if kind.role == role}

    def rolled_levels(self) -> list[tuple[AttributeName, int]]:
        return [(name, self.before.attributes[name].full) for name in ATTRIBUTES]

    def attribute_fields(self) -> list[BoundField]:
        return [self[name] for name in ATTRIBUTES if name in self.fields]

    def sheet(self) -> Sheet:
        """The character as chosen so far, whether or not every free level is spent."""
        data = self.cleaned_data
        chosen: dict[AttributeName, int] = {n: data[n] for n in ATTRIBUTES if n in data}
        race = data.get("race")
        given = [kind for kind in (data.get("melee"), self.defence, data.get("language")) if kind]
        sheet = creation.character(
            creation.starting_attributes(self.house, self.before, chosen, race),
            creation.starting_skills(given, self.levels()),
            race,
        )
        kit = data.get("kit") or max(
            self.shelves["kit"].values(),
            key=lambda each: concepts.suits(sheet, self.skills_for(each)),
            default=None,
        )
        return receive(sheet, kit, self.shelves) if kit else sheet

    def finished(self) -> Sheet:
        creation.insist_all_spent(self.before, self.levels())
        return self.sheet()

    def so_far(self) -> dict[str, Any]:
        sheet = self.sheet()
        return {
            "preview": sheet,
            "traits": traits(sheet),
            "attacks": [blow for blow in arms.attacks(sheet) if blow.action != UNARMED],
            "cautions": list(concepts.cautions(self.house, sheet)),
            "left": self.before.free_levels - sum(self.levels().values()),
        }

    def concepts(self) -> list[Concept]:
        """Kits that use the better of the rolled attributes come first."""
        rolled, offered = dict(self.rolled_levels()), []
        best = max(rolled["physical"], rolled["mental"]) if self.house.creation == "in order" else 0
        for key, *_ in super().concepts():
            kit = self.shelves["kit"][key]
            suited = any(rolled[kind.attribute] == best for kind in self.skills_for(kit)[:1])
            about = kit.description or ", ".join(map(str, kit.items))
            offered.append(Concept(key, kit.calling or kit.name, about, suited))
        offered.sort(key=lambda concept: not concept.suited)
        # Mark no kit as suited if most of them are, or if even the best attribute is poor.
        if 2 * sum(concept.suited for concept in offered) > len(offered) or best < ORDINARY:
            return [concept._replace(suited=False) for concept in offered]
        return offered

    @property
    def defence(self) -> SkillKind:
        return next(iter(self._in_role("defence").values()), creation.DEFENSE)

    def skills_for(self, kit: Kit) -> list[SkillKind]:
        things = {**self.shelves["power"], **self.shelves["weapon"]}
        return concepts.skills_for(kit, self.skills, things)

    def choices_of(self, kit: Kit) -> Choices:
        """The skills and attributes that make the most of the kit."""
        choices = {"kit": kit.key, **self._levels_for(kit, self.before.free_levels)}
        if melee := next((kind for kind in self.skills_for(kit) if kind.role == "melee"), None):
            choices["melee"] = melee.key
        if self.house.creation == "arranged":
            return choices | self._arranged_for(kit)
        return choices | {name: str(self.data[name]) for name in ATTRIBUTES if name in self.fields}

    def refitted(self, concept: str) -> Choices:
        """Levels that the player has moved to other skills stay there."""
        kit, choices = self.shelves["kit"].get(concept), {}
        if self.house.creation == "arranged":
            rolls = sorted(str(level) for _, level in self.rolled_levels())
            if sorted(str(self.data[name]) for name in ATTRIBUTES) != rolls:
                choices = self._arranged_for(kit)
        typed = {n: str(v) for n, v in self.data.items() if "level" in n.split("-")}
        spent = {name: int(text) for name, text in typed.items() if text.isdecimal()}
        if kit and sum(spent.values()) != self.before.free_levels:
            its_own = self._levels_for(kit, 0)
            elsewhere = sum(level for name, level in spent.items() if name not in its_own)
            choices |= self._levels_for(kit, max(0, self.before.free_levels - elsewhere))
        return choices

    def _main_skill(self, kit: Kit) -> SkillKind:
        return next(iter(self.skills_for(kit)), self.defence)

    def _levels_for(self, kit: Kit, levels: int) -> Choices:
        kinds = self._main_skill(kit), self.defence
        spent = concepts.spend(levels, *kinds)
        return {field_name("level", kind): str(spent[kind] or "") for kind in kinds}

    def _arranged_for(self, kit: Kit | None) -> Choices:
        """The best roll goes where the kit needs it. With no kit, they stay as they fell."""
        if kit is None:
            return {name: str(level) for name, level in self.rolled_levels()}
        order = dict.fromkeys((self._main_skill(kit).attribute, *ATTRIBUTES))
        rolls = sorted((level for _, level in self.rolled_levels()), reverse=True)
        return dict(zip(order, map(str, rolls), strict=True))


class TalisharPaper(LevelsForm, PaperForm):
    carried = {"weapon": "Weapons", "armour": "Armour", "power": "Powers"}
    own_parts = (*LevelsForm.own_parts, "-xp")

    race = forms.CharField(max_length=60, required=False, help_text="Its modifiers are not added.")
    coins = forms.IntegerField(min_value=0, max_value=999_999_999, required=False)

    def __init__(self, viewer: Viewer, shelves: Shelves, data: Any) -> None:
        super().__init__(viewer, shelves, data)
        for name in ATTRIBUTES:
            least = 0 if name == "perception" else 1
            self.fields[name] = number_field(name.title(), MAX_LEVEL, least, required=True)
            self.fields[f"{name}-current"] = number_field("Current", MAX_LEVEL, -MAX_LEVEL)
            self.fields[f"{name}-xp"] = number_field("XP", 999_999)
        self.add_level_fields(shelves["skill"], MAX_LEVEL)
        for kind in self.skills.values():
            self.fields[field_name("xp", kind)] = number_field(f"{kind.name} XP", 999_999)
        for n in self.own:
            self.fields[f"own-{n}-xp"] = number_field("XP", 999_999)

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        pairs = [(field_name("level", k), field_name("xp", k)) for k in self.skills.values()]
        for level, xp in pairs + [(f"own-{n}-level", f"own-{n}-xp") for n in self.own]:
            if data.get(xp) and not data.get(level) and level not in self.errors:
                self.add_error(level, "A skill with XP needs a level of at least 1.")
        return data

    def _xp(self, kind: SkillKind) -> int:
        data = self.cleaned_data
        own = [f"own-{n}-xp" for n in self.own if data[f"own-{n}"] and self.own_kind(n) == kind]
        return sum(data.get(name) or 0 for name in (field_name("xp", kind), *own))

    def attribute_rows(self) -> list[list[BoundField]]:
        return [[self[name + part] for part in ("", "-current", "-xp")] for name in ATTRIBUTES]

    def sheet(self, context: RuleContext[House]) -> Sheet:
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
                kind.key: learned(kind, level, self._xp(kind))
                for kind, level in self.levels().items()
            },
            purse=Purse(coins=data["coins"] or 0),
        )
        for record in self.belongings(Gear):
            sheet = creation.receive(sheet, record)
        # Checked as an edit to an unwounded sheet of the same levels, with no XP and no skills.
        fresh = {n: Attribute(full=a.full, current=a.full) for n, a in attributes.items()}
        return editing.settle(context, structs.replace(sheet, attributes=fresh, skills={}), sheet)
