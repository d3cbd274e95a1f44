"""The commands of guided creation. Each step is put on the draft's sheet as it is taken."""

from typing import Literal

from campaigns.commands import Key
from campaigns.game import Shelves
from campaigns.refusals import find_in, insist_valid
from campaigns.writing import Action
from characters import catalogue, lifecycle
from characters.creation import DraftCommand, draft_form, replace_choices
from characters.models import Character
from rules.terrisi import concepts, creation, magic
from rules.terrisi.attributes import ATTRIBUTES
from rules.terrisi.coins import GOLD
from rules.terrisi.items import Ware


class TakeStep(DraftCommand, tag="terrisi.draft.step"):
    """Apply the choices that are saved for one step."""

    step: creation.Step

    def run(self, action: Action) -> Character:
        draft = self.draft(action)
        form = draft_form(action.viewer, draft, self.step)
        insist_valid(form)
        lifecycle.revise(action, draft, form.apply(action.context), f"{self.step} chosen")
        return replace_choices(draft, form.fields)


class FollowConcept(DraftCommand, tag="terrisi.draft.concept"):
    """Take every step as a ready character would."""

    concept: Key

    def run(self, action: Action) -> Character:
        draft, shelves = self.draft(action), catalogue.shelves(action.viewer)
        concept = find_in(concepts.CONCEPTS, self.concept)
        lists = shelves["skill"], shelves["weapon-skill"], shelves["spell"]
        sheet = concepts.follow(action.context, draft.sheet, concept, *lists)
        lifecycle.revise(action, draft, sheet, f"starts as a ready {concept.name}")
        if "cash" in creation.unfinished(sheet):
            lifecycle.log_rolls(action, draft, creation.roll_cash(action.context, draft.actor()))
        return replace_choices(draft, draft.choices, concept=self.concept)


class RollCash(DraftCommand, tag="terrisi.draft.cash"):
    def run(self, action: Action) -> None:
        draft = self.draft(action)
        lifecycle.log_rolls(action, draft, creation.roll_cash(action.context, draft.actor()))


class FinishSteps(DraftCommand, tag="terrisi.draft.finish"):
    def run(self, action: Action) -> None:
        draft = self.draft(action)
        outcome = creation.finish(action.context, draft.actor())
        concepts.outfit(outcome, draft.actor(), shopping(draft, catalogue.shelves(action.viewer)))
        lifecycle.finish_with(action, draft, outcome)


class RuleOnDraft(DraftCommand, tag="terrisi.draft.rule"):
    for_players = False
    ruling: Literal["allow", "decline", "spells", "reroll"]

    def run(self, action: Action) -> None:
        draft = self.draft(action)
        match self.ruling:
            case "allow":
                outcome = creation.rule_on_class(draft.actor(), allowed=True)
            case "decline":
                outcome = creation.rule_on_class(draft.actor(), allowed=False)
                replace_choices(draft, ["class"])
            case "spells":
                outcome = magic.allow_spells(draft.actor())
            case "reroll":
                action.context.waived = ["already-rolled"]
                outcome = creation.roll_attributes(action.context, draft.actor())
                replace_choices(draft, ATTRIBUTES)
        lifecycle.log_rolls(action, draft, outcome)


def shopping(draft: Character, shelves: Shelves) -> list[Ware]:
    """What a ready character buys on joining."""
    if (concept := concepts.CONCEPTS.get(draft.choices.get("concept", ""))) is None:
        return []
    copper = creation.starting_gold(draft.sheet) * GOLD
    wares = {**shelves["gear"], **shelves["armour"], **shelves["weapon"]}
    return concepts.shopping(draft.sheet, copper, concept, wares)
