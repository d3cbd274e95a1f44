from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.responses import go, page
from campaigns.viewer import Viewer
from characters import catalogue, lifecycle
from characters.access import held
from characters.models import Character
from characters.views import creating
from games.talishar.creation_forms import DraftForm, TalisharPaper
from rules import things
from rules.talishar import arms, concepts, creation
from rules.talishar.traits import traits

ORDINARY = 10


@member_view
def create(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return creating.begin(request, viewer, creation.blank(), creation.roll_up)


@member_view
def draft(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Every POST keeps what has been chosen so far. One with `finish` makes the character."""
    character = held(viewer, key)
    if character.status != Character.Status.DRAFT:
        return redirect(character)
    build = partial(DraftForm, viewer.campaign.house, character.sheet, catalogue.shelves(viewer))
    form = creating.remembered(request, viewer, character, build)
    kits = form.shelves["kit"]
    if concept := creating.concept_asked(request, viewer, kits):
        return creating.start_from(character, concept, form.choices_of(kits[concept]), request.path)
    if form.is_valid() and "finish" in request.POST:
        with acting(request, viewer, form) as action:
            creation.insist_all_spent(character.sheet, form.levels())
            lifecycle.finish(action, character, form.sheet())
            return creating.finished(viewer, character)
    return page(
        request,
        viewer,
        "games/talishar/draft.html",
        form=form,
        character=character,
        concepts=_offered(form),
        by_hand=creating.by_hand(character, form),
        watch=creating.watching(viewer, character),
        **creating.preview(form, lambda: _so_far(form)),
    )


@rm_view
@require_POST
def reroll(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key, status=Character.Status.DRAFT)
    with acting(request, viewer) as action:
        outcome = creation.roll_up(action.context, character.actor())
        outcome.title = f"{character.name} is granted a re-roll"
        lifecycle.log_rolls(action, character, outcome)
        if viewer.campaign.house.creation == "arranged":
            creating.forget(character, character.sheet.attributes)
    return go(request, character.get_absolute_url())


@member_view
def paper(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return creating.from_paper(request, viewer, TalisharPaper)


def _offered(form: DraftForm) -> list[creating.Concept]:
    """A kit is a ready character. Those for the better of the rolled attributes come first."""
    rolled, concepts = dict(form.rolled_levels()), []
    best = max(rolled["physical"], rolled["mental"]) if form.house.creation == "in order" else None
    for key, kit in things.by_name(form.shelves["kit"])[: creating.MOST_CONCEPTS]:
        suited = any(rolled[kind.attribute] == best for kind in form.skills_for(kit)[:1])
        about = kit.description or ", ".join(map(str, kit.items))
        concepts.append(creating.Concept(key, kit.calling or kit.name, about, suited))
    concepts.sort(key=lambda concept: not concept.suited)
    # A mark on most of them would say nothing, and one for a poor attribute would mislead.
    is_usual = 2 * sum(concept.suited for concept in concepts) > len(concepts)
    if is_usual or (best or 0) < ORDINARY:
        return [concept._replace(suited=False) for concept in concepts]
    return concepts


def _so_far(form: DraftForm) -> dict[str, Any]:
    sheet = form.sheet()
    return {
        "preview": sheet,
        "traits": traits(sheet),
        "attacks": [blow for blow in arms.attacks(sheet) if blow.action != arms.UNARMED],
        "cautions": list(concepts.cautions(form.house, sheet)),
        "left": form.rolled.free_levels - sum(form.levels().values()),
    }
