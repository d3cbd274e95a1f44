"""The GM's awards of XP, and improving and learning skills."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, undoable
from campaigns.viewer import Viewer
from common.forms import Form, posted
from games.talislanta.experience import AbandonStudy, AwardXP, ImproveSkill
from games.talislanta.forms import LearningForm
from play.access import playing
from play.views import party
from play.views.moves import command_dialog, odds_dialog
from rules.refusal import Refusal
from rules.talislanta import experience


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
