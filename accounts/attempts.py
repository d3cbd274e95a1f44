"""Limits on guessing passwords. django-axes counts the failures."""

from typing import Any

from axes.models import AccessAttempt
from django.conf import settings
from django.http import HttpRequest
from django.utils import timezone

from accounts.models import User

NAMES_PER_ADDRESS = 100


def name_tried(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Count every spelling of a name as one, or changing its case would buy more guesses."""
    typed: str = (credentials or {}).get("username") or ""
    user = User.objects.named(typed).first()
    return (user.username if user else typed).lower()


def too_many_names(request: HttpRequest) -> bool:
    """Whether this address is trying a few passwords on each of many names."""
    recent = AccessAttempt.objects.filter(
        ip_address=request.META.get("REMOTE_ADDR"),
        attempt_time__gt=timezone.now() - settings.AXES_COOLOFF_TIME,
    )
    return bool(recent.values("username").distinct().count() >= NAMES_PER_ADDRESS)


def forgive(user: User) -> None:
    AccessAttempt.objects.filter(username=user.username.lower()).delete()
