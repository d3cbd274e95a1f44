"""What changes to an account mean for its seats."""

from typing import Any

from django.db.models.signals import post_save
from django.dispatch import receiver

from accounts.models import User
from accounts.signals import access_ended, account_deleting
from campaigns import membership, notify


@receiver(post_save, sender=User)
def follow_name(instance: User, created: bool, **kwargs: Any) -> None:
    if not created:
        instance.memberships.exclude(name=instance.username).update(name=instance.username)


@receiver(account_deleting)
def give_up_seats(user: User, **kwargs: Any) -> None:
    for member in user.memberships.present().select_related("campaign"):
        membership.insist_another_rm(member)
    user.memberships.update(removed=True)


@receiver(access_ended)
def close_sockets(user_id: int, **kwargs: Any) -> None:
    notify.access_ended(user_id)
