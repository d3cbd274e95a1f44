"""Who may import into a campaign."""

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from campaigns.models import Member
from campaigns.viewer import Viewer
from rules.refusal import Refusal


def seated_rm(rm_id: int) -> Viewer:
    """As they are now. A job is given only an id, and may have waited for its turn."""
    rms = Member.objects.present().filter(is_rm=True).select_related("campaign")
    if (rm := rms.filter(pk=rm_id).first()) is None:
        raise Refusal("The campaign has been deleted, or you no longer run it.")
    if rm.campaign.archived:
        raise Refusal("This campaign is archived, so nothing in it can change.")
    return Viewer(rm)


def unlocked_rm(request: HttpRequest, campaign_id: int) -> Viewer:
    """In place of `rm_view`, whose POST would hold the campaign's lock all through an import."""
    members = Member.objects.present().select_related("campaign")
    viewer = Viewer(get_object_or_404(members, campaign=campaign_id, user=request.user))
    viewer.insist_rm()
    return viewer
