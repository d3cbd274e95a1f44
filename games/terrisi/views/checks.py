"""Rolls from the sheet, and spells."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import acting, member_view
from campaigns.game import Prospect
from campaigns.models import Audience
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters import catalogue
from characters.forms import PickField, RollForm
from characters.models import Character
from common.forms import previewed, submitted
from games.terrisi import actions
from games.terrisi.forms import CheckForm
from games.terrisi.game import odds
from play import calls
from play.access import playing
from play.forms import AudienceField, TargetForm
from play.views.log import rolled
from rules.refusal import Refusal
from rules.terrisi import fate, magic
from rules.terrisi.items import Spell
from rules.words import count, percent


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    form = previewed(request, partial(CheckForm, viewer, character))
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            entry = actions.check(action, character, form.ask(), form.cleaned_data["audience"])
            return rolled(request, viewer, entry)
    prospect = (
        None if form.has_field_errors() else calls.prospect(table, viewer, character, form.ask())
    )
    title, template = f"{character.name} rolls", "games/terrisi/check.html"
    return dialog(request, viewer, form, title, "Roll", template, previews=True, prospect=prospect)


@member_view
def cast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """In a fight, it takes the caster's turn."""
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

    form = previewed(request, build)
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            audience = form.cleaned_data.get("audience", Audience.PUBLIC)
            entry = actions.cast(action, character, known, audience, form.target, form.where)
            return rolled(request, viewer, entry)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} casts {spell.name}",
        "Cast",
        "games/terrisi/cast.html",
        lead=spell.description,
        previews=True,
        spell=spell,
        terms=spell.terms,
        known=known,
        prospect=None
        if form.has_field_errors()
        else _casting(viewer, character, spell, form.target),
    )


def _casting(viewer: Viewer, caster: Character, spell: Spell, target: Character | None) -> Prospect:
    """A target's Will Power is in the open, as its dice will be, unless those are hidden."""
    pool = magic.casting(caster.sheet, spell)
    if not (target and (theirs := magic.resisting_pool(spell, caster.actor(), target.actor()))):
        return odds(pool)
    terms = f"{count(pool.dice, 'die', 'dice')} at {pool.target}+, needing more hits than"
    if target.dice_hidden and not viewer.is_rm:
        return Prospect(f"{terms} a Will Power that you cannot see.", "")
    resisted = f"{target.name}'s {count(theirs.dice, 'die', 'dice')} at {theirs.target}+"
    return Prospect(f"{terms} {resisted}", percent(magic.chance_against(pool, theirs)))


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

    form = previewed(request, build)
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            actions.learn(action, character, form.cleaned_data["spell"])
            return done(request, viewer)
    spell = None if form.has_field_errors() else form.cleaned_data["spell"]
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} learns a spell",
        "Learn it",
        "games/terrisi/learn.html",
        previews=True,
        spell=spell,
        temptation=spell and fate.temptation(sheet, spell.fate),
    )
