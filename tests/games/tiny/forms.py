from characters.creation_forms import OnePageForm, PaperForm, number_field
from play.aim_forms import AimForm
from play.forms import CallForm
from tests.games.tiny import commands, rules

ACTIONS = {"strike": "Strike"}


class TinyCallForm(CallForm):
    target = number_field("Number to reach", 6, 2, initial=4, required=True)

    def ask(self):
        return rules.Ask(target=self.cleaned_data["target"])


class AttackForm(AimForm):
    command_type = commands.Attack

    def __init__(self, viewer, character, last, **kwargs):
        super().__init__(viewer, character, ACTIONS, **kwargs)


class TinyDraft(OnePageForm):
    def finished(self):
        return self.before


class TinyPaper(PaperForm):
    carried = {"gear": "Gear"}

    def sheet(self, context):
        sheet = rules.Sheet()
        for gear in self.belongings(rules.Gear):
            sheet = rules.receive(sheet, gear)
        return sheet
