from functools import partial
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.game import Shelves
from campaigns.responses import done, page, waivable
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import catalogue, lifecycle
from characters.access import held
from characters.forms import FacesField
from characters.models import Character
from characters.views import creating
from common.forms import verb
from games.terrisi.panel import scores
from games.terrisi.paper import TerrisiPaper
from games.terrisi.steps import STEPS, StepForm
from rules.dice import Dice
from rules.outcome import RuleContext
from rules.refusal import Refusal
from rules.terrisi import concepts, creation, magic, wounds
from rules.terrisi.attributes import ATTRIBUTES, Attributes
from rules.terrisi.coins import GOLD
from rules.terrisi.creation import Step
from rules.terrisi.items import Ware
from rules.terrisi.sheet import Sheet

SLUGS = {step: slugify(step) for step in STEPS}


@member_view
def create(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    typed = viewer.campaign.house.creation == "typed"
    roll = None if typed else creation.roll_attributes
    return creating.begin(request, viewer, creation.blank(), roll)


@member_view
def paper(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return creating.from_paper(request, viewer, TerrisiPaper)


@member_view
def draft(request: HttpRequest, viewer: Viewer, key: str, slug: str = "") -> HttpResponse:
    """Every POST keeps what has been typed. One with a button's verb puts it on the draft."""
    character = held(viewer, key)
    if character.status != Character.Status.DRAFT:
        return redirect(character)
    if not slug:
        return redirect(_url(character, _next_step(character.sheet)))
    if (step := next((step for step in STEPS if SLUGS[step] == slug), None)) is None:
        raise Http404
    shelves = catalogue.shelves(viewer)
    if concept := creating.concept_asked(request, viewer, concepts.CONCEPTS):
        with acting(request, viewer) as action:
            _follow(action, character, concepts.CONCEPTS[concept], shelves)
        return creating.start_from(character, concept, {}, _url(character, "cash"))
    build = partial(STEPS[step], viewer.campaign.house, character.sheet, shelves)
    form = creating.remembered(request, viewer, character, build)
    if step == "cash" and viewer.may_type_dice:
        form.fields["faces"] = FacesField()
    tabs = {_url(character, each) for each in STEPS}
    if (then := request.POST.get("then", "")) in tabs:
        _leave(request, viewer, character, step, form)
        return redirect(then)
    if form.is_valid() and verb(request):
        with acting(request, viewer, form) as action:
            return _press(action, verb(request), character, step, form)
    return page(
        request,
        viewer,
        "games/terrisi/draft.html",
        form=form,
        character=character,
        watch=creating.watching(viewer, character),
        step=step,
        concepts=[creating.Concept(k, c.name, c.description) for k, c in concepts.CONCEPTS.items()],
        wares=_shopping(character, shelves),
        steps=[(each, _url(character, each)) for each in _steps_for(viewer, character.sheet)],
        lacking=creation.unfinished(character.sheet),
        to_do=[(s, _url(character, s), reason) for s, reason in _to_do(character.sheet).items()],
        waivable=waivable(form),
        **_so_far(viewer, step, form),
    )


@rm_view
@require_POST
def rule(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The GM's say on a draft, from its page or from the table."""
    character = held(viewer, key, status=Character.Status.DRAFT)
    with acting(request, viewer) as action:
        match request.POST.get("ruling"):
            case "allow" | "decline" as answer:
                outcome = creation.rule_on_class(character.actor(), allowed=answer == "allow")
                creating.forget(character, ["class"] if answer == "decline" else [])
            case "spells":
                outcome = magic.allow_spells(character.actor())
            case "reroll":
                action.context.waived = ["already-rolled"]
                outcome = creation.roll_attributes(action.context, character.actor())
                creating.forget(character, ATTRIBUTES)
            case _:
                raise Refusal("Choose a ruling: allow, decline, spells or reroll.")
        lifecycle.log_rolls(action, character, outcome)
    return done(request, viewer, back=character.get_absolute_url())


def _press(
    action: Action, button: str, character: Character, step: Step, form: StepForm
) -> HttpResponse:
    if button == "finish":
        outcome = creation.finish(action.context, character.actor())
        concepts.outfit(outcome, character.actor(), _shopping(character, form.shelves))
        lifecycle.finish_with(action, character, outcome)
        return creating.finished(action.viewer, character)
    if button == "roll":
        rolled = creation.roll_cash(action.context, character.actor())
        lifecycle.log_rolls(action, character, rolled)
        return redirect(_url(character, "cash"))
    _take(action, character, step, form)
    order = list(STEPS)
    later = [
        s for s in _steps_for(action.viewer, character.sheet) if order.index(s) > order.index(step)
    ]
    return redirect(_url(character, later[0] if later else step))


def _follow(action: Action, draft: Character, concept: concepts.Concept, shelves: Shelves) -> None:
    lists = shelves["skill"], shelves["weapon-skill"], shelves["spell"]
    sheet = concepts.follow(action.context, draft.sheet, concept, *lists)
    lifecycle.revise(action, draft, sheet, f"starts as a ready {concept.name}")
    if "cash" in creation.unfinished(sheet):
        lifecycle.log_rolls(action, draft, creation.roll_cash(action.context, draft.actor()))


def _shopping(draft: Character, shelves: Shelves) -> list[Ware]:
    """What a ready character buys on joining."""
    if (concept := concepts.CONCEPTS.get(draft.choices.get("concept", ""))) is None:
        return []
    copper = creation.starting_gold(draft.sheet) * GOLD
    wares = {**shelves["gear"], **shelves["armour"], **shelves["weapon"]}
    return concepts.shopping(draft.sheet, copper, concept, wares)


def _take(action: Action, character: Character, step: Step, form: StepForm) -> None:
    lifecycle.revise(action, character, form.apply(action.context), f"{step} chosen")
    creating.forget(character, form.fields)


def _leave(
    request: HttpRequest, viewer: Viewer, character: Character, step: Step, form: StepForm
) -> None:
    """A tab takes a step's changes as Next does. What cannot be taken yet stays as typed."""
    if not form.has_changed():
        return creating.forget(character, form.fields)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            return _take(action, character, step, form)
    reason = next(iter(form.errors.values()))[0]
    messages.warning(request, f"Your {step} step is kept, but does not count yet. {reason}")
    return None


def _steps_for(viewer: Viewer, sheet: Sheet) -> list[Step]:
    """The GM always sees the spells, which is where they can be allowed."""
    return [step for step in STEPS if step != "spells" or sheet.caster or viewer.is_rm]


def _to_do(sheet: Sheet) -> dict[Step, str]:
    """What the player can get on with, which waiting for consent is not."""
    lacking = creation.unfinished(sheet).items()
    return {step: why for step, why in lacking if not (step == "class" and sheet.awaits_consent)}


def _next_step(sheet: Sheet) -> Step:
    """Where to take up a draft. A new one opens on what the dice gave."""
    if sheet.draft and not sheet.draft.race:
        return "attributes"
    return next(iter(_to_do(sheet)), "cash")


def _url(character: Character, step: Step) -> str:
    return reverse("terrisi-draft", args=[character.campaign_id, character.key, SLUGS[step]])


def _so_far(viewer: Viewer, step: Step, form: StepForm) -> dict[str, Any]:
    """The draft as this step would leave it or, with the `problem`, as it stands."""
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
