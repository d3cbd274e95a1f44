"""Revealing, undoing and overruling log entries."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.log import cards, undo_rights
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import Form, posted, previewed, submitted, verb
from play import checks, rulings
from play.access import entry_of
from play.forms import RulingForm


def rolled(request: HttpRequest, viewer: Viewer, entry: Entry) -> HttpResponse:
    """The response to a roll. A blind roller sees no log entry, and so gets a notice."""
    blind = f"Rolled. Only the {viewer.campaign.system.referee} can see it."
    return done(request, viewer, "" if entry.visible_to(viewer) else blind)


@member_view
def reveal(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Dice with typed words open this dialog first. Any other roll is revealed with one tap."""
    entry, form = checks.revealable(viewer, key), Form(posted(request))
    if form.is_valid():
        send(request, viewer, checks.Reveal(key, words=verb(request) != "dice"))
        return done(request, viewer)
    said = cards.cards(viewer, [entry])[0].summary
    return dialog(request, viewer, form, "Reveal to everyone", "", "play/reveal.html", said=said)


@member_view
def undo_entry(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    form, command = Form(posted(request)), rulings.Undo(key, request.POST.get("through", ""))
    if form.is_valid() and submit(request, viewer, form, command):
        return done(request, viewer)
    chain = undo_rights.chain_for(viewer, entry_of(viewer, key))
    label = "Undo" if len(chain) == 1 else f"Undo all {len(chain)}"
    return dialog(request, viewer, form, "Undo", label, "play/undo.html", chain=chain)


@rm_view
def overrule(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    entry = rulings.open_to_ruling(viewer, key)
    report, alternatives = entry.amounts_to, rulings.alternatives(viewer.campaign.game, entry)
    form = previewed(request, partial(RulingForm, entry, alternatives))
    chosen = form.cleaned_data if form.is_valid() else {}
    command = rulings.MakeRuling(key, **chosen, through=request.POST.get("through", ""))
    if submitted(request, form) and submit(request, viewer, form, command):
        return done(request, viewer)
    if request.method != "POST":
        form.errors.clear()
    chain = rulings.resting_on(entry, command.step, command.result) if command.result else []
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
