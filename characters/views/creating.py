"""The steps that every game's creation views share."""

from collections.abc import Callable, Container, Mapping
from typing import Any, NamedTuple

from django import forms
from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import HttpResponseClientRefresh

from campaigns.access import acting, member_view
from campaigns.models import Entry
from campaigns.responses import page
from campaigns.viewer import Viewer
from characters import catalogue, lifecycle
from characters.access import held
from characters.creation_forms import PaperForm
from characters.forms import BeginForm
from characters.models import Character
from common.forms import FormT, posted
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal

CHOICE_LENGTH = 200
MOST_TICKED = 200
MOST_CONCEPTS = 24


class Concept(NamedTuple):
    """A ready character, as a draft's page offers it."""

    key: str
    name: str
    description: str
    suited: bool = False


def begin(
    request: HttpRequest,
    viewer: Viewer,
    blank: Any,
    roll: Callable[[RuleContext[Any], Actor[Any]], Outcome[Any]] | None = None,
) -> HttpResponse:
    """Ask for a name, make the opening rolls if there are any, and go on to the draft."""
    if not viewer.is_rm and (unfinished := lifecycle.draft_of(viewer.member)):
        return redirect(unfinished)
    form = BeginForm(viewer, data=posted(request), rolls=roll is not None)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            new = lifecycle.begin(action, form.cleaned_data["name"], blank, npc=form.npc)
            begun: Outcome[Any] = Outcome(f"{new.name} is being made.")
            lifecycle.log_rolls(action, new, roll(action.context, new.actor()) if roll else begun)
            return redirect(new)
    template = f"games/{viewer.campaign.game}/create.html"
    return page(request, viewer, template, form=form, rolls=roll is not None)


def from_paper(request: HttpRequest, viewer: Viewer, form_class: type[PaperForm]) -> HttpResponse:
    if not viewer.may_edit_numbers:
        referee = viewer.campaign.system.referee
        raise PermissionDenied(f"In this campaign the {referee} types in paper characters.")
    form = form_class(viewer, catalogue.shelves(viewer), posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            data, sheet = form.cleaned_data, form.sheet(action.context)
            new = lifecycle.begin(action, data["name"], sheet, npc=form.npc, notes=data["notes"])
            lifecycle.finish(action, new, sheet, "typed in from paper")
            return redirect(new)
    return page(request, viewer, f"games/{viewer.campaign.game}/paper.html", form=form)


def remembered(
    request: HttpRequest, viewer: Viewer, draft: Character, build: Callable[[Any], FormT]
) -> FormT:
    """A form bound to what was last typed into it, which every POST stores on the draft."""
    blank = build(None)
    several = {
        n for n, field in blank.fields.items() if isinstance(field, forms.MultipleChoiceField)
    }
    if request.method == "POST" and not viewer.campaign.archived:
        # With nothing ticked, a browser does not send the field at all.
        sent = (name for name in blank.fields if name in request.POST or name in several)
        typed_now = {name: _typed(request, name, name in several) for name in sent}
        draft.choices = _other_choices(draft, blank.fields) | typed_now
        draft.save(update_fields=["choices"])
    typed = {
        name: text.splitlines() if name in several else text for name, text in draft.choices.items()
    }
    return build({field.name: field.initial for field in blank} | typed)


def concept_asked(request: HttpRequest, viewer: Viewer, concepts: Container[str]) -> str:
    """The key of the one whose button was pressed, if any."""
    asked = "" if viewer.campaign.archived else request.POST.get("concept", "")
    return asked if asked in concepts else ""


def start_from(
    draft: Character, concept: str, choices: Mapping[str, str], url: str
) -> HttpResponse:
    """Replace what has been typed, and show the character that this makes."""
    draft.choices = {**choices, "concept": concept}
    draft.save(update_fields=["choices"])
    return redirect(f"{url}#ready")


def by_hand(draft: Character, form: forms.BaseForm) -> bool:
    """Whether the page opens on every choice, and not on the ready characters alone."""
    return bool(form.errors or (draft.choices and "concept" not in draft.choices))


def watching(viewer: Viewer, draft: Character) -> str:
    """The address at which a draft's page asks whether someone else has changed it."""
    news = _news_of(viewer, draft)
    query = {"seen": news.key if news else ""}
    return reverse("draft-watch", args=[draft.campaign_id, draft.key], query=query)


@member_view
@require_safe
def watch(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    news = _news_of(viewer, held(viewer, key))
    if news is None or news.key == request.GET.get("seen"):
        return HttpResponse(status=204)
    messages.info(request, ": ".join(filter(None, [news.report.title, news.report.verdict])))
    return HttpResponseClientRefresh()


def _news_of(viewer: Viewer, draft: Character) -> Entry | None:
    about = Entry.objects.visible_to(viewer).filter(cast__contains=[draft.key])
    return about.exclude(author=viewer.member).order_by("number").last()


def forget(draft: Character, names: Container[str]) -> None:
    """These fields start from their initial values again."""
    draft.choices = _other_choices(draft, names)
    draft.save(update_fields=["choices"])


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


def _other_choices(draft: Character, names: Container[str]) -> dict[str, str]:
    return {name: typed for name, typed in draft.choices.items() if name not in names}


def _typed(request: HttpRequest, name: str, several: bool) -> str:
    values = request.POST.getlist(name)[-MOST_TICKED if several else -1 :]
    return "\n".join(value[:CHOICE_LENGTH] for value in values if value.isprintable())
