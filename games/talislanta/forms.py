from collections.abc import Iterable, Sequence
from typing import Any

from django import forms
from msgspec import structs

from campaigns.models import Audience
from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import KeyField, PickField, RollForm
from characters.models import Character
from common.forms import Form
from play.forms import AimForm, AudienceField, CallForm, NumberField
from play.table import TableState
from rules import things
from rules.talislanta import combat, experience, rolls, tactics
from rules.talislanta.asks import MAX_TERM, Ask, Terms, TermsT, ask_for, opposed_with
from rules.talislanta.items import ATTRIBUTES, MAX_POINTS, AttributeName, SkillKind
from rules.talislanta.sheet import Sheet
from rules.words import count, signed

SKILL = "skill:"
UNKNOWN_SKILL = ("stand_in", "substitution")
ADJUSTMENTS = ("bonus", "penalty")
OPPOSITION = ("opponent", "opposing")


class AbilityField(KeyField):
    """An attribute or a skill. Given a `sheet`, its own skills come first, with their ratings."""

    def __init__(
        self,
        skills: dict[str, SkillKind],
        sheet: Sheet | None = None,
        blank: str = "",
        **kwargs: Any,
    ) -> None:
        abilities: dict[str, SkillKind | AttributeName] = {name: name for name in ATTRIBUTES}
        abilities |= {SKILL + key: kind for key, kind in skills.items()}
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
        super().__init__(abilities, choices=groups, required=not blank, **kwargs)


class TermsForm(Form):
    """What can bear on a roll by one of some characters. A subclass adds the fields it offers."""

    def add_terms(self, viewer: Viewer, characters: Iterable[Character]) -> None:
        known = {key: s for c in characters for key, s in things.by_name(c.sheet.skills)}
        self.skills = {**catalogue.shelves(viewer, "skill")["skill"], **known}
        self.fields["bonus"] = NumberField("Bonus", 0, MAX_TERM)
        self.fields["penalty"] = NumberField("Penalty", 0, MAX_TERM)
        self.fields["stand_in"] = PickField(
            known, label="If unknown, use", blank="Level 0", required=False
        )
        self.fields["substitution"] = NumberField("At a penalty of", 0, MAX_TERM)

    def add_difficulty(self, viewer: Viewer, opponents: Sequence[Character]) -> None:
        self.fields["difficulty"] = NumberField("Difficulty", -MAX_TERM, MAX_TERM)
        self.fields["opponent"] = PickField(
            {each.key: each for each in opponents},
            label="Or opposed by",
            blank="Nobody",
            required=False,
        )
        theirs = {
            k: s for c in opponents if c.is_held_by(viewer) for k, s in c.sheet.skills.items()
        }
        self.fields["opposing"] = AbilityField(theirs | self.skills, blank="The same", label="With")

    def adjusted(self, terms: TermsT) -> TermsT:
        data = self.cleaned_data
        numbers = {name: data[name] for name in (*ADJUSTMENTS, "substitution")}
        return structs.replace(terms, **numbers, stand_in=data["stand_in"] and data["stand_in"].ref)

    def with_terms(self, ask: Ask) -> Ask:
        data = self.cleaned_data
        ask = structs.replace(self.adjusted(ask), difficulty=data["difficulty"], opponent="")
        if not data["opponent"]:
            return ask
        same: SkillKind | AttributeName = ask.attribute
        if ask.skill:
            same = SkillKind(key=ask.skill.key, name=ask.skill.name, attribute=ask.attribute)
        return ask.against(data["opponent"].key, data["opposing"] or same)


class TalislantaCallForm(TermsForm, CallForm):
    subject = "ability"
    degrees = tuple({"difficulty": number} for number in (-5, 0, 5, 10, 15))
    fold_label = "Who, opposition and exact numbers"

    def __init__(self, viewer: Viewer, table: TableState, **kwargs: Any) -> None:
        super().__init__(viewer, table, **kwargs)
        self.add_terms(viewer, table.party)
        self.add_difficulty(viewer, table.present(viewer))
        what = AbilityField(self.skills, label="What", initial="PER")
        self.lead_with(what, "difficulty", *OPPOSITION, *ADJUSTMENTS, *UNKNOWN_SKILL)

    def ask(self) -> Ask:
        return self.with_terms(ask_for(self.cleaned_data["ability"]))

    def as_written(self, subject: str, number: str) -> dict[str, str]:
        return {"ability": subject, "difficulty": number.strip("+%")}


