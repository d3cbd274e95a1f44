import segno
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from accounts.links import absolute
from campaigns.access import member_view, rm_view
from campaigns.command_views import posted_command, send, submit
from campaigns.membership import FreeSeat, RemoveMember, ReplaceInvitation, SetRole
from campaigns.responses import dialog, go, page
from campaigns.viewer import Viewer
from common.forms import Form, posted


@member_view
@require_safe
def members(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    link = qr_code = ""
    if viewer.is_rm and campaign.invitation and not campaign.archived:
        link = absolute(request, reverse("join", args=[campaign.invitation]))
        qr_code = segno.make(link).svg_data_uri(scale=5, light="#fff")
    return page(
        request,
        viewer,
        "campaigns/members.html",
        members=campaign.members.present(),
        unclaimed=campaign.members.unclaimed().exists(),
        imported=campaign.entries.filter(number=1, imported=True).exists(),
        link=link,
        qr_code=qr_code,
    )


@rm_view
@require_POST
def invitation(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    send(request, viewer, ReplaceInvitation(revoke="revoke" in request.POST))
    messages.success(request, "Any earlier link no longer works.")
    return redirect("members", viewer.campaign.pk)


@rm_view
@require_POST
def role(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    send(request, viewer, posted_command(SetRole, request.POST, key=key))
    return redirect("members", viewer.campaign.pk)


@member_view
def remove(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    member = get_object_or_404(viewer.campaign.members.present(), key=key)
    leaving = member == viewer.member
    if not leaving:
        viewer.insist_rm()
    form = Form(posted(request))
    if form.is_valid() and submit(request, viewer, form, RemoveMember(key)):
        back = reverse("home") if leaving else reverse("members", args=[viewer.campaign.pk])
        return go(request, back)
    if leaving:
        lead = "Your characters and your part in the history stay with the campaign."
        return dialog(
            request, viewer, form, "Leave this campaign?", "Leave", lead=lead, danger=True
        )
    lead = "Their characters and history stay. The invitation link is replaced with a new one."
    return dialog(request, viewer, form, f"Remove {member.name}?", "Remove", lead=lead, danger=True)


@rm_view
def free_seat(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    member = get_object_or_404(viewer.campaign.members.claimed_by_players(), key=key)
    form = Form(posted(request))
    if form.is_valid() and submit(request, viewer, form, FreeSeat(key)):
        return go(request, reverse("members", args=[viewer.campaign.pk]))
    lead = "They leave the table. Whoever opens the invitation link can then claim this seat."
    return dialog(request, viewer, form, f"Free {member.name}'s seat?", "Free it", lead=lead)
