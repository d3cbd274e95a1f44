from django.core.management.base import CommandError

from campaigns.models import Member


def rm_of(campaign_id: int) -> Member:
    rms = Member.objects.present().filter(is_rm=True, campaign__pk=campaign_id)
    if (rm := rms.order_by("user", "pk").first()) is None:
        raise CommandError(f"There is no campaign {campaign_id}. Its number follows /campaigns/.")
    return rm
