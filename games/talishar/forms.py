import re
from collections.abc import Sequence
from typing import Any

from django import forms
from django.utils.functional import cached_property

from campaigns.viewer import Viewer
from characters.forms import KeyField, LazyKeyField, RollForm
from characters.models import Character
from games.talishar.checks import MakeCheck, skills_known_to, track_names
from games.talishar.combat import Attack, UsePower
from games.talishar.training import AskToTrain
from play import aiming
from play.access import present
from play.aim_forms import AimForm, takes_several
from play.combat import rounds
from play.forms import AudienceField, CallForm, NumberField
from play.table import TableState
from rules.abilities.leanings import Leaning, leaning
from rules.talishar import arms, tactics
from rules.talishar.asks import MAX_TASK, Ask, Task
from rules.talishar.items import MAX_LEVEL
from rules.talishar.strain import safest_level
from rules.talishar.traits import SKILL, traits


class TaskField(forms.CharField):
    def __init__(self) -> None:
        super().__init__(
            label="Task level",
            required=False,
            help_text="A number, or +2 or −1 from the roller's level.",
            widget=forms.TextInput(
                {"placeholder": "Own level", "autocomplete": "off", "class": "short"}
            ),
        )

    def clean(self, value: Any) -> Task:
        text = "".join(super().clean(value).split()).replace("−", "-").replace("–", "-")
        if not re.fullmatch(r"([-+]?[0-9]{1,3})?", text):
            raise forms.ValidationError(f"Give a whole number up to {MAX_TASK}, such as 4 or +2.")
        return Task(int(text or 0), relative=not text.isdigit())


class TalisharCallForm(CallForm):
    subject = "track"
    degrees = tuple({"task": Task(above)} for above in (-2, 0, 2, 5, 8))

    def __init__(self, viewer: Viewer, table: TableState, **kwargs: Any) -> None:
        super().__init__(viewer, table, **kwargs)
        self.skills = skills_known_to(viewer, table.party_and_companions)
        self.fields["task"] = TaskField()
        self.fields["modifier"] = NumberField("Modifier")
        what = KeyField(label="What", choices=track_names(self.skills), initial="perception")
        self.lead_with(what, "task", "modifier")

    def ask(self) -> Ask:
        data = self.cleaned_data
        track = data["track"]
        skill = self.skills[track.removeprefix(SKILL)] if track.startswith(SKILL) else None
        return Ask(track=track, skill=skill, task=data["task"], modifier=data["modifier"])

    def as_written(self, subject: str, number: str) -> dict[str, str]:
        return {"track": subject, "task": number.rstrip("+%")}


