from collections.abc import Mapping, Sequence
from typing import Any, cast

from django import forms

from campaigns.models import Audience
from campaigns.viewer import Viewer
from characters import catalogue
from characters.creation_forms import number_field
from characters.forms import KeyField, PickField, RollForm
from characters.models import Character
from common.forms import Chips, Form
from games.terrisi.checks import RollCheck
from games.terrisi.combat import MAX_MODIFIER, Attack
from games.terrisi.fate import RecordDeed
from games.terrisi.spells import CastSpell, LearnSpell
from games.terrisi.wounds import MOST_WOUNDS
from play.aim_forms import AimForm, TargetForm
from play.forms import AudienceField, CallForm, NumberField
from play.moves import REASON_LENGTH
from play.table import TableState
from rules import things
from rules.terrisi import arms, tables
from rules.terrisi.attributes import TITLES
from rules.terrisi.checks import Ask
from rules.terrisi.coins import MAX_GOLD, WORTH, Coins
from rules.terrisi.combat import MAX_SHOTS
from rules.terrisi.fate import MAX_DEEDS
from rules.terrisi.items import MAX_SKILL, PLACES, SkillKind, Spell

SKILL, FATE = "skill:", "fate"


class AskForm(Form):
    """An attribute's pool or a skill's percentile roll. Each reads only its own fields."""

    def add_ask_fields(self, skills: Mapping[str, SkillKind]) -> None:
        self.kinds = {SKILL + key: skill for key, skill in things.by_name(skills)}
        self.skills = {key: skill.name for key, skill in self.kinds.items()}
        self.fields["what"] = KeyField(
            choices=self.choices(), initial="luck", widget=forms.Select({"class": "long"})
        )
        self.fields["target"] = forms.TypedChoiceField(
            choices={number: f"{number}+" for number in range(2, 7)},
            coerce=int,
            initial=Ask().target,
            required=False,
            widget=Chips(),
        )
        self.fields["needed"] = number_field("Hits needed", tables.MOST, 1, initial=1)
        self.fields["modifier"] = NumberField("Modifier, in %", -MAX_SKILL, MAX_SKILL)
        self.order_fields(["what", "target", "needed", "modifier"])

    def choices(self) -> dict[str, Any]:
        raise NotImplementedError

    def ask(self) -> Ask:
        data, what = self.cleaned_data, self.cleaned_data["what"]
        if what == FATE:
            return Ask(kind="fate")
        if what in self.skills:
            return Ask(kind="skill", skill=self.kinds[what].ref, modifier=data["modifier"])
        return Ask(
            attribute=what, target=data["target"] or Ask().target, needed=data["needed"] or 1
        )


class TerrisiCallForm(AskForm, CallForm):
    subject = "what"
    degrees = tuple(
        {"needed": hits, "modifier": points}
        for hits, points in ((1, 20), (2, 0), (3, -20), (4, -40), (6, -60))
    )

    def __init__(self, viewer: Viewer, table: TableState, **kwargs: Any) -> None:
        super().__init__(viewer, table, **kwargs)
        sheets = (each.sheet for each in table.party_and_companions)
        known = {key: skill for sheet in sheets for key, skill in sheet.skills.items()}
        self.add_ask_fields({**known, **catalogue.shelves(viewer, "skill")["skill"]})
        self.fields["needed"].initial = None
        self.lead_with(cast(KeyField, self.fields["what"]), "needed", "modifier", "target")

    def choices(self) -> dict[str, Any]:
        return {"Attributes": TITLES, "Skills": self.skills, "Fate": {FATE: "A fate roll"}}

    def as_written(self, subject: str, number: str) -> dict[str, str]:
        of_pool = "target" if number.endswith("+") else "needed"
        return {"what": subject, of_pool if subject in TITLES else "modifier": number.strip("+%")}


