"""Acting on what is in the log."""

from functools import partial

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST

from campaigns.access import acting, member_view, rm_view
from campaigns.log import cards, undo
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import Form, posted, previewed, submitted
from play import checks, rulings
from play.chat import withdrawing
from play.forms import RulingForm
from rules.refusal import Refusal


def rolled(request: HttpRequest, viewer: Viewer, entry: Entry) -> HttpResponse:
    """Whoever rolls blind gets no card, and so needs to be told that it happened."""
    blind = f"Rolled. Only the {viewer.campaign.system.referee} can see it."
    return done(request, viewer, "" if entry.visible_to(viewer) else blind)


@member_view
@require_POST
def withdraw(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    entry = _entry(viewer, key)
    if not cards.may_withdraw(viewer, entry):
        raise PermissionDenied("Only words can be withdrawn, and only your own.")
    with acting(request, viewer) as action:
        withdrawing.withdraw(action, entry)
    return done(request, viewer)


@member_view
def reveal(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Dice with typed words open this dialog first. Any other roll is revealed with one tap."""
    entry = _entry(viewer, key)
    if not cards.may_reveal(viewer, entry):
        raise PermissionDenied("Only a hidden roll can be revealed, and only your own.")
    form = Form(posted(request))
    if form.is_valid():
        with acting(request, viewer) as action:
            checks.reveal(action, entry, words=request.POST.get("verb") != "dice")
        return done(request, viewer)
    said = cards.cards(viewer, [entry])[0].summary
    return dialog(request, viewer, form, "Reveal to everyone", "", "play/reveal.html", said=said)


@member_view
def undo_entry(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """A POST names the last entry that its sender saw would go. If more would, it asks again."""
    chain = undo.chain_for(viewer, _entry(viewer, key))
    form = Form(posted(request))
    if form.is_valid():
        if request.POST.get("through", key) == chain[-1].key:
            with acting(request, viewer, form) as action:
                rulings.take_back(action, chain)
                return done(request, viewer)
        else:
            form.add_error(None, "More has happened since. This is what would go now.")
    submit = "Undo" if len(chain) == 1 else f"Undo all {len(chain)}"
    return dialog(request, viewer, form, "Undo", submit, "play/undo.html", chain=chain)


@rm_view
def overrule(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """As with undo, a POST names the last entry that its sender saw would go."""
    entry = rulings.as_it_stands(_entry(viewer, key))
    if not cards.may_overrule(viewer, entry):
        raise PermissionDenied("Only the result of a roll that has been shown can be ruled on.")
    report, alternatives = entry.amounts_to, rulings.alternatives(viewer.campaign.game, entry)
    if report.basis == rulings.RULED and not alternatives:
        raise Refusal("That has a ruling already. Undo that one first.")
    form = previewed(request, partial(RulingForm, report, alternatives))
    chosen = form.cleaned_data if form.is_valid() else {}
    result = chosen.get("result")
    chain = rulings.resting_on(entry, chosen["step"], result) if result else []
    if submitted(request, form):
        if rulings.only_decisions(chain) or request.POST.get("through") == chain[-1].key:
            with acting(request, viewer, form) as action:
                rulings.overrule(action, entry, **chosen)
                return done(request, viewer)
        else:
            form.add_error(None, "More rests on that result. This is what would be undone.")
    elif request.method != "POST":
        form.errors.clear()
    said = ": ".join(filter(None, [report.title, report.verdict]))
    return dialog(
        request,
        viewer,
        form,
        "Rule on a result",
        "Make the ruling",
        "play/overrule.html",
        lead=f"{said}. The roll stays in the log, beside your ruling.",
        previews=True,
        chain=chain,
    )


def _entry(viewer: Viewer, key: str) -> Entry:
    return get_object_or_404(Entry.objects.visible_to(viewer), key=key)
