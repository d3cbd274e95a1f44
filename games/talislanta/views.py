"""Talislanta's dialogs: rolls, intents, spells, hit points, rest and experience."""

from functools import partial

from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done, undoable
from campaigns.viewer import Viewer
from characters.creation_forms import number_field
from common.forms import Form, posted, verb
from games.talislanta.checks import QuickRoll, StateIntent, waiting_intent
from games.talislanta.experience import AbandonStudy, AwardXP, ImproveSkill
from games.talislanta.forms import AnswerForm, CastingForm, CheckForm, LearningForm, PointsForm
from games.talislanta.wounds import Rest, RuleOnDamage
from play import calls
from play.access import aiming_with, playing
from play.views import party
from play.views.moves import command_dialog, odds_dialog
from rules.refusal import Refusal
from rules.talislanta import experience
from rules.talislanta.items import MAX_POINTS


@member_view
def check(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    kind = StateIntent if verb(request) == "intent" else QuickRoll
    build, title = partial(CheckForm, viewer, character, kind), f"{character.name} rolls"
    return odds_dialog(request, viewer, build, title, "", "check.html", grid=True)


@rm_view
def terms(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The GM's difficulty or opposing ability for an intent."""
    if not (call := waiting_intent(viewer, key)):
        return done(request, viewer, "That intent has been answered or taken back.")
    build = partial(AnswerForm, viewer, call)
    title = f"{call.character.name} means to use {calls.ask_of(call).subject}"
    return odds_dialog(request, viewer, build, title, "Call for the roll", "odds.html", grid=True)


@member_view
def cast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = aiming_with(viewer, key)
    known = request.GET.get("spell", "")
    if (spell := character.sheet.spells.get(known)) is None:
        raise Refusal(f"{character.name} knows no such spell.")
    build, title = (
        partial(CastingForm, viewer, character, known),
        f"{character.name} casts {spell.name}",
    )
    return odds_dialog(request, viewer, build, title, "Cast", "cast.html", ability=spell)


@rm_view
def damage(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Other damage in place of what was suggested."""
    _, character = playing(viewer, key)
    if not (suggested := character.sheet.suggested_damage):
        raise Refusal(f"No damage to {character.name} is waiting for a ruling.")
    form = PointsForm(posted(request), initial={"points": suggested, "seen": suggested})
    form.fields["seen"] = forms.IntegerField(min_value=1, required=False, widget=forms.HiddenInput)
    lead = f"The suggestion is {suggested}, with armour already taken off."
    title = f"Damage to {character.name}"
    return command_dialog(
        request,
        viewer,
        form,
        lambda: RuleOnDamage(key, **form.cleaned_data),
        title,
        "Deal it",
        lead=lead,
    )


@rm_view
def rest(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = Form(posted(request))
    usual = "3 + CON" if viewer.campaign.house.rest == "constitution" else "0"
    form.fields["points"] = number_field("Hit points that each regains", MAX_POINTS)
    form.fields["points"].widget.attrs["placeholder"] = usual
    if viewer.campaign.house.rest != "constitution":
        form.fields["points"].help_text = "Nobody heals unless you give a number."
    return party.rest(request, viewer, form, Rest)


@rm_view
def award(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return party.award_xp(request, viewer, experience.MAX_AWARD, AwardXP, needs_reason=True)


@member_view
def improve(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    sheet, asked = character.sheet, request.GET.get("skill", "")
    if (skill := sheet.skills.get(asked)) is None:
        raise Refusal(f"That skill is not on {character.name}'s sheet.")
    return command_dialog(
        request,
        viewer,
        Form(posted(request)),
        partial(ImproveSkill, key, asked),
        f"Improve {skill.name}",
        "Improve it",
        "games/talislanta/improve.html",
        level=skill.level + 1,
        rating=sheet.rating(skill) + 1,
        cost=experience.cost_to_improve(skill),
        xp=sheet.experience.xp,
        until=experience.waits_until(sheet, asked, viewer.campaign.clock),
    )


@member_view
def learn(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    build, title = partial(LearningForm, viewer, character), f"{character.name} learns a skill"
    return odds_dialog(request, viewer, build, title, "Start learning", "learn.html")


@member_view
def abandon(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    form = Form(posted(request))
    skill = request.GET.get("skill", "")
    if (study := character.sheet.studies.get(skill)) is None:
        raise Refusal(f"{character.name} is not learning that.")
    if form.is_valid() and (result := submit(request, viewer, form, AbandonStudy(key, skill))):
        return undoable(request, result)
    lead = "The XP stays spent, and the weeks so far are lost."
    title = f"{character.name} gives up learning {study.skill.name}"
    return dialog(request, viewer, form, title, "Give it up", lead=lead, danger=True)
