"""Laying and lifting effects, and using things."""

from functools import partial
from typing import Any

from django import forms
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from msgspec import structs

from campaigns.access import acting, member_view, rm_view
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters import catalogue
from characters.chips import chips
from characters.forms import CharactersField, PickField
from common.forms import Chips, Form, previewed, submitted
from play import effects
from play.access import playing
from play.forms import TargetForm
from play.table import TableState
from rules import belongings
from rules.effects import LASTS, MAX_LENGTH, Body
from rules.refusal import Refusal
from rules.results import EFFECT


class LayingForm(Form):
    """After validation, `effect` is the catalogue's or one of words, for as long as was asked."""

    folded = ("words", "lasts", "length", "hidden")
    fold_label = "Your own words, another length, or hidden"

    def __init__(self, viewer: Viewer, table: TableState, body: Body[Any], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.body, self.known = body, catalogue.shelves(viewer, EFFECT)[EFFECT]
        present = [each for each in table.present(viewer) if not each.condition.gone]
        self.fields["who"] = CharactersField(present, label="On")
        self.fields["effect"] = PickField(self.known, required=False, widget=Chips())
        self.fields["words"] = forms.CharField(
            label="Or in words alone", max_length=60, required=False, help_text="Such as “Soaked”."
        )
        self.fields["lasts"] = forms.ChoiceField(
            choices=[("", "As usual"), *LASTS.items()], required=False
        )
        self.fields["length"] = forms.IntegerField(
            label="How many", min_value=1, max_value=MAX_LENGTH, required=False
        )
        self.fields["hidden"] = forms.BooleanField(
            label="Hide it from the players, its bearer too", required=False
        )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        effect = data.get("effect")
        if words := data.get("words"):
            # Words are filed apart, so that they never replace an effect that does something.
            lasts: Any = "rounds" if data.get("length") else "removed"
            effect = self.body.effect(name=words, lasts=lasts)
            effect = structs.replace(effect, key=f"{effect.key}~words")
        if effect:
            changes = {name: data[name] for name in ("lasts", "length") if data.get(name)}
            data["effect"] = structs.replace(effect, **changes)
        elif self.data.get("preview") is None and "effect" not in self.errors:
            self.add_error("effect", "Choose an effect, or name one of your own.")
        return data


@rm_view
def lay(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    table = TableState.of(viewer.campaign)
    build = partial(LayingForm, viewer, table, _body(viewer))
    if request.method == "POST" or "preview" in request.GET:
        form = previewed(request, build)
    else:
        form = build(initial={"who": request.GET.getlist("who"), "effect": _asked(request, viewer)})
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            effects.lay(action, data["who"], data["effect"], hidden=data["hidden"])
            return done(request, viewer)
    asked = request.GET.getlist("who") if "preview" not in request.GET else []
    bearers = [each for each in table.present(viewer) if each.key in asked or not asked]
    return dialog(
        request,
        viewer,
        form,
        "Effects",
        "Lay it",
        "play/effects.html",
        previews=True,
        effect=form.cleaned_data.get("effect") if form.errors or form.is_valid() else None,
        borne=[(c, chip) for c in bearers for chip in chips(viewer, c, table.conditions(c))],
    )


@rm_view
@require_POST
def lift(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, bearer = playing(viewer, key)
    with acting(request, viewer) as action:
        effects.lift(action, bearer, request.POST.get("lifted", ""))
    return done(request, viewer)


@rm_view
@require_POST
def usual(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    with acting(request, viewer) as action:
        effects.stock_the_usual(action)
    return redirect(reverse("effects", args=[viewer.campaign.pk]))


@member_view
def use(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    _body(viewer)
    lot = belongings.lots(character.sheet).get(request.GET.get("thing", ""))
    if lot is None or lot.kind != "gear":
        raise Refusal(f"{character.name} no longer has that.")
    data = request.POST if request.method == "POST" else None
    aimed, heals = bool(lot.does), bool(lot.thing.healing)
    form = TargetForm(viewer, table, character, aimed=aimed, placed=heals, rolls=False, data=data)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            effects.use(action, character, lot.place, form.target, form.where)
            return done(request, viewer)
    vitals = viewer.campaign.system.vitals(character.sheet)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} uses {lot.name}",
        "Use it",
        "play/use.html",
        lot=lot,
        takes_turn=table.is_fighting(character),
        needless=heals and all(vital.current >= vital.full for vital in vitals),
        character=character,
    )


def _asked(request: HttpRequest, viewer: Viewer) -> str:
    """The key of the effect that a link in a page leads to."""
    key = request.GET.get("item", "")
    item = key.isalnum() and viewer.campaign.items.filter(kind=EFFECT, key=key).first()
    return item.thing if item else ""


def _body(viewer: Viewer) -> Body[Any]:
    if (body := viewer.campaign.system.body) is None:
        raise Http404
    return body
