"""Making a character, in any game.

These commands carry what was chosen, and never a sheet. They read it with the game's own forms,
which offer only what the sender may pick and build the sheet by the rules.
"""

from collections.abc import Container
from functools import partial
from typing import Annotated, Any

from django import forms
from django.utils.datastructures import MultiValueDict
from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.game import GAMES
from campaigns.refusals import Forbidden, find_in, insist_valid
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue, lifecycle
from characters.access import held
from characters.models import Character
from rules.fields import Name
from rules.outcome import Outcome

CHOICE_LENGTH = 200
MOST_TICKED = 200

Answers = dict[str, list[str]]  # The values of each field of a form.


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
    """Keep what has been typed into one step, valid or not. No `answers` resets the step."""

    answers: Answers | None
    step: str = ""

    def run(self, action: Action) -> Character:
        draft, typed = self.draft(action), {}
        fields = draft_form(action.viewer, draft, self.step).fields
        for name, field in fields.items():
            several = isinstance(field, forms.MultipleChoiceField)
            # With nothing ticked, a browser does not send the field at all.
            if self.answers is not None and (several or name in self.answers):
                values = self.answers.get(name, [])[-MOST_TICKED if several else -1 :]
                typed[name] = "\n".join(v[:CHOICE_LENGTH] for v in values if v.isprintable())
        return replace_choices(draft, fields, **typed)


class ChooseConcept(DraftCommand, tag="draft.concept"):
    """Replace all of the draft's choices with those of a ready-made character."""

    concept: Key

    def run(self, action: Action) -> Character:
        draft = self.draft(action)
        form = draft_form(action.viewer, draft)
        choices = form.choices_of(find_in(form.shelves[form.concept_kind], self.concept))
        return replace_choices(draft, draft.choices, **choices, concept=self.concept)


class FinishDraft(DraftCommand, tag="draft.finish"):
    def run(self, action: Action) -> None:
        draft = self.draft(action)
        form = draft_form(action.viewer, draft)
        insist_valid(form)
        lifecycle.finish(action, draft, form.finished())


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


def draft_form(viewer: Viewer, draft: Character, step: str = "") -> Any:
    """The game's form for that step, bound to the draft's saved choices."""
    form_class = find_in(GAMES[viewer.campaign.game].creation.steps, step)
    build = partial(form_class, viewer.campaign.house, draft.sheet, catalogue.shelves(viewer))
    data = {}
    for field in build(None):
        typed = draft.choices.get(field.name)
        if typed is not None and isinstance(field.field, forms.MultipleChoiceField):
            typed = typed.splitlines()
        data[field.name] = field.initial if typed is None else typed
    return build(data)


def replace_choices(draft: Character, dropped: Container[str], /, **added: str) -> Character:
    """A field whose choice is dropped shows its initial value again."""
    draft.choices = {name: v for name, v in draft.choices.items() if name not in dropped} | added
    draft.save(update_fields=["choices"])
    return draft
