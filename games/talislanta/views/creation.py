from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from campaigns.access import acting, member_view
from campaigns.responses import page
from campaigns.viewer import Viewer
from characters import catalogue, lifecycle
from characters.access import held
from characters.models import Character
from characters.views import creating
from games.talislanta.creation_forms import DraftForm, TalislantaPaper
from games.talislanta.panel import skill_rows
from rules import things
from rules.talislanta.sheet import Sheet


@member_view
def create(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return creating.begin(request, viewer, Sheet())


@member_view
def paper(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return creating.from_paper(request, viewer, TalislantaPaper)


@member_view
def draft(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    character = held(viewer, key)
    if character.status != Character.Status.DRAFT:
        return redirect(character)
    build = partial(DraftForm, catalogue.shelves(viewer))
    form = creating.remembered(request, viewer, character, build)
    archetypes = form.shelves["archetype"]
    if concept := creating.concept_asked(request, viewer, archetypes):
        choices = form.choices_of(archetypes[concept])
        return creating.start_from(character, concept, choices, request.path)
    if form.is_valid() and "finish" in request.POST:
        with acting(request, viewer, form) as action:
            lifecycle.finish(action, character, form.character(equipped=True))
            return creating.finished(viewer, character)
    offered = things.by_name(archetypes)[: creating.MOST_CONCEPTS]
    return page(
        request,
        viewer,
        "games/talislanta/draft.html",
        form=form,
        character=character,
        concepts=[creating.Concept(key, each.name, each.description) for key, each in offered],
        by_hand=creating.by_hand(character, form),
        **creating.preview(form, lambda: _so_far(form.character(equipped=True))),
    )


def _so_far(sheet: Sheet) -> dict[str, Any]:
    things = [*sheet.weapons.values(), *sheet.armour.values(), *sheet.gear.values()]
    return {"preview": sheet, "categories": skill_rows(sheet), "things": things}
