"""Typing in a Terrisi character that already exists."""

from typing import Any

from django import forms
from django.forms.boundfield import BoundField
from msgspec import structs

from campaigns.game import Shelves
from campaigns.viewer import Viewer
from characters.creation_forms import ManyField, PaperForm
from common.record_forms import RecordForm
from games.terrisi.steps import PercentagesForm
from rules.fields import Record
from rules.outcome import RuleContext
from rules.refusal import Refusal
from rules.terrisi import belongings, editing
from rules.terrisi.attributes import Attributes
from rules.terrisi.coins import Coins
from rules.terrisi.house import House
from rules.terrisi.items import MAX_SKILL, Gear
from rules.terrisi.peoples import CLASSES
from rules.terrisi.sheet import Consent, Experience, Fate, Identity, Injuries, Purse, Sheet

RECORDS = (Identity, Attributes, Injuries, Fate, Experience, Coins)


class TerrisiPaper(PercentagesForm, PaperForm):
    carried = {"weapon-skill": "Weapon skills", "weapon": "Weapons", "armour": "Armour"}

    def __init__(self, viewer: Viewer, shelves: Shelves, data: Any) -> None:
        super().__init__(viewer, shelves, data)
        for record in RECORDS:
            for name, field in RecordForm(record).fields.items():
                if record is Attributes:
                    field.initial = None
                elif record is not Identity:
                    field.required = False
                self.fields[name] = field
        self.fields["character_class"] = forms.ChoiceField(
            label="Race and class",
            choices={"": "Choose…"} | {key: each.title for key, each in CLASSES.items()},
            help_text="The race's modifiers are not added.",
        )
        self.fields["spells"] = ManyField(shelves["spell"])
        self.add_skill_fields(shelves["skill"], MAX_SKILL)

    def groups(self) -> dict[str, list[BoundField]]:
        return {r.__name__.lower(): [self[name] for name in r.__struct_fields__] for r in RECORDS}

    def sheet(self, context: RuleContext[House]) -> Sheet:
        identity, spells = self._record(Identity), self.cleaned_data["spells"]
        sheet = Sheet(
            identity=identity,
            attributes=self._record(Attributes),
            injuries=self._record(Injuries),
            fate=self._record(Fate),
            experience=self._record(Experience),
            purse=Purse(copper=self._record(Coins).worth),
        )
        needs = Consent(
            character_class=identity.character_class if sheet.awaits_consent else "",
            spells=bool(spells) and not sheet.caster,
        )
        if needs != Consent() and not self.viewer.is_rm:
            what = "That class needs" if needs.character_class else "Spells for that class need"
            raise Refusal(f"{what} the GM's consent, so ask the GM to type this character in.")
        sheet = structs.replace(sheet, consent=needs)
        for learned in (*self.chosen_skills(), *spells):
            sheet = belongings.shelve(sheet, learned)
        for thing in self.belongings(Gear):
            sheet = belongings.receive(sheet, thing)
        # Checked as an edit to an unwounded sheet with no class. Its spells are already paid for.
        before = structs.replace(sheet, identity=Identity(), injuries=Injuries())
        return editing.settle(context, before, sheet)

    def _record(self, record: type[Record]) -> Any:
        typed = {name: self.cleaned_data[name] for name in record.__struct_fields__}
        return record(**{name: value for name, value in typed.items() if value is not None})
