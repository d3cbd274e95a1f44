"""Laying and lifting effects, and using things."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.effect_labels import chips
from common.forms import posted, submitted
from play import effects
from play.access import playing, present_among
from play.aim_forms import TargetForm
from play.forms import LayEffectForm
from play.table import TableState
from rules import belongings
from rules.impacts import EFFECT
from rules.refusal import Refusal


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
        "Lay it",
        "play/effects.html",
        previews=True,
        effect=form.command().chosen(viewer) if form.errors or form.is_valid() else None,
        borne=[(c, chip) for c in bearers for chip in chips(viewer, c, table.conditions(c))],
    )


@rm_view
@require_POST
def usual(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    send(request, viewer, effects.StockUsualEffects())
    return redirect("effects", viewer.campaign.pk)


@member_view
def use(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    effects.body_of(viewer)
    lot = belongings.lots(character.sheet).get(request.GET.get("thing", ""))
    if lot is None or lot.kind != "gear":
        raise Refusal(f"{character.name} no longer has that.")
    heals = bool(lot.thing.healing)
    data = request.GET if "preview" in request.GET else posted(request)
    form = TargetForm(
        viewer, character, lot.thing, placed=heals, nobody=True, rolls=False, data=data
    )
    if submitted(request, form):
        target, where = (form.cleaned_data.get(name, "") for name in ("target", "where"))
        if submit(request, viewer, form, effects.UseItem(key, lot.place, target, where)):
            return done(request, viewer)
    chosen = (form["target"].value() or key) if heals else None
    patient = next(
        (c for c in (character, *present_among(viewer, [chosen or key])) if c.key == chosen), None
    )
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} uses {lot.name}",
        "Use it",
        "play/use.html",
        lot=lot,
        takes_turn=table.is_fighting(character),
        previews=heals,
        patient=patient,
        needless=patient and all(vital.current >= vital.full for vital in patient.vitals),
        character=character,
    )


def _linked_effect(request: HttpRequest, viewer: Viewer) -> str:
    """The key of the effect that `?item=` names, as a link in a journal page does."""
    key = request.GET.get("item", "")
    item = key.isalnum() and viewer.campaign.items.filter(kind=EFFECT, key=key).first()
    return item.thing if item else ""
