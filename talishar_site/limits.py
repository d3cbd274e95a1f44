"""How often a form may be sent. Each process counts in its own memory, so this costs no query."""

from math import ceil
from threading import Lock
from time import time
from typing import Any

from cachetools import LRUCache
from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.template.defaultfilters import pluralize
from django.utils.deprecation import MiddlewareMixin

from talishar_site import errors

MINUTE, HOUR = 60, 3600
JOINING = ("join", "sign-up")

# For each sender, the period that was last counted, and their attempts in it.
counts: LRUCache[str, tuple[int, int]] = LRUCache(50_000)
_lock = Lock()


class RateLimitMiddleware(MiddlewareMixin):
    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponse | None:
        if request.method != "POST":
            return None
        route = request.resolver_match.url_name if request.resolver_match else ""
        # Typing a message must not use up the means to send it.
        kind = "previews" if route == "say-preview" else "actions"
        if route in JOINING:
            address = request.META.get("REMOTE_ADDR")
            if wait := _wait(f"joins:{address}", settings.JOINS_PER_HOUR, HOUR):
                advice = _try_again(ceil(wait / MINUTE), "minute")
                text = f"There have been too many attempts to join from your network. {advice}"
                return errors.too_many(request, text, wait)
        # By account and not by address, which a whole table may share.
        elif request.user.is_authenticated and (
            wait := _wait(f"{kind}:{request.user.pk}", settings.ACTIONS_PER_MINUTE, MINUTE)
        ):
            text = f"That is more than {settings.ACTIONS_PER_MINUTE:,} actions in a minute."
            return errors.too_many(request, f"{text} {_try_again(wait, 'second')}", wait)
        return None


def _wait(who: str, most: int, period: int) -> int:
    """Count one attempt, and give the seconds until it would be allowed: 0 if it is now."""
    if not most:
        return 0
    window, elapsed = divmod(int(time()), period)
    with _lock:
        last, before = counts.get(who, (window, 0))
        attempts = 1 + (before if last == window else 0)
        counts[who] = window, attempts
    return period - elapsed if attempts > most else 0


def _try_again(number: int, unit: str) -> str:
    return f"Try again in {number} {unit}{pluralize(number)}."
