from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from django import forms

from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import KeyField, LazyKeyField, RollForm
from characters.models import Character
from common.forms import Chips, Form
from games.talislanta.checks import Attempt, SetTerms, choices_for
from games.talislanta.choices import SKILL, Choices, ChosenTerms
from games.talislanta.combat import Attack, CastSpell
from games.talislanta.experience import LearnSkill
from play import calls
from play.access import present
from play.aim_forms import AimForm, TargetForm, takes_several
from play.forms import AudienceField, CallForm, NumberField
from play.models import Call
from play.table import TableState
from rules import things
from rules.talislanta import combat, experience, rolls, spells, tactics
from rules.talislanta.asks import MAX_TERM, Ask
from rules.talislanta.items import ATTRIBUTES, MAX_POINTS, SkillKind
from rules.talislanta.sheet import Sheet
from rules.words import count, signed

MOST_CHIPS = 12
UNKNOWN_SKILL = ("stand_in", "substitution")
ADJUSTMENTS = ("bonus", "penalty")
OPPOSITION = ("opponent", "opposing")


def abilities(
    skills: Mapping[str, SkillKind], sheet: Sheet | None = None, blank: str = ""
) -> dict[str, Any]:
    """Attributes and skills. Given a `sheet`, its own skills come first, with their ratings."""
    groups: dict[str, Any] = {"": blank} if blank else {}
    if sheet and sheet.skills:
        groups["Known"] = {
            SKILL + key: f"{skill.name} {signed(sheet.rating(skill))}"
            for key, skill in things.by_name(sheet.skills)
        }
    groups["Attributes, doubled"] = {name: name for name in ATTRIBUTES}
    for key, kind in sorted(things.by_name(skills), key=lambda pair: pair[1].category):
        if not (sheet and key in sheet.skills):
            groups.setdefault(kind.category, {})[SKILL + key] = kind.name
    return groups


class TermsForm(Form):
    """The fields that modify a roll. Each subclass adds the groups that it offers."""

    def add_terms(self, choices: Choices) -> None:
        self.choices = choices
        self.fields["bonus"] = NumberField("Bonus", 0, MAX_TERM)
        self.fields["penalty"] = NumberField("Penalty", 0, MAX_TERM)
        self.fields["stand_in"] = _optional(lambda: choices.known, "If unknown, use", "Level 0")
        self.fields["substitution"] = NumberField("At a penalty of", 0, MAX_TERM)

    def add_difficulty(self) -> None:
        self.fields["difficulty"] = NumberField("Difficulty", -MAX_TERM, MAX_TERM)
        self.fields["opponent"] = _optional(
            lambda: self.choices.opponents, "Or opposed by", "Nobody"
        )
        self.fields["opposing"] = LazyKeyField(
            lambda: abilities(self.choices.opposing, blank="The same"), label="With", required=False
        )

    def terms(self) -> ChosenTerms:
        names = self.cleaned_data.keys() & ChosenTerms.__struct_fields__
        return ChosenTerms(**{name: self.cleaned_data[name] for name in names})


def _optional(named: Callable[[], Mapping[str, Any]], label: str, blank: str) -> LazyKeyField:
    def choices() -> dict[str, str]:
        return {"": blank} | {key: each.name for key, each in named().items()}

    return LazyKeyField(choices, label=label, required=False)


class TalislantaCallForm(TermsForm, CallForm):
    subject = "ability"
    degrees = tuple({"difficulty": number, "opponent": ""} for number in (-5, 0, 5, 10, 15))
    fold_label = "Who, opposition and exact numbers"

    def __init__(self, viewer: Viewer, table: TableState, **kwargs: Any) -> None:
        super().__init__(viewer, table, **kwargs)
        self.add_terms(Choices(viewer, table.party_and_companions, partial(present, viewer)))
        self.add_difficulty()
        # A call goes by the catalogue's name for a skill, whatever one sheet calls it.
        self.choices.skills |= self.choices.listed
        what = KeyField(choices=abilities(self.choices.skills), label="What", initial="PER")
        self.lead_with(what, "difficulty", *OPPOSITION, *ADJUSTMENTS, *UNKNOWN_SKILL)

    def ask(self) -> Ask:
        return self.choices.ask(self.cleaned_data["ability"], self.terms())

    def as_written(self, subject: str, number: str) -> dict[str, str]:
        return {"ability": subject, "difficulty": number.strip("+%")}


class CheckForm(TermsForm, RollForm):
    """An intent for the GM or, with its terms filled in, a quick roll."""

    folded = (*OPPOSITION, *ADJUSTMENTS, *UNKNOWN_SKILL)
    fold_label = "Opposition and modifiers"

    def __init__(
        self, viewer: Viewer, character: Character, kind: type[Attempt], **kwargs: Any
    ) -> None:
        super().__init__(viewer, **kwargs)
        self.character, self.kind = character, kind
        self.add_terms(choices_for(viewer, character))
        self.add_difficulty()
        self.fields["ability"] = KeyField(
            choices=abilities(self.choices.skills, character.sheet),
            label="Skill or attribute",
            initial="PER",
        )
        self.fields["intent"] = forms.CharField(
            max_length=300,
            required=False,
            widget=forms.TextInput(
                {"placeholder": "What are you trying to do?", "autocomplete": "off"}
            ),
        )
        self.fields["audience"] = AudienceField(viewer, character)
        self.order_fields(["ability", "difficulty", "intent", "audience", *self.folded])

    def command(self) -> Attempt:
        fields = {name: self.cleaned_data[name] for name in ("ability", "intent", "audience")}
        return self.kind(self.character.key, terms=self.terms(), **fields)


