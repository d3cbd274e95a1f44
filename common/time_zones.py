"""The viewer's time zone, which their browser leaves in a cookie."""

from contextlib import suppress
from datetime import tzinfo
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from django.http import HttpRequest
from django.utils import timezone


def zone_of(request: HttpRequest) -> tzinfo:
    """A program names one with `?zone=`. With neither, it is the server's."""
    name = request.GET.get("zone") or request.COOKIES.get("zone", "")
    return zone_named(name) or timezone.get_default_timezone()


def zone_named(name: str) -> ZoneInfo | None:
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(name)
    return None
