import re
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify

from campaigns import commands
from campaigns.access import member_view
from campaigns.command_views import send, submit
from campaigns.responses import page, waivable
from campaigns.viewer import Viewer
from characters.access import held
from characters.creation import SaveChoices, draft_form
from characters.creation_forms import Concept
from characters.forms import FacesField
from characters.models import Character
from characters.views import creating
from common.forms import verb
from games.terrisi.creation import (
    FinishSteps,
    FollowConcept,
    RollCash,
    TakePendingSteps,
    TakeStep,
    pending_steps,
    shopping,
)
from games.terrisi.panel import scores
from games.terrisi.steps import STEPS, StepForm
from rules.dice import Dice
from rules.outcome import RuleContext
from rules.terrisi import concepts, creation, wounds
from rules.terrisi.attributes import Attributes
from rules.terrisi.creation import Step
from rules.terrisi.sheet import Sheet

SLUGS = {step: slugify(step) for step in STEPS}


@member_view
def draft(request: HttpRequest, viewer: Viewer, key: str, slug: str = "") -> HttpResponse:
    """Every POST saves what has been typed. Pressing a button also applies it to the draft.

    A step that was left in another way counts as well: a GET shows it, and a POST applies it.
    """
    character = held(viewer, key)
    if character.status != Character.Status.DRAFT:
        return redirect(character)
    if not slug:
        return redirect(_url(character, _next_step(pending_steps(viewer, character).sheet)))
    if (step := next((step for step in STEPS if SLUGS[step] == slug), None)) is None:
        raise Http404
    concept = request.POST.get("concept")
    if request.method == "POST" and not viewer.campaign.archived:
        character = commands.execute(viewer, TakePendingSteps(key, None if concept else step)).value
    if concept:
        send(request, viewer, FollowConcept(key, concept))
        return redirect(_url(character, "cash"))
    character = creating.autosaved(request, viewer, character, step)
    pending = pending_steps(viewer, character, excluding=step)
    form = draft_form(viewer, character, step, pending.sheet)
    if step == "cash" and viewer.may_type_dice:
        form.fields["faces"] = FacesField()
    tabs = {_url(character, each) for each in STEPS}
    if (then := request.POST.get("then", "")) in tabs:
        _leave(request, viewer, character, step, form)
        return redirect(then)
    ticked = _ticked_wares(request)
    if form.is_valid() and verb(request):
        buttons = {"finish": FinishSteps(key, ticked), "roll": RollCash(key)}
        if submit(request, viewer, form, buttons.get(verb(request), TakeStep(key, step))):
            return _onward(viewer, held(viewer, key), step)
    to_do = _to_do(pending.sheet) | pending.invalid
    return page(
        request,
        viewer,
        "games/terrisi/draft.html",
        form=form,
        character=character,
        seen=creating.version_of(viewer, character),
        step=step,
        concepts=[Concept(k, c.name, c.description) for k, c in concepts.CONCEPTS.items()],
        wares=shopping(viewer, character, pending.sheet, ticked),
        steps=[(each, _url(character, each)) for each in _steps_for(viewer, pending.sheet)],
        lacking=creation.unfinished(pending.sheet) | pending.invalid,
        to_do=[(each, _url(character, each), reason) for each, reason in to_do.items()],
        waivable=waivable(form),
        **_so_far(viewer, step, form),
    )


def _ticked_wares(request: HttpRequest) -> dict[str, int] | None:
    """With the cost that was shown. A page that offers any also sends a blank, to say so."""
    if "wares" not in request.POST:
        return None
    ticked = (re.fullmatch(r"(\d{1,12}) (.+)", each) for each in request.POST.getlist("wares"))
    return {found[2]: int(found[1]) for found in ticked if found}


def _onward(viewer: Viewer, character: Character, step: Step) -> HttpResponse:
    if character.status != Character.Status.DRAFT:
        return creating.finished(viewer, character)
    order = list(STEPS)
    later = (s for s in _steps_for(viewer, character.sheet) if order.index(s) > order.index(step))
    return redirect(_url(character, next(later, step)))


def _leave(
    request: HttpRequest, viewer: Viewer, character: Character, step: Step, form: StepForm
) -> None:
    """Leaving by a tab applies the step, as Next does. Invalid choices stay saved as typed."""
    if not form.has_changed():
        if not viewer.campaign.archived:
            send(request, viewer, SaveChoices(character.key, None, step))
    elif not (form.is_valid() and submit(request, viewer, form, TakeStep(character.key, step))):
        reason = next(iter(form.errors.values()))[0]
        messages.warning(request, f"Your {step} step is kept, but does not count yet. {reason}")


def _steps_for(viewer: Viewer, sheet: Sheet) -> list[Step]:
    """The GM always sees the spells, which is where they can be allowed."""
    return [step for step in STEPS if step != "spells" or sheet.caster or viewer.is_rm]


def _to_do(sheet: Sheet) -> dict[Step, str]:
    """The unfinished steps, less a class that only waits for the GM's consent."""
    lacking = creation.unfinished(sheet).items()
    return {step: why for step, why in lacking if not (step == "class" and sheet.awaits_consent)}


def _next_step(sheet: Sheet) -> Step:
    """The step at which to resume a draft. A new draft opens on its rolled attributes."""
    if sheet.draft and not sheet.draft.race:
        return "attributes"
    return next(iter(_to_do(sheet)), "cash")


def _url(character: Character, step: Step) -> str:
    return reverse("terrisi-draft", args=[character.campaign_id, character.key, SLUGS[step]])


def _so_far(viewer: Viewer, step: Step, form: StepForm) -> dict[str, Any]:
    """Context for the preview: the draft after this step, or before it if the step is invalid."""
    context = RuleContext(Dice(budget=0), viewer.campaign.house)
    tried = creating.preview(form, lambda: {"sheet": form.apply(context)})
    sheet: Sheet = tried.get("sheet", form.before)
    return {
        "sheet": sheet,
        "remark": tried.get("problem") or creation.unfinished(sheet).get(step, ""),
        "rolled": scores(form.draft.scores or Attributes()),
        "scores": scores(sheet.attributes),
        "body": wounds.body(sheet),
        "gold": creation.starting_gold(sheet),
        "gold_terms": creation.gold_terms(sheet),
    }