class AnswerForm(TermsForm):
    """The GM's terms for an intent."""

    def __init__(self, viewer: Viewer, call: Call, **kwargs: Any) -> None:
        self.call, character, intent = call, call.character, calls.ask_of(call)
        proposed = {name: getattr(intent, name) or None for name in (*ADJUSTMENTS, "substitution")}
        stand_in = things.key_of(intent.stand_in)
        opposing: str = intent.opposing_attribute or ""
        if key := things.key_of(intent.opposing_skill):
            # "The same" needs no entry in the list.
            opposing = "" if key == things.key_of(intent.skill) else SKILL + key
        initial = {**proposed, "stand_in": stand_in, "difficulty": intent.difficulty or None}
        initial |= {"opponent": intent.opponent, "opposing": opposing}
        super().__init__(initial=initial, **kwargs)
        self.add_terms(choices_for(viewer, character))
        self.add_difficulty()
        if self.is_bound:
            # A difficulty that is set in one click leaves the rest as the player proposed it.
            sent = {name: self.data[name] for name in self.data}
            self.data = (
                dict(self.initial) | ({"opponent": ""} if "difficulty" in sent else {}) | sent
            )
        self.fields["difficulty"].widget.attrs.update({"autofocus": True, "class": "long"})
        self.order_fields(["difficulty", *OPPOSITION, *UNKNOWN_SKILL])
        if not rolls.lacks(character.sheet, intent):
            for name in UNKNOWN_SKILL:
                self.fields[name].widget = forms.HiddenInput()

    def command(self) -> SetTerms:
        return SetTerms(self.call.key, self.terms())


class AttackForm(TermsForm, AimForm):
    command_type = Attack
    folded = (*ADJUSTMENTS, *UNKNOWN_SKILL, "opposing")
    fold_label = "Modifiers"

    def __init__(self, viewer: Viewer, character: Character, last: str, **kwargs: Any) -> None:
        house, sheet = viewer.campaign.house, character.sheet
        arms = combat.arms(sheet)
        weapons = {action: weapon.name for action, weapon in arms.items()}
        usable = [action for action in arms if tactics.is_usable(house, sheet, action)]
        several = {action for action, weapon in arms.items() if takes_several(weapon, sheet)}
        usual = last if last in usable else usable[0]
        super().__init__(viewer, character, weapons, usual=usual, several=several, **kwargs)
        self.add_terms(Choices(viewer, [character]))
        if viewer.is_rm:
            self.fields["opposing"] = LazyKeyField(
                lambda: abilities(self.choices.skills, blank="Their best defence"),
                label="Opposed with",
                required=False,
            )
        self.order_fields(["action", "targets", *self.folded])

    def command(self) -> Attack:
        data = self.cleaned_data
        return Attack(self.character.key, data["action"], data["targets"], self.terms())


class CastingForm(TargetForm):
    folded = ADJUSTMENTS
    fold_label = "Modifiers"

    def __init__(self, viewer: Viewer, caster: Character, key: str, **kwargs: Any) -> None:
        self.caster, self.key = caster, key
        sheet, spell = caster.sheet, caster.sheet.spells[key]
        super().__init__(viewer, caster, spell, **kwargs)
        if spell.chooses_level and (most := sheet.level_of(spell)) > 1:
            lineup = TableState.of(viewer.campaign).lineup
            fighter = lineup.fight.combatants.get(caster.key) if lineup else None
            taken = fighter.taken if fighter else None
            self.fields["level"] = forms.TypedChoiceField(
                choices=[(level, level) for level in range(1, most + 1)],
                coerce=int,
                required=False,
                empty_value=None,
                initial=spells.level_for(viewer.campaign.house, sheet, spell, taken=taken),
                widget=Chips() if most <= MOST_CHIPS else None,
            )
        if spell.roll == "casting":
            self.fields |= {name: NumberField(name.title(), 0, MAX_TERM) for name in ADJUSTMENTS}
        self.order_fields(["target", "level", *self.folded])

    def command(self) -> CastSpell:
        chosen = {n: v for n, v in self.cleaned_data.items() if n in ("level", *ADJUSTMENTS)}
        return CastSpell(self.caster.key, self.key, self.targets, **chosen)


class PointsForm(Form):
    points = forms.IntegerField(
        label="Hit points",
        min_value=0,
        max_value=MAX_POINTS,
        widget=forms.NumberInput({"autofocus": True}),
    )


class LearningForm(Form):
    def __init__(self, viewer: Viewer, character: Character, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.character, sheet = character, character.sheet
        skills = catalogue.shelves(viewer, "skill")["skill"]
        groups: dict[str, dict[str, str]] = {"Preferred": {}, "Others, at twice the cost": {}}
        preferred, others = groups.values()
        for key, kind in skills.items():
            if key not in sheet.skills and key not in sheet.studies:
                cost = f"{experience.cost_to_learn(sheet, kind)} XP, {count(kind.weeks, 'week')}"
                (preferred if sheet.prefers(key) else others)[key] = f"{kind.name}: {cost}"
        self.fields["skill"] = KeyField(
            choices={title: group for title, group in groups.items() if group},
            initial=next(iter(preferred | others), None),
            error_messages={"required": "The catalogue has no skill left to learn."},
        )

    def command(self) -> LearnSkill:
        return LearnSkill(self.character.key, self.cleaned_data["skill"])
