"""The viewer's time zone, which their browser leaves in a cookie."""

from contextlib import suppress
from datetime import tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest
from django.utils import timezone


def zone_of(request: HttpRequest) -> tzinfo:
    """From `?zone=`, or else from the cookie, or else the server's own."""
    name = request.GET.get("zone") or request.COOKIES.get("zone", "")
    return zone_named(name) or timezone.get_default_timezone()


def zone_named(name: str) -> ZoneInfo | None:
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(name)
    return None
