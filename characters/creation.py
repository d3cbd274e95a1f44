"""Making a character, in any game.

These commands carry what was chosen, and never a sheet. They read it with the game's own forms,
which offer only what the sender may pick and build the sheet by the rules.
"""

from collections.abc import Container
from functools import partial
from typing import Annotated, Any, NamedTuple

import msgspec
from django.utils.datastructures import MultiValueDict
from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.log import undo
from campaigns.log.events import EntryKind
from campaigns.refusals import Forbidden, find_in, insist_valid
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue, lifecycle
from characters.access import held
from characters.creation_forms import Answers, Choices, filled_in
from characters.models import Character
from rules.fields import Name
from rules.outcome import Outcome
from rules.refusal import Refusal

REPLACED = "replaced"  # Among a draft's choices: a list of `Replaced`, as JSON.
MOST_REPLACED = 30


class Replaced(NamedTuple):
    """What a ready character took the place of."""

    choices: Choices
    entry: str  # The key of the entry to undo, in a game where choosing it changed the sheet.


class BeginDraft(Command, tag="draft.begin"):
    for_players = True
    name: Annotated[Name, Meta(pattern=r"\S")]
    npc: bool = False

    def run(self, action: Action) -> Character:
        if self.npc:
            action.viewer.insist_rm()
        creation = GAMES[action.campaign.game].creation
        draft = lifecycle.begin(action, self.name.strip(), creation.blank(), npc=self.npc)
        roll = creation.opening_roll(action.context.house)
        begun: Outcome[Any] = Outcome(f"{draft.name} is being made.")
        lifecycle.log_rolls(action, draft, roll(action.context, draft.actor()) if roll else begun)
        return draft


class DraftCommand(Command):
    for_players = True
    character: Key

    def draft(self, action: Action) -> Character:
        return held(action.viewer, self.character, status=Character.Status.DRAFT)


class SaveChoices(DraftCommand, tag="draft.save"):
    """Keep what has been typed into one step, valid or not. No `answers` resets the step.

    A page that is out of date says what it had `shown`, and only what differs from that is kept.
    """

    answers: Answers | None
    step: str = ""
    shown: Choices | None = None

    def run(self, action: Action) -> Character:
        draft = self.draft(action)
        form = draft_form(action.viewer, draft, self.step)
        if self.answers is None:
            return replace_choices(draft, form.fields)
        typed = form.choices_in(self.answers)
        if self.shown is None:
            return replace_choices(draft, form.fields, **typed)
        changed = {name: text for name, text in typed.items() if text != self.shown.get(name, "")}
        return replace_choices(draft, (), **changed)


class ChooseConcept(DraftCommand, tag="draft.concept"):
    """Replace all of the draft's choices with those of a ready-made character."""

    concept: Key

    def run(self, action: Action) -> Character:
        draft = self.draft(action)
        form = draft_form(action.viewer, draft)
        choices = form.choices_of(find_in(form.shelves[form.concept_kind], self.concept))
        return start_from(draft, self.concept, choices)


class TakeBackConcept(DraftCommand, tag="draft.take-back"):
    """Return to the choices from before the last ready character. Dice stay as they fell."""

    def run(self, action: Action) -> None:
        draft = self.draft(action)
        if not (earlier := _replaced(draft)):
            raise Refusal("There is no ready character to undo.")
        last = earlier.pop()
        entries = action.campaign.entries.standing().filter(kind=EntryKind.CHARACTER)
        if entry := entries.filter(key=last.entry, cast=[draft.key]).first():
            chain = undo.chain(entry)
            if any(each.cast != entry.cast or any(each.report.rolls) for each in chain):
                raise Refusal("Dice have been rolled since, so those choices cannot come back.")
            undo.undo(action, chain)
        replace_choices(draft, draft.choices, **last.choices, **_remembering(earlier))
        refit(action.viewer, draft)


class FinishDraft(DraftCommand, tag="draft.finish"):
    def run(self, action: Action) -> None:
        draft = self.draft(action)
        form = draft_form(action.viewer, draft)
        insist_valid(form)
        lifecycle.finish(action, replace_choices(draft, [REPLACED]), form.finished())


class TypeInCharacter(Command, tag="character.type-in"):
    for_players = True
    answers: Answers

    def run(self, action: Action) -> Character:
        form = paper_form(action.viewer, MultiValueDict(self.answers))
        insist_valid(form)
        data, sheet = form.cleaned_data, form.sheet(action.context)
        new = lifecycle.begin(action, data["name"], sheet, npc=form.npc, notes=data["notes"])
        lifecycle.finish(action, new, sheet, "typed in from paper")
        return new


def paper_form(viewer: Viewer, data: Any) -> Any:
    if not viewer.may_edit_numbers:
        referee = viewer.campaign.system.referee
        raise Forbidden(f"In this campaign the {referee} types in paper characters.")
    return GAMES[viewer.campaign.game].creation.paper_form(viewer, catalogue.shelves(viewer), data)


def draft_form(viewer: Viewer, draft: Character, step: str = "", sheet: Any = None) -> Any:
    """The game's form for that step, bound to the draft's saved choices.

    It starts from `sheet` if that is given, and otherwise from the draft's own.
    """
    form_class = find_in(GAMES[viewer.campaign.game].creation.steps, step)
    shelves = catalogue.shelves(viewer)
    build = partial(form_class, viewer.campaign.house, sheet or draft.sheet, shelves)
    return filled_in(build, draft.choices)


def replace_choices(draft: Character, dropped: Container[str], /, **added: str) -> Character:
    """A field whose choice is dropped shows its initial value again."""
    draft.choices = {name: v for name, v in draft.choices.items() if name not in dropped} | added
    draft.save(update_fields=["choices"])
    return draft


def start_from(draft: Character, concept: str, choices: Choices, entry: str = "") -> Character:
    """Give the draft a ready character's choices, and keep its own for `TakeBackConcept`."""
    own = {name: text for name, text in draft.choices.items() if name != REPLACED}
    earlier = _remembering([*_replaced(draft), Replaced(own, entry)])
    return replace_choices(draft, draft.choices, **choices, **earlier, concept=concept)


def refit(viewer: Viewer, draft: Character) -> None:
    """Fit the choices on a draft's one page to its dice, which may have been rolled again."""
    if "" in GAMES[viewer.campaign.game].creation.steps:  # A single page is the nameless step.
        changed = draft_form(viewer, draft).refitted(draft.choices.get("concept", ""))
        replace_choices(draft, (), **changed)


def _replaced(draft: Character) -> list[Replaced]:
    try:
        return msgspec.json.decode(draft.choices.get(REPLACED, "[]"), type=list[Replaced])
    except msgspec.DecodeError:  # An imported draft may hold any text there.
        return []


def _remembering(earlier: list[Replaced]) -> Choices:
    return {REPLACED: msgspec.json.encode(earlier[-MOST_REPLACED:]).decode()} if earlier else {}
