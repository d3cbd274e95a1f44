"""What changes to an account mean for its seats."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import access_ended, account_deleting
from campaigns import membership, notify
from campaigns.writing import write


@receiver(post_save, sender=User)
def follow_name(instance: User, created: bool, **kwargs: Any) -> None:
    if created:
        return
    for member in instance.memberships.exclude(name=instance.username):
        member.name = instance.username
        member.save(update_fields=["name"])
        notify.campaign_changed(member.campaign_id)


@receiver(account_deleting)
def give_up_seats(user: User, **kwargs: Any) -> None:
    # In one order, so that two people leaving the same campaigns cannot deadlock.
    for member in user.memberships.present().order_by("campaign_id"):
        with write(member) as action:
            membership.remove(action, action.member)


@receiver(access_ended)
def close_sockets(user_id: int, **kwargs: Any) -> None:
    notify.access_ended(user_id)