class TraitForm(RollForm):
    """Picks an attribute or a skill, on the sheet or not."""

    def __init__(self, viewer: Viewer, character: Character, **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        self.character = character
        self.fields["track"] = LazyKeyField(
            self._tracks, label="Attribute or skill", initial="physical"
        )
        self.fields["track"].widget.attrs["class"] = "long"

    def _tracks(self) -> dict[str, dict[str, str]]:
        own = {each.track: f"{each.name} {each.current}" for each in traits(self.character.sheet)}
        known = track_names(skills_known_to(self.viewer, [self.character]))
        others = {track: name for track, name in known.items() if track not in own}
        return {"On the sheet": own, "Not yet learned": others}


class CheckForm(TraitForm):
    folded = ("rival", "rival_track")

    def __init__(self, viewer: Viewer, character: Character, **kwargs: Any) -> None:
        super().__init__(viewer, character, **kwargs)
        self.fold_label = "Opposed" + (", or physical dice" if viewer.may_type_dice else "")
        self.fields["task"] = TaskField()
        self.fields["modifier"] = NumberField("Modifier")
        self.fields["audience"] = AudienceField(viewer, character)
        self.fields["rival"] = LazyKeyField(
            lambda: {"": "Nobody"} | {rival.key: rival.name for rival in self._rivals},
            label="Opposed by",
            required=False,
            help_text="Each die needs a 4, and whoever has more successes wins.",
        )
        self.fields["rival_track"] = LazyKeyField(
            self._rival_tracks, label="Who rolls", required=False
        )
        self.order_fields(["track", "task", "modifier", "audience", "rival", "rival_track"])

    @cached_property
    def _rivals(self) -> list[Character]:
        return [each for each in present(self.viewer) if each.key != self.character.key]

    def _rival_tracks(self) -> dict[str, str]:
        seen = [self.character, *(self._rivals if self.viewer.is_rm else ())]
        return {"": "The same"} | track_names(skills_known_to(self.viewer, seen))

    def command(self) -> MakeCheck:
        fields = {name: value for name, value in self.cleaned_data.items() if name != "faces"}
        return MakeCheck(self.character.key, **fields)


class TrainingForm(TraitForm):
    def __init__(self, viewer: Viewer, character: Character, **kwargs: Any) -> None:
        super().__init__(viewer, character, rolls=False, **kwargs)

    def command(self) -> AskToTrain:
        return AskToTrain(self.character.key, self.cleaned_data["track"])


class StrikeForm(AimForm):
    """Picks one of these `strikes`, its targets and, for a power, its level."""

    last_level: int | None = None  # At which the `usual` power was used, if below its own.

    def __init__(
        self, viewer: Viewer, character: Character, strikes: Sequence[arms.Strike], **kwargs: Any
    ) -> None:
        self.powers = {strike.action: strike.power for strike in strikes if strike.power}
        actions = {strike.action: strike.name for strike in strikes}
        several = {
            strike.action for strike in strikes if takes_several(strike.ability, character.sheet)
        }
        super().__init__(viewer, character, actions, several=several, **kwargs)
        if self.powers:
            self.fields["level"] = forms.IntegerField(
                label="Power level",
                min_value=1,
                max_value=MAX_LEVEL,
                required=False,
                help_text="A lower level spares the day's allowance, but may roll fewer dice.",
                widget=forms.NumberInput({"placeholder": "Full"}),
            )
            self.initial = {**self.initial, **self.first_values(self["action"].value())}

    def first_values(self, action: str) -> dict[str, Any]:
        """A power starts at its last level or its full one, lowered if that would strain."""
        if (power := self.powers.get(action)) is None:
            return {"level": None}
        full = self.character.sheet.level_of(power)
        last = self.last_level if action == self.usual else None
        level = safest_level(self.character.sheet, power.school, last or full)
        return {"level": level if level < full else None}


class AttackForm(StrikeForm):
    command_type = Attack
    folded = ("situation", "cover")
    fold_label = "Modifiers"

    def __init__(self, viewer: Viewer, character: Character, last: str, **kwargs: Any) -> None:
        self.blows = arms.attacks(character.sheet)
        self.last_level = kwargs["initial"].get("level")
        super().__init__(viewer, character, self.blows, usual=last, **kwargs)
        self.fields["situation"] = NumberField("Added to the damage")
        self.fields["cover"] = NumberField("Added to the target's protection")

    def first_action(self) -> str:
        """The last attack, or else the strongest. Neither may risk strain, unless declared."""
        sheet, lineup = self.character.sheet, TableState.of(self.viewer.campaign).fighting()
        house = self.viewer.campaign.house
        if self.usual in self.actions:
            last = arms.strike(sheet, self.usual, self.last_level)
            if tactics.is_safe(house, sheet, last) or rounds.held_to(lineup, self.character):
                return self.usual
        safe = (blow for blow in self.blows if tactics.is_safe(house, sheet, blow))
        return arms.strongest(sheet, safe).action


class PowerForm(StrikeForm):
    """Out of a fight, a power takes a check."""

    command_type = UsePower
    action_label, needs_target = "Power", False

    def __init__(
        self,
        viewer: Viewer,
        character: Character,
        castings: Sequence[arms.Strike],
        *,
        usual: str,
        fighting: bool,
        **kwargs: Any,
    ) -> None:
        known = aiming.known_effects(viewer)
        self.leanings = {c.action: leaning(c.ability, known) for c in castings}
        targets = aiming.in_reach(viewer, character, self.leaning(usual))
        super().__init__(viewer, character, castings, targets=targets, usual=usual, **kwargs)
        if not fighting:
            self.fields["task"] = TaskField()

    def leaning(self, action: str) -> Leaning:
        return self.leanings.get(action, Leaning.NEITHER)

    def clean_targets(self) -> list[str]:
        """No target means the user or nobody, and only for a power that starts on them."""
        start = self.first_targets(self["action"].data)
        if not self["targets"].data and start not in ([self.character.key], [aiming.NOBODY]):
            raise forms.ValidationError(aiming.CHOOSE)
        targets: list[str] = self.cleaned_data["targets"]
        return targets