class CheckForm(TermsForm, RollForm):
    """An intent for the GM or, with its terms filled in, a quick roll."""

    folded = (*OPPOSITION, *ADJUSTMENTS, *UNKNOWN_SKILL)
    fold_label = "Opposition and modifiers"

    def __init__(
        self, viewer: Viewer, character: Character, present: Sequence[Character], **kwargs: Any
    ) -> None:
        super().__init__(viewer, **kwargs)
        self.add_terms(viewer, [character])
        self.add_difficulty(viewer, [other for other in present if other.key != character.key])
        self.fields["ability"] = AbilityField(
            self.skills, character.sheet, label="Skill or attribute", initial="PER"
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

    def intent(self) -> Ask:
        data = self.cleaned_data
        private, blind = data["audience"] != Audience.PUBLIC, data["audience"] == Audience.SECRET
        return ask_for(data["ability"], intent=data["intent"], private=private, blind=blind)


class AnswerForm(TermsForm):
    """The GM's terms for an intent."""

    def __init__(
        self, viewer: Viewer, table: TableState, character: Character, intent: Ask, **kwargs: Any
    ) -> None:
        proposed = {name: getattr(intent, name) or None for name in (*ADJUSTMENTS, "substitution")}
        stand_in = things.key_of(intent.stand_in)
        opposing: str = intent.opposing_attribute or ""
        if key := things.key_of(intent.opposing_skill):
            # "The same" needs no entry in the list.
            opposing = "" if key == things.key_of(intent.skill) else SKILL + key
        initial = {**proposed, "stand_in": stand_in, "difficulty": intent.difficulty or None}
        initial |= {"opponent": intent.opponent, "opposing": opposing}
        super().__init__(initial=initial, **kwargs)
        self.add_terms(viewer, [character])
        self.add_difficulty(viewer, [c for c in table.present(viewer) if c.key != character.key])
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


class AttackForm(TermsForm, AimForm):
    folded = (*ADJUSTMENTS, *UNKNOWN_SKILL, "opposing")
    fold_label = "Modifiers"

    def __init__(
        self,
        viewer: Viewer,
        character: Character,
        targets: Sequence[Character],
        last: str,
        **kwargs: Any,
    ) -> None:
        arms = combat.arms(character.sheet)
        weapons = {action: weapon.name for action, weapon in arms.items()}
        usable = [action for action in arms if tactics.is_usable(character.sheet, arms[action])]
        usual = last if last in usable else usable[0]
        super().__init__(viewer, character, weapons, targets, usual=usual, **kwargs)
        self.add_terms(viewer, [character])
        if viewer.is_rm:
            self.fields["opposing"] = AbilityField(
                self.skills, blank="Their best defence", label="Opposed with"
            )
        self.order_fields(["action", "targets", *self.folded])

    def clean_targets(self) -> list[Character]:
        targets: list[Character] = self.cleaned_data["targets"]
        if len(targets) > 1:
            raise forms.ValidationError("An attack has one target.")
        return targets

    def attack_terms(self) -> Terms:
        terms, ability = self.adjusted(Terms()), self.cleaned_data.get("opposing")
        return opposed_with(terms, ability) if ability else terms


class PointsForm(Form):
    points = forms.IntegerField(
        label="Hit points",
        min_value=0,
        max_value=MAX_POINTS,
        widget=forms.NumberInput({"autofocus": True}),
    )


class LearningForm(Form):
    def __init__(self, viewer: Viewer, sheet: Sheet, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        skills = catalogue.shelves(viewer, "skill")["skill"]
        groups: dict[str, dict[str, str]] = {"Preferred": {}, "Others, at twice the cost": {}}
        preferred, others = groups.values()
        for key, kind in skills.items():
            if key not in sheet.skills and key not in sheet.studies:
                cost = f"{experience.cost_to_learn(sheet, kind)} XP, {count(kind.weeks, 'week')}"
                (preferred if sheet.prefers(key) else others)[key] = f"{kind.name}: {cost}"
        self.fields["skill"] = KeyField(
            skills,
            choices={title: group for title, group in groups.items() if group},
            initial=next(iter(preferred | others), None),
            error_messages={"required": "The catalogue has no skill left to learn."},
        )
