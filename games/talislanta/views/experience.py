"""XP and coins: the GM's awards, and improving and learning skills."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done, undoable
from campaigns.viewer import Viewer
from common.forms import Form, posted, previewed, submitted
from games.talislanta.experience import AbandonStudy, AwardXP, ImproveSkill, LearnSkill
from games.talislanta.forms import LearningForm
from play.access import playing
from play.views import party
from rules.belongings import MAX_COINS
from rules.clock import WEEK
from rules.refusal import Refusal
from rules.talislanta import experience


@rm_view
def award(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return party.award_xp(request, viewer, experience.MAX_AWARD, AwardXP, needs_reason=True)


@rm_view
def coins(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    return party.coins(request, viewer, MAX_COINS)


@member_view
def improve(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    _, character = playing(viewer, key)
    sheet, form = character.sheet, Form(posted(request))
    asked = request.GET.get("skill", "")
    if (skill := sheet.skills.get(asked)) is None:
        raise Refusal(f"That skill is not on {character.name}'s sheet.")
    if form.is_valid() and submit(request, viewer, form, ImproveSkill(key, asked)):
        return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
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
    sheet = character.sheet
    form = previewed(request, partial(LearningForm, viewer, sheet))
    if submitted(request, form) and submit(
        request, viewer, form, LearnSkill(key, form.cleaned_data["skill"].key)
    ):
        return done(request, viewer)
    context = {"xp": sheet.experience.xp}
    if not form.has_field_errors():
        skill = form.cleaned_data["skill"]
        context["cost"] = experience.cost_to_learn(sheet, skill)
        context["ends"] = viewer.campaign.clock + skill.weeks * WEEK
        context["preferred"] = sheet.prefers(skill.key)
    title, template = f"{character.name} learns a skill", "games/talislanta/learn.html"
    return dialog(
        request, viewer, form, title, "Start learning", template, previews=True, **context
    )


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
