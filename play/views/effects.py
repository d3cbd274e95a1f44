"""Laying and lifting effects."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.access import rm_view
from campaigns.command_views import send, submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.effect_labels import chips
from common.forms import posted, submitted
from play import effects
from play.forms import LayEffectForm
from play.table import TableState
from rules.effects import EFFECT
from rules.resistances import DAMAGE_KIND


@rm_view
def lay(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    effects.body_of(viewer)
    table = TableState.of(viewer.campaign)
    previewing, asked = "preview" in request.GET, request.GET.getlist("who")
    data = request.GET if previewing and request.method != "POST" else posted(request)
    initial = {"who": asked, "effect": _linked_effect(request, viewer)}
    form = LayEffectForm(viewer, data=data, initial=initial)
    if submitted(request, form) and submit(request, viewer, form, form.command()):
        return done(request, viewer)
    bearers = [c for c in form.present if previewing or not asked or c.key in asked]
    return dialog(
        request,
        viewer,
        form,
        "Effects",
        "Give it",
        "play/effects.html",
        previews=True,
        effect=form.command().chosen(viewer) if form.errors or form.is_valid() else None,
        borne=[(c, chip) for c in bearers for chip in chips(viewer, c, table.conditions(c))],
    )


@rm_view
@require_POST
def usual(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    if request.POST.get("only") == DAMAGE_KIND:
        send(request, viewer, effects.StockUsualEffects(DAMAGE_KIND))
        return redirect("catalogue", viewer.campaign.pk, DAMAGE_KIND)
    send(request, viewer, effects.StockUsualEffects())
    return redirect("effects", viewer.campaign.pk)


def _linked_effect(request: HttpRequest, viewer: Viewer) -> str:
    """The key of the effect that `?item=` names, as a link in a journal page does."""
    key = request.GET.get("item", "")
    item = key.isalnum() and viewer.campaign.items.filter(kind=EFFECT, key=key).first()
    return item.thing if item else ""
