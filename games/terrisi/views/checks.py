"""Rolls from the sheet, and spells."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.command_views import submit
from campaigns.commands import dry_run
from campaigns.models import Audience
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import PickField, RollForm
from common.forms import previewed, submitted
from games.terrisi.checks import RollCheck
from games.terrisi.forms import CheckForm
from games.terrisi.spells import CastSpell, LearnSpell
from play.access import playing
from play.forms import AudienceField, TargetForm
from play.views.log import rolled
from rules.refusal import Refusal


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form, odds = previewed(request, partial(CheckForm, viewer, character)), {}
    if form.is_valid():
        command = RollCheck(key, form.ask(), form.cleaned_data["audience"])
        if submitted(request, form) and (result := submit(request, viewer, form, command)):
            return rolled(request, viewer, result.value)
        odds = {**dry_run(viewer, command).odds}
    title, template = f"{character.name} rolls", "games/terrisi/check.html"
    return dialog(request, viewer, form, title, "Roll", template, previews=True, **odds)


@member_view
def cast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    known = request.GET.get("spell", "")
    if (spell := character.sheet.spells.get(known)) is None:
        raise Refusal(f"{character.name} knows no such spell.")
    hostile, placed = bool(spell.damage or spell.resisted), bool(spell.damage or spell.healing)

    def build(**kwargs: Any) -> TargetForm:
        form = TargetForm(
            viewer,
            table,
            character,
            aimed=bool(spell.terms),
            placed=placed,
            hostile=hostile,
            **kwargs,
        )
        if not table.is_fighting(character):
            form.fields["audience"] = AudienceField(viewer, character)
        return form

    form, odds = previewed(request, build), {}
    if form.is_valid():
        audience = form.cleaned_data.get("audience", Audience.PUBLIC)
        target = form.target.key if form.target else ""
        command = CastSpell(key, known, audience, target, form.cleaned_data.get("where", ""))
        if submitted(request, form) and (result := submit(request, viewer, form, command)):
            return rolled(request, viewer, result.value)
        odds = {**dry_run(viewer, command).odds}
    context = {"lead": spell.description, "spell": spell, "previews": True, **odds}
    title, template = f"{character.name} casts {spell.name}", "games/terrisi/cast.html"
    return dialog(request, viewer, form, title, "Cast", template, **context)


@member_view
def learn(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    listed, sheet = catalogue.shelves(viewer, "spell")["spell"], character.sheet
    if not viewer.may_edit_numbers:
        viewer.insist_rm()
    if not (spells := {name: s for name, s in listed.items() if name not in sheet.spells}):
        raise Refusal("The catalogue has no spell left to learn.")

    def build(**kwargs: Any) -> RollForm:
        form = RollForm(viewer, **kwargs)
        form.fields["spell"] = PickField(spells, initial=next(iter(spells)))
        return form

    form, odds = previewed(request, build), {}
    if form.is_valid():
        command = LearnSpell(key, form.cleaned_data["spell"].key)
        if submitted(request, form) and submit(request, viewer, form, command):
            return done(request, viewer)
        odds = {**dry_run(viewer, command).odds}
    title, template = f"{character.name} learns a spell", "games/terrisi/learn.html"
    return dialog(request, viewer, form, title, "Learn it", template, previews=True, **odds)