class CheckForm(AskForm, RollForm):
    fold_label = "Physical dice"

    def __init__(self, viewer: Viewer, character: Character, **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        self.key, self.sheet = character.key, character.sheet
        self.fields["audience"] = AudienceField(viewer, character)
        self.add_ask_fields({**catalogue.shelves(viewer, "skill")["skill"], **self.sheet.skills})

    def choices(self) -> dict[str, Any]:
        scores, skills = self.sheet.attributes, things.by_name(self.sheet.skills)
        known = {SKILL + key: f"{skill.name} {skill.percent}%" for key, skill in skills}
        return {
            "Attributes": {name: f"{title} {scores.of(name)}" for name, title in TITLES.items()},
            "Skills": known,
            "Untrained": {key: name for key, name in self.skills.items() if key not in known},
        }

    def command(self) -> RollCheck:
        return RollCheck(self.key, self.ask(), self.cleaned_data["audience"])


class CastingForm(TargetForm):
    def __init__(self, viewer: Viewer, caster: Character, key: str, **kwargs: Any) -> None:
        self.caster, self.key = caster, key
        table, spell = TableState.of(viewer.campaign), caster.sheet.spells[key]
        super().__init__(viewer, caster, spell, **kwargs)
        if not table.is_fighting(caster):
            self.fields["audience"] = AudienceField(viewer, caster)

    def command(self) -> CastSpell:
        audience = self.cleaned_data.get("audience", Audience.PUBLIC)
        where: Any = self.where
        return CastSpell(self.caster.key, self.key, audience, self.targets, where)


class LearningForm(RollForm):
    def __init__(self, viewer: Viewer, key: str, spells: dict[str, Spell], **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        self.key = key
        # Learning an evil spell costs fate, so one is never chosen to begin with.
        harmless = next((spell.key for spell in spells.values() if not spell.fate), None)
        self.fields["spell"] = PickField(
            spells, initial=harmless, blank="" if harmless else "Choose…"
        )

    def command(self) -> LearnSpell:
        return LearnSpell(self.key, self.cleaned_data["spell"].key)


class AttackForm(AimForm):
    command_type = Attack
    folded = ("shots", "modifier")
    fold_label = "Modifiers"

    def __init__(self, viewer: Viewer, character: Character, last: str, **kwargs: Any) -> None:
        strikes = arms.strikes(viewer.campaign.house, character.sheet)
        # The first is the default, so cursed and unusable weapons go last.
        strikes.sort(key=lambda strike: (bool(strike.hindrance), bool(strike.weapon.curse)))
        weapons = {strike.action: strike.weapon.name for strike in strikes}
        several = {
            strike.action for strike in strikes if strike.shots > 1 or strike.weapon.targets.shape
        }
        last = last if any(s.action == last and not s.hindrance for s in strikes) else ""
        super().__init__(viewer, character, weapons, usual=last, several=several, **kwargs)
        self.fields["shots"] = number_field("Attacks", MAX_SHOTS, 1)
        self.fields["shots"].widget.attrs["placeholder"] = "All"
        self.fields["modifier"] = NumberField(
            "Added to the number needed", -MAX_MODIFIER, MAX_MODIFIER
        )
        self.order_fields(["action", "targets", *self.folded])


class HitForm(Form):
    """The template draws `location` as a body."""

    location = forms.ChoiceField(choices=PLACES, initial="chest")
    wounds = forms.IntegerField(
        min_value=0,
        max_value=MOST_WOUNDS,
        required=False,
        widget=forms.NumberInput({"placeholder": "As below"}),
    )


class DeedForm(RollForm):
    fold_label = "Physical dice"

    deed = forms.ChoiceField(
        label="What",
        choices={"good": "Good deeds", "risk": "Risked their life", "evil": "An evil deed"},
        initial="good",
        widget=Chips(),
    )
    points = forms.IntegerField(
        label="How many",
        min_value=1,
        max_value=MAX_DEEDS,
        initial=1,
        help_text="Good deeds, or else fate points from 1 to 5.",
    )
    words = forms.CharField(label="What they did", max_length=REASON_LENGTH, required=False)
    private = forms.BooleanField(label="Only its player and I know of it", required=False)

    def __init__(self, viewer: Viewer, among: Sequence[Character], **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        who = {character.key: character.name for character in among}
        self.fields["who"] = KeyField(choices=who, initial=among[0].key, widget=Chips())
        self.order_fields(["who"])

    def command(self) -> RecordDeed:
        return RecordDeed(**{name: v for name, v in self.cleaned_data.items() if name != "faces"})


class CoinsForm(Form):
    def add_coin_fields(self) -> None:
        for coin in WORTH:
            self.fields[coin] = number_field(coin.title(), MAX_GOLD)
            self.fields[coin].widget.attrs["class"] = "coin"

    def pop_coins(self) -> Coins | None:
        """The three coin fields as one sum, or None if all are empty."""
        typed = {coin: self.cleaned_data.pop(coin, None) for coin in WORTH}
        given = {coin: number for coin, number in typed.items() if number is not None}
        return Coins(**given) if given else None


class PaymentForm(CoinsForm):
    def __init__(self, payees: Sequence[Character] = (), **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.add_coin_fields()
        self.fields["reason"] = forms.CharField(
            label="For", max_length=REASON_LENGTH, required=False
        )
        if payees:
            self.fields["payee"] = KeyField(
                choices={"": "Someone else"} | {payee.key: payee.name for payee in payees},
                label="Paid to",
                initial="",
                required=False,
                widget=Chips(),
            )

    def clean(self) -> dict[str, Any]:
        self.cleaned_data["coins"] = self.pop_coins() or Coins()
        return self.cleaned_data
