"""The commands of guided creation. Each step is put on the draft's sheet as it is taken."""

from collections.abc import Container
from typing import Literal, NamedTuple

from campaigns.commands import Key
from campaigns.game import Shelves
from campaigns.refusals import find_in, insist_valid
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue, lifecycle
from characters.creation import REPLACED, DraftCommand, draft_form, replace_choices, start_from
from characters.models import Character
from games.terrisi.steps import STEPS
from rules.dice import Dice
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.terrisi import concepts, creation, magic
from rules.terrisi.attributes import ATTRIBUTES
from rules.terrisi.coins import GOLD
from rules.terrisi.house import House
from rules.terrisi.items import Ware
from rules.terrisi.sheet import Sheet


class TakeStep(DraftCommand, tag="terrisi.draft.step"):
    """Apply the choices that are saved for one step."""

    step: creation.Step

    def run(self, action: Action) -> Character:
        return _take(action, self.draft(action), self.step)


class TakePendingSteps(DraftCommand, tag="terrisi.draft.pending-steps"):
    """Apply the valid steps that were filled in and then left without Next, as by Back."""

    excluding: creation.Step | None = None  # The one that is being filled in now.

    def run(self, action: Action) -> Character:
        draft = self.draft(action)
        for step in pending_steps(action.viewer, draft, self.excluding).valid:
            _take(action, draft, step)
        return draft


class FollowConcept(DraftCommand, tag="terrisi.draft.concept"):
    """Take every step as a ready character would."""

    concept: Key

    def run(self, action: Action) -> Character:
        draft, concept = self.draft(action), find_in(concepts.CONCEPTS, self.concept)
        sheet = concepts.follow(
            action.context, draft.sheet, concept, _lessons(catalogue.shelves(action.viewer))
        )
        entry = lifecycle.revise(action, draft, sheet, f"starts as a ready {concept.name}")
        if "cash" in creation.unfinished(sheet):
            lifecycle.log_rolls(action, draft, creation.roll_cash(action.context, draft.actor()))
        return start_from(draft, self.concept, {}, entry.key if entry else "")


class RollCash(DraftCommand, tag="terrisi.draft.cash"):
    def run(self, action: Action) -> None:
        draft = self.draft(action)
        lifecycle.log_rolls(action, draft, creation.roll_cash(action.context, draft.actor()))


class FinishSteps(DraftCommand, tag="terrisi.draft.finish"):
    # The ready character's wares to buy, each with its cost as shown. None buys those that
    # start ticked.
    wares: dict[Key, int] | None = None

    def run(self, action: Action) -> None:
        draft = self.draft(action)
        pending = pending_steps(action.viewer, draft)
        for step, reason in pending.invalid.items():
            raise Refusal(f"Your {step} step does not count yet. {reason}")
        for step in pending.valid:
            _take(action, draft, step)
        outcome = creation.finish(action.context, draft.actor())
        offered = shopping(action.viewer, draft, draft.sheet, self.wares)
        bought = [ware for ware, wanted in offered if wanted]
        if self.wares not in (None, {ware.key: ware.copper for ware in bought}):
            raise Refusal("What there is to buy has changed. Look it over, and press again.")
        concepts.outfit(outcome, draft.actor(), bought)
        lifecycle.finish_with(action, replace_choices(draft, [REPLACED]), outcome)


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
                outcome = _rerolled(action, draft)
                # What a ready character replaced was chosen for the old dice.
                replace_choices(draft, [*ATTRIBUTES, REPLACED])
        lifecycle.log_rolls(action, draft, outcome)


class Concepts:
    """The ready characters, taken through every step at once."""

    def names(self, shelves: Shelves) -> dict[str, str]:
        return {key: concept.name for key, concept in concepts.CONCEPTS.items()}

    def sheet(
        self, context: RuleContext[House], draft: Actor[Sheet], key: str, shelves: Shelves
    ) -> Sheet:
        concept = concepts.CONCEPTS[key]
        draft = draft.having(concepts.follow(context, draft.sheet, concept, _lessons(shelves)))
        draft = creation.roll_cash(context, draft).latest(draft)
        outcome = creation.finish(context, draft)
        concepts.outfit(outcome, draft, _affordable(draft.sheet, concept, shelves))
        return outcome.latest(draft).sheet


class PendingSteps(NamedTuple):
    """The steps whose choices are saved, and are not yet on the draft's sheet."""

    valid: list[creation.Step]
    invalid: dict[creation.Step, str]  # With the reason.
    sheet: Sheet  # As it will be when the valid ones are taken.


def pending_steps(
    viewer: Viewer, draft: Character, excluding: creation.Step | None = None
) -> PendingSteps:
    valid, invalid, sheet = [], {}, draft.sheet
    for step in STEPS if draft.choices.keys() - {"concept", REPLACED} else ():
        form = draft_form(viewer, draft, step, sheet)
        if step != excluding and not draft.choices.keys().isdisjoint(form.changed_data):
            try:
                insist_valid(form)
                sheet = form.apply(RuleContext(Dice(budget=0), viewer.campaign.house))
                valid.append(step)
            except Refusal as refusal:
                invalid[step] = str(refusal)
    return PendingSteps(valid, invalid, sheet)


def shopping(
    viewer: Viewer, draft: Character, sheet: Sheet, ticked: Container[str] | None = None
) -> list[tuple[Ware, bool]]:
    """What a ready character can buy on joining, and whether each is wanted.

    Until some are `ticked`, all are wanted, or none if the character has taken another class.
    """
    if (concept := _concept_of(draft)) is None:
        return []
    wares = _affordable(sheet, concept, catalogue.shelves(viewer))
    if ticked is None:
        return [(w, sheet.identity.character_class == concept.character_class) for w in wares]
    return [(w, w.key in ticked) for w in wares]


def _affordable(sheet: Sheet, concept: concepts.Concept, shelves: Shelves) -> list[Ware]:
    wares = {**shelves["gear"], **shelves["armour"], **shelves["weapon"]}
    return concepts.shopping(sheet, creation.starting_gold(sheet) * GOLD, concept, wares)


def _take(action: Action, draft: Character, step: creation.Step) -> Character:
    form = draft_form(action.viewer, draft, step)
    insist_valid(form)
    lifecycle.revise(action, draft, form.apply(action.context), f"{step} chosen")
    return replace_choices(draft, form.fields)


def _rerolled(action: Action, draft: Character) -> Outcome[Sheet]:
    action.context.waived = ["already-rolled"]
    outcome = creation.roll_attributes(action.context, draft.actor())
    if concept := _concept_of(draft):
        actor, lessons = outcome.latest(draft.actor()), _lessons(catalogue.shelves(action.viewer))
        sheet = concepts.refit(action.context, draft.sheet, actor.sheet, concept, lessons)
        outcome.update(actor, sheet)
    return outcome


def _concept_of(draft: Character) -> concepts.Concept | None:
    return concepts.CONCEPTS.get(draft.choices.get("concept", ""))


def _lessons(shelves: Shelves) -> concepts.Lessons:
    return concepts.Lessons(shelves["skill"], shelves["weapon-skill"], shelves["spell"])
