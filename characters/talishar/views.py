from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.forms import posted
from campaigns.responses import go, page
from campaigns.viewer import Viewer
from characters import catalogue, lifecycle
from characters.access import held
from characters.forms import BeginForm
from characters.models import Character
from characters.talishar.forms import DraftForm, PaperForm
from rules.refusal import Refusal
from rules.talishar import arms, creation
from rules.talishar.traits import traits

CHOICE_LENGTH = 200


@member_view
def create(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not viewer.is_rm and (unfinished := lifecycle.draft_of(viewer.member)):
        return redirect(unfinished)
    form = BeginForm(viewer, data=posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            new = lifecycle.begin(action, form.cleaned_data["name"], creation.blank(), npc=form.npc)
            lifecycle.log_rolls(action, new, creation.roll_up(action.referee, new.actor()))
            return redirect(new)
    return page(request, viewer, "characters/talishar/create.html", form=form)


@member_view
def draft(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Every POST keeps what has been chosen so far. One with `finish` makes the character."""
    character = held(viewer, key)
    if character.status != Character.Status.DRAFT:
        return redirect(character)
    form = _draft_form(request, viewer, character)
    if form.is_valid() and "finish" in request.POST:
        with acting(request, viewer, form) as action:
            creation.insist_all_spent(character.sheet, form.levels())
            lifecycle.finish(action, character, form.sheet())
            npc = character.kind == Character.Kind.NPC
            return redirect(character if npc else viewer.campaign)
    return page(
        request,
        viewer,
        "characters/talishar/draft.html",
        form=form,
        character=character,
        **_preview(form),
    )


@rm_view
@require_POST
def reroll(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key, status=Character.Status.DRAFT)
    with acting(request, viewer) as action:
        outcome = creation.roll_up(action.referee, character.actor())
        outcome.title = f"{character.name} is granted a re-roll"
        lifecycle.log_rolls(action, character, outcome)
        if viewer.campaign.house.creation == "arranged":
            kept = {
                k: v for k, v in character.choices.items() if k not in character.sheet.attributes
            }
            Character.objects.filter(pk=character.pk).update(choices=kept)
    return go(request, character.get_absolute_url())


@member_view
def paper(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if not viewer.may_edit_numbers:
        raise PermissionDenied("In this campaign the RM types in paper characters.")
    form = PaperForm(viewer, catalogue.shelves(viewer), posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            data, sheet = form.cleaned_data, form.sheet(action.referee)
            new = lifecycle.begin(action, data["name"], sheet, npc=form.npc, notes=data["notes"])
            lifecycle.finish(action, new, sheet, "typed in from paper")
            return redirect(new)
    return page(request, viewer, "characters/talishar/paper.html", form=form)


def _draft_form(request: HttpRequest, viewer: Viewer, character: Character) -> DraftForm:
    build = (viewer.campaign.house, character.sheet, catalogue.shelves(viewer))
    blank = DraftForm(*build, None)
    if request.method == "POST" and not viewer.campaign.archived:
        character.choices = {
            name: typed[:CHOICE_LENGTH]
            for name in blank.fields
            if (typed := request.POST.get(name, "")) and typed.isprintable()
        }
        character.save(update_fields=["choices"])
    return DraftForm(*build, {field.name: field.initial for field in blank} | character.choices)


def _preview(form: DraftForm) -> dict[str, Any]:
    for field in form:
        if field.errors:
            return {"problem": f"{field.label}: {field.errors[0]}"}
    try:
        sheet = form.sheet()
    except Refusal as refusal:
        return {"problem": str(refusal)}
    return {
        "preview": sheet,
        "traits": traits(sheet),
        "attacks": arms.attacks(sheet),
        "left": form.rolled.free_levels - sum(form.levels().values()),
    }
