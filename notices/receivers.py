"""Signal receivers for devices. Pushes can hold whispers, so they stop when a session ends."""

from typing import Any

from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User
from accounts.signals import password_changed
from nights.models import Night
from notices.models import Device, DeviceCursor

COOKIE = "device"


def key_of(request: HttpRequest) -> str:
    """The key of this browser's `Device`, from its cookie, or blank."""
    key = request.COOKIES.get(COOKIE, "")
    return key if key.isalnum() else ""


@receiver(user_logged_out)
def forget_device(request: HttpRequest, **kwargs: Any) -> None:
    if key := key_of(request):
        Device.objects.filter(key=key).delete()


@receiver(user_logged_in)
def forget_anothers_device(request: HttpRequest, user: User, **kwargs: Any) -> None:
    if key := key_of(request):
        Device.objects.filter(key=key).exclude(user=user).delete()


@receiver(password_changed)
def stop_devices(user: User, **kwargs: Any) -> None:
    Device.objects.filter(user=user).stop("Your password was changed.")


@receiver(post_save, sender=Night)
def look_again(instance: Night, update_fields: frozenset[str] | None, **kwargs: Any) -> None:
    """An answer makes no entry, but can complete a poll or bring back a reminder."""
    if update_fields and "answers" in update_fields:
        cursors = DeviceCursor.objects.filter(member__campaign=instance.campaign_id)
        cursors.update(again=timezone.now())
