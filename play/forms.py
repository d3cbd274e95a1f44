"""The table's forms, and base forms for the games' rolls."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from copy import copy
from typing import Any

from django import forms
from msgspec import structs

from campaigns.date_fields import MomentForm
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import CharactersField, KeyField
from characters.models import Character
from common.forms import Chips, Form, TextField
from common.pickers import ChipPicker
from play.access import present
from play.clock import MoveClock
from play.counters.scores import open_challenges
from play.effects import LayEffect, can_bear_effects
from play.models import WHY_LENGTH
from play.rulings import RULING_LENGTH
from play.table import TableState
from rules import clock
from rules.basis import target_of
from rules.degrees import DEGREES, Degree
from rules.effects import EFFECT, LASTS, MAX_LENGTH

MESSAGE_LENGTH = 2000

NO_CHALLENGE = "none"


class AudienceField(KeyField):
    """Who sees a roll. It defaults to secret for a character whom the players cannot see."""

    def __init__(self, viewer: Viewer, character: Character) -> None:
        referee, table = viewer.campaign.system.referee, TableState.of(viewer.campaign)
        super().__init__(
            label="Who sees it",
            choices={
                Audience.PUBLIC: "Everyone",
                Audience.PRIVATE: "Its player and me" if viewer.is_rm else f"Me and the {referee}",
                Audience.SECRET: "Only me" if viewer.is_rm else f"Only the {referee}",
            },
            initial=table.audience_for(character),
            required=False,
            widget=Chips,
        )

    def clean(self, value: Any) -> str:
        return str(super().clean(value) or self.initial)


class NumberField(forms.IntegerField):
    """Nothing typed means 0."""

    def __init__(self, label: str, least: int = -100, most: int = 100, **kwargs: Any) -> None:
        super().__init__(label=label, min_value=least, max_value=most, required=False, **kwargs)
        self.widget.attrs["placeholder"] = "0"

    def clean(self, value: Any) -> int:
        return int(super().clean(value) or 0)


def party_field(table: TableState, label: str) -> CharactersField:
    """Picks from the party and its companions. Only the party's living members start ticked."""
    return CharactersField(table.party_and_companions, label=label, initial=living(table.party))


def living(characters: Sequence[Character]) -> list[str]:
    return [character.key for character in characters if not character.condition.gone]


class DegreePicker(forms.RadioSelect):
    """Difficulties in words. Picking one clears the `exact` fields, and typing there clears it."""

    template_name = "play/degrees.html"

    def __init__(self, exact: list[str]) -> None:
        super().__init__({"exact": " ".join(exact)})
        self.chances: dict[str, str] = {}

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        option = super().create_option(name, value, *args, **kwargs)
        return option | {"chance": self.chances.get(value, "")}


