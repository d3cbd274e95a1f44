"""The pages on which a character is made. Each game's urls.py routes the views that it uses."""

from collections.abc import Callable
from typing import Any

import msgspec
from django import forms
from django.db.models import F
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_safe
from django_htmx.http import trigger_client_event

from campaigns import commands
from campaigns.access import member_view
from campaigns.command_views import send, submit
from campaigns.game import GAMES
from campaigns.models import Entry
from campaigns.responses import page
from campaigns.viewer import Viewer
from characters import lifecycle
from characters.access import held
from characters.creation import (
    BeginDraft,
    ChooseConcept,
    FinishDraft,
    SaveChoices,
    TypeInCharacter,
    draft_form,
    paper_form,
)
from characters.creation_forms import Choices
from characters.forms import BeginForm
from characters.models import Character
from common.forms import posted
from rules.refusal import Refusal


@member_view
def begin(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    """Ask for a name, make the opening rolls if there are any, and go on to the draft."""
    if not viewer.is_rm and (unfinished := lifecycle.draft_of(viewer.member)):
        return redirect(unfinished)
    game = viewer.campaign.game
    rolls = GAMES[game].creation.opening_roll(viewer.campaign.house) is not None
    form = BeginForm(viewer, data=posted(request), rolls=rolls)
    if form.is_valid():
        command = BeginDraft(form.cleaned_data["name"], form.npc)
        if result := submit(request, viewer, form, command):
            return redirect(result.value)
    return page(request, viewer, f"games/{game}/create.html", form=form, rolls=rolls)


@member_view
def paper(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, command = paper_form(viewer, posted(request)), TypeInCharacter(dict(request.POST.lists()))
    if form.is_valid() and (result := submit(request, viewer, form, command)):
        return redirect(result.value)
    return page(request, viewer, f"games/{viewer.campaign.game}/paper.html", form=form)


@member_view
def one_page(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Every POST saves what has been chosen so far. A POST with `finish` also ends the draft."""
    draft = held(viewer, key)
    if draft.status != Character.Status.DRAFT:
        return redirect(draft)
    draft = autosaved(request, viewer, draft)
    if concept := request.POST.get("concept"):
        send(request, viewer, ChooseConcept(key, concept))
        return redirect(f"{request.path}#ready")
    form = draft_form(viewer, draft)
    is_finishing = form.is_valid() and "finish" in request.POST
    if is_finishing and submit(request, viewer, form, FinishDraft(key)):
        return finished(viewer, draft)
    return page(
        request,
        viewer,
        f"games/{viewer.campaign.game}/draft.html",
        form=form,
        character=draft,
        concepts=form.concepts(),
        # Whether the page opens with all fields showing, or only the ready-made characters.
        by_hand=bool(form.errors or (draft.choices and "concept" not in draft.choices)),
        seen=version_of(viewer, draft),
        **preview(form, form.so_far),
    )


def autosaved(request: HttpRequest, viewer: Viewer, draft: Character, step: str = "") -> Character:
    """The draft, with any choices that the request has posted."""
    if request.method == "POST" and not viewer.campaign.archived:
        answers, shown = dict(request.POST.lists()), _outdated_choices(request, viewer, draft)
        # Not `send`: the request's typed dice are for the command that follows this one.
        draft = commands.execute(viewer, SaveChoices(draft.key, answers, step, shown)).value
    return draft


def _outdated_choices(request: HttpRequest, viewer: Viewer, draft: Character) -> Choices | None:
    """What the page had shown, if someone else has changed the draft since it was drawn."""
    if "seen" not in request.POST or request.POST["seen"] == version_of(viewer, draft):
        return None
    try:
        return msgspec.json.decode(request.POST.get("shown", ""), type=Choices)
    except msgspec.DecodeError:
        return None


def version_of(viewer: Viewer, draft: Character) -> str:
    """The key of someone else's last change to the draft. Its page sends this back as `seen`."""
    news = _last_change_by_others(viewer, draft)
    return news.key if news else ""


@member_view
@require_safe
def watch(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """A draft's page polls this, to learn whether someone else has changed the draft."""
    news, response = _last_change_by_others(viewer, held(viewer, key)), HttpResponse(status=204)
    if news is None or news.key == request.GET.get("seen"):
        return response
    notice = ": ".join(filter(None, [news.report.title, news.report.verdict]))
    return trigger_client_event(response, "draft:changed", {"notice": notice})


def _last_change_by_others(viewer: Viewer, draft: Character) -> Entry | None:
    about = Entry.objects.visible_to(viewer).filter(draft.in_the_log(viewer))
    # A draft has few entries. Given a plain number, Postgres may look for them down the whole log.
    order = F("number") + 0 if draft.status == Character.Status.DRAFT else F("number")
    return about.exclude(author=viewer.member).order_by(order.desc()).first()


def preview(form: forms.BaseForm, describe: Callable[[], dict[str, Any]]) -> dict[str, Any]:
    """The character so far, or the first `problem` that keeps it from being shown."""
    for field in form:
        if field.errors:
            return {"problem": f"{field.label}: {field.errors[0]}"}
    try:
        return describe()
    except Refusal as refusal:
        return {"problem": str(refusal)}


def finished(viewer: Viewer, character: Character) -> HttpResponse:
    return redirect(character if character.kind == Character.Kind.NPC else viewer.campaign)
