"""What changes to an account mean for its seats."""

from collections.abc import Mapping
from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import Vacancy, access_ended, account_deleting, finding_vacancies
from campaigns import membership, notify
from campaigns.commands import execute
from campaigns.viewer import Viewer
from common.ordering import InOrder


@receiver(post_save, sender=User)
def follow_name(instance: User, created: bool, **kwargs: Any) -> None:
    if created:
        return
    for member in instance.memberships.exclude(name=instance.username):
        member.name = instance.username
        member.save(update_fields=["name"])
        notify.campaign_changed(member.campaign_id)


@receiver(finding_vacancies)
def campaigns_run_alone(user: User, **kwargs: Any) -> list[Vacancy]:
    """Each goes to another of its members or, if it has none, to anyone on the site."""
    others, found = User.objects.exclude(pk=user.pk).order_by(InOrder("username")), []
    for seat in user.memberships.present().filter(is_rm=True).select_related("campaign"):
        campaign = seat.campaign
        rest = campaign.members.present().filter(user__in=others)
        if not rest.filter(is_rm=True).exists():
            title = f"New {campaign.system.referee} of {campaign.name}"
            candidates = others.filter(memberships__in=rest) or others
            found.append(Vacancy(campaign.pk, title, list(candidates)))
    return found


@receiver(account_deleting)
def give_up_seats(user: User, heirs: Mapping[int, User], **kwargs: Any) -> None:
    # In one order, so that two people leaving the same campaigns cannot deadlock.
    for member in user.memberships.present().order_by("campaign_id"):
        heir = heirs.get(member.campaign_id)
        successor = membership.join(member.campaign, heir).key if heir else ""
        execute(Viewer(member), membership.RemoveMember(member.key, successor))


@receiver(access_ended)
def close_sockets(user_id: int, **kwargs: Any) -> None:
    notify.access_ended(user_id)
