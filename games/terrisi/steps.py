"""Guided creation: a form for each step that has something to choose.

Their fields are optional, because the rules say better than a form can what a step lacks.
"""

from django import forms
from django.forms.boundfield import BoundField
from msgspec import structs

from characters.creation_forms import (
    OWN_SKILLS,
    DraftForm,
    ManyField,
    SkillsForm,
    field_name,
    number_field,
    option,
)
from characters.forms import PickField
from characters.references import Directory
from common.record_forms import NamesField
from rules.fields import NAME_LENGTH
from rules.outcome import RuleContext
from rules.refusal import Refusal
from rules.terrisi import creation, tables
from rules.terrisi.attributes import ATTRIBUTES, TITLES, Attributes
from rules.terrisi.house import House
from rules.terrisi.items import MAX_SKILL, SkillKind, Spell, WeaponSkill
from rules.terrisi.peoples import RACES, CharacterClass
from rules.terrisi.sheet import Draft, Sheet, Skill


class StepForm(DraftForm):
    before: Sheet

    @property
    def draft(self) -> Draft:
        return self.before.draft or Draft()

    def apply(self, context: RuleContext[House]) -> Sheet:
        """The draft with this step as it is now filled in."""
        return self.before


class AttributesStep(StepForm):
    def add_fields(self) -> None:
        rolls, settled = self.draft.rolls, self.draft.scores
        if self.house.creation == "in order" and settled:
            return
        for place, name in enumerate(ATTRIBUTES):
            initial = (settled or Attributes()).of(name) if settled or not rolls else rolls[place]
            self.fields[name] = (
                forms.TypedChoiceField(
                    label=TITLES[name],
                    choices={roll: roll for roll in sorted(rolls)},
                    coerce=int,
                    initial=initial,
                )
                if rolls and self.house.creation != "typed"
                else number_field(
                    TITLES[name], tables.MOST, tables.LEAST, required=True, initial=initial
                )
            )

    def apply(self, context: RuleContext[House]) -> Sheet:
        if not self.fields:
            return self.before
        return creation.set_attributes(context, self.before, Attributes(**self.cleaned_data))


class RaceStep(StepForm):
    def add_fields(self) -> None:
        self.fields["race"] = PickField(
            RACES,
            describe=lambda race: option(race.name, race.terms, race.description),
            required=False,
            initial=self.draft.race,
        )

    def apply(self, context: RuleContext[House]) -> Sheet:
        race = self.cleaned_data["race"]
        return creation.choose_race(self.before, race.key if race else "")


class ClassStep(StepForm):
    def add_fields(self) -> None:
        race, identity = RACES.get(self.draft.race), self.before.identity
        classes = {each.key: each for each in race.classes} if race else {}
        self.fields["class"] = PickField(
            classes, describe=_described_class, required=False, initial=identity.character_class
        )
        if any(each.guilded for each in classes.values()):
            self.fields["guild"] = forms.CharField(
                max_length=NAME_LENGTH,
                required=False,
                initial=identity.guild,
                help_text="A Mage names one. Nobody else needs to.",
            )
        self.fields["occupation"] = forms.CharField(
            max_length=NAME_LENGTH,
            required=False,
            initial=identity.occupation,
            help_text=f"With none, you start {-creation.IDLE_GOLD} gold poorer.",
        )

    def apply(self, context: RuleContext[House]) -> Sheet:
        data = self.cleaned_data
        key = data["class"].key if data["class"] else ""
        sheet = creation.choose_class(self.before, key, data.get("guild", ""))
        return creation.choose_occupation(sheet, data["occupation"])


class PercentagesForm(SkillsForm):
    unit = "percentage"

    def own_skill(self, name: str, row: int) -> SkillKind:
        return SkillKind(name=name)

    def skill_fields(self) -> list[BoundField]:
        return [self[field_name("level", kind)] for kind in self.skill_list.rows]

    def chosen_skills(self) -> list[Skill]:
        levels = {kind: percent for kind, percent in self.levels().items() if percent}
        if over := next((kind for kind, percent in levels.items() if percent > MAX_SKILL), None):
            raise Refusal(f"{over.name} is there twice, and adds up to over {MAX_SKILL}%.")
        return [Skill(**structs.asdict(k), percent=p) for k, p in levels.items()]


class SkillsStep(PercentagesForm, StepForm):
    def add_fields(self) -> None:
        listed, known = self.shelves["skill"], self.before.skills
        own = [skill for key, skill in known.items() if key not in listed]
        self.add_skill_fields(listed, MAX_SKILL, own=len(own) + OWN_SKILLS)
        for key in known.keys() & listed.keys():
            self.fields[field_name("level", listed[key])].initial = known[key].percent
        for row, skill in enumerate(own):
            self.fields[f"own-{row}"].initial = skill.name
            self.fields[f"own-{row}-level"].initial = skill.percent

    def apply(self, context: RuleContext[House]) -> Sheet:
        return creation.choose_skills(self.before, self.chosen_skills())


class WeaponSkillsStep(StepForm):
    def add_fields(self) -> None:
        listed, known = self.shelves["weapon-skill"], self.before.weapon_skills
        self.fields["weapon_skills"] = ManyField(
            listed, label="From the catalogue", initial=[key for key in known if key in listed]
        )
        self.fields["others"] = NamesField(
            required=False,
            help_text="With commas between.",
            initial=tuple(skill.name for key, skill in known.items() if key not in listed),
        )

    def apply(self, context: RuleContext[House]) -> Sheet:
        data = self.cleaned_data
        if any(len(name) > NAME_LENGTH for name in data["others"]):
            raise Refusal(f"A weapon skill's name has {NAME_LENGTH} characters at most.")
        directory = Directory(self.shelves)
        others = (directory.identified("weapon-skill", WeaponSkill(name=n)) for n in data["others"])
        return creation.choose_weapon_skills(self.before, [*data["weapon_skills"], *others])


class SpellsStep(StepForm):
    def add_fields(self) -> None:
        if self.before.caster:
            # The GM may have chosen a spell that is kept out of the players' lists.
            spells = {**self.shelves["spell"], **self.before.spells}
            self.fields["spells"] = ManyField(
                spells, described_spell, initial=list(self.before.spells)
            )

    def apply(self, context: RuleContext[House]) -> Sheet:
        return creation.choose_spells(context, self.before, self.cleaned_data.get("spells", ()))


# The last step, cash, has nothing to choose.
STEPS: dict[creation.Step, type[StepForm]] = {
    "attributes": AttributesStep,
    "race": RaceStep,
    "class": ClassStep,
    "skills": SkillsStep,
    "weapon skills": WeaponSkillsStep,
    "spells": SpellsStep,
    "cash": StepForm,
}


def described_spell(spell: Spell) -> str:
    terms = [f"{spell.target}+", spell.fate and f"evil: costs {spell.fate} fate", spell.guild]
    return option(spell.name, " · ".join(str(term) for term in terms if term), spell.description)


def _described_class(chosen: CharacterClass) -> str:
    starred = f"needs the GM's consent, {creation.STARRED_GOLD} more gold"
    terms = starred if chosen.starred else "casts spells" if chosen.caster else ""
    return option(chosen.name, terms, chosen.description)