class CallForm(Form):
    """Calls for a roll. A game's subclass adds the fields for what to roll, and builds `ask`."""

    subject = ""  # The field for what to roll, which a check in a journal page can fill in.
    # For each of `DEGREES`, its values for the exact fields. The ask then needs a `degree`.
    degrees: Sequence[Mapping[str, Any]] = ()
    fold_label = "Who, and exact numbers"

    def __init__(self, viewer: Viewer, table: TableState, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.viewer, self.table = viewer, table
        self.fields["who"] = party_field(table, "Who")
        why = forms.TextInput({"placeholder": "To cross the rope bridge", "autocomplete": "off"})
        self.fields["why"] = forms.CharField(max_length=WHY_LENGTH, required=False, widget=why)
        if challenges := {each.key: each.terms.name for each in open_challenges(table)}:
            self.fields["challenge"] = forms.ChoiceField(
                label="It counts for",
                choices=challenges | {NO_CHALLENGE: "None"},
                initial=next(iter(challenges)),
                required=False,
                widget=Chips(),
                error_messages={"invalid_choice": "That challenge is no longer open."},
            )
        if self.degrees:
            self.fields["degree"] = forms.ChoiceField(
                label="How hard, and the chance on average",
                choices={degree: degree.title() for degree in DEGREES},
                initial="fair",
                required=False,
                widget=DegreePicker(list(self.degrees[0])),
            )

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        chosen = self.cleaned_data.get("challenge") or None
        challenge = "" if chosen == NO_CHALLENGE else chosen
        return self.cleaned_data | {"ask": self._chosen_ask(), "challenge": challenge}

    def graded_asks(self) -> dict[Degree, Any]:
        """The ask at each difficulty. Empty if difficulty makes no difference to this roll."""
        asks = [self._ask_with(terms) for terms in self.degrees]
        return dict(zip(DEGREES, asks, strict=True)) if asks and asks[0] != asks[-1] else {}

    def _chosen_ask(self) -> Any:
        """A number that was typed overrides the difficulty's word, which is then dropped."""
        degree, asks = self.cleaned_data.get("degree"), self.graded_asks()
        if degree not in asks:
            return self.ask()
        terms = self.degrees[DEGREES.index(degree)]
        ask = self._ask_with({name: terms[name] for name in terms if self[name].data in (None, "")})
        return structs.replace(ask, degree=degree) if ask == asks[degree] else ask

    def _ask_with(self, terms: Mapping[str, Any]) -> Any:
        filled = copy(self)
        filled.cleaned_data = {**self.cleaned_data, **terms}
        return filled.ask()

    def lead_with(self, subject: forms.ChoiceField, *folded: str) -> None:
        """Put the choice of what to roll first, and fold these exact terms away."""
        subject.widget = ChipPicker(choices=subject.widget.choices)
        subject.widget.is_required = True
        self.fields[self.subject], self.folded = subject, ("who", *folded)
        self.order_fields([self.subject, "degree", "why", "challenge", *self.folded])

    def ask(self) -> Any:
        raise NotImplementedError

    def as_written(self, subject: str, number: str) -> dict[str, str]:
        """Initial values for a check in a journal page, whose `number` is like 2, 5+ or +10%."""
        return {self.subject: subject}


class LayEffectForm(Form):
    folded = ("words", "lasts", "length", "hidden")
    fold_label = "Your own words, another length, or hidden"

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.known = catalogue.shelves(viewer, EFFECT)[EFFECT]
        names = {key: effect.name for key, effect in self.known.items()}
        self.present = present(viewer)
        self.fields["who"] = CharactersField(can_bear_effects(self.present), label="On")
        self.fields["effect"] = KeyField(choices=names, required=False, widget=Chips())
        self.fields["words"] = forms.CharField(
            label="Or in words alone", max_length=60, required=False, help_text="Such as “Soaked”."
        )
        self.fields["lasts"] = forms.ChoiceField(
            choices=[("", "As usual"), *LASTS.items()], required=False
        )
        self.fields["length"] = forms.IntegerField(
            label="How many", min_value=1, max_value=MAX_LENGTH, required=False
        )
        self.fields["hidden"] = forms.BooleanField(
            label="Hide it from the players, its bearer too", required=False
        )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        chosen = data.get("effect") or data.get("words")
        if not (chosen or "preview" in self.data or "effect" in self.errors):
            self.add_error("effect", "Choose an effect, or name one of your own.")
        return data

    def command(self) -> LayEffect:
        """Built from whichever fields are valid, so that a half-filled form has a preview."""
        given = {name: value for name, value in self.cleaned_data.items() if value}
        return LayEffect(given.pop("who", ()), **given)


class ClockForm(MomentForm):
    PRESETS = {
        10 * clock.MINUTE: "10 minutes",
        clock.HOUR: "1 hour",
        4 * clock.HOUR: "4 hours",
        clock.DAY: "1 day",
        clock.WEEK: "1 week",
        clock.MONTH: "30 days",
    }

    preset = forms.IntegerField(min_value=1, max_value=clock.LONGEST_WAIT, required=False)
    amount = forms.IntegerField(label="Or this many", min_value=1, required=False)
    unit = forms.TypedChoiceField(
        choices={
            clock.MINUTE: "Minutes",
            clock.HOUR: "Hours",
            clock.DAY: "Days",
            clock.WEEK: "Weeks",
        },
        coerce=int,
        initial=clock.HOUR,
        required=False,
    )

    def clean(self) -> dict[str, Any]:
        data, now = self.cleaned_data, self.campaign.clock
        if preset := data.get("preset"):
            data["seconds"], data["unit"] = preset, clock.WEEK if preset == clock.WEEK else None
        elif (moment := super().clean().get("moment")) is not None:
            data["seconds"], data["unit"] = moment - now, None
            if data.get("amount"):
                self.add_error("amount", "Say either how long, or until when.")
            elif moment <= now:
                then = self.campaign.almanac.date(moment)
                self.add_error("day", f"The clock only moves on, and {then} has come already.")
            elif moment > now + clock.LONGEST_WAIT:
                self.add_error("day", "That is over ten years away.")
        else:
            data["unit"] = data.get("unit") or clock.HOUR
            data["seconds"] = (data.get("amount") or 0) * data["unit"]
        if not self.errors and not 0 < data["seconds"] <= clock.LONGEST_WAIT:
            self.add_error("amount", "Move the clock by at least a minute, and ten years at most.")
        return data

    def command(self) -> MoveClock:
        return MoveClock(self.cleaned_data["seconds"], self.cleaned_data["unit"])


class RulingForm(Form):
    """After validation, `step` and `result` say which of the `alternatives` was chosen."""

    words = TextField(label="What happens, or why", max_length=RULING_LENGTH, required=False)

    def __init__(
        self, entry: Entry, alternatives: dict[int, dict[str, str]], **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        names = dict(
            entry.campaign.characters.filter(key__in=entry.cast).values_list("key", "name")
        )
        groups: dict[tuple[int, str], list[tuple[str, str]]] = defaultdict(list)
        for n, results in alternatives.items():
            for result, label in results.items():
                groups[n, target_of(result)].append((f"{n}:{result}" if n else result, label))
        choices: list[tuple[str, Any]] = [("", "Let it stand"), *groups.pop((0, ""), ())]
        # Stored JSON loses the order of the targets, which the cast keeps.
        order = ["", *entry.cast]
        for n, target in sorted(groups, key=lambda group: (group[0], order.index(group[1]))):
            step = entry.amounts_to.step(n)
            heading = [
                step.title if n else "",
                f"{names[target]} alone" if target else step.verdict,
            ]
            choices.append((": ".join(filter(None, heading)), groups[n, target]))
        if alternatives:
            self.fields["result"] = forms.ChoiceField(
                choices=choices, required=False, widget=Chips()
            )
            self.order_fields(["result"])

    def clean(self) -> dict[str, Any]:
        step, _, result = self.cleaned_data.get("result", "").rpartition(":")
        if not (self.errors or self.cleaned_data["words"] or result):
            self.add_error("words", "Say what you rule.")
        return self.cleaned_data | {"step": int(step or 0), "result": result}
