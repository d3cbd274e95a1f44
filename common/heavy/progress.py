"""The progress of a browser's jobs. It is kept in files, so that any process can report it."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from hashlib import sha256

import msgspec
from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from common.heavy import fair_share, scratch
from common.heavy.child import Progress

WAITING = Progress("Waiting for a turn")


@contextmanager
def shown() -> Iterator[Callable[[Progress], None]]:
    """Gives a function that records progress. On a full disk it does nothing."""
    with ExitStack() as stack:
        place = None
        if (request := fair_share.current_request()) and (prefix := _prefix(request)):
            with suppress(OSError):
                place = stack.enter_context(scratch.folder(prefix=prefix))

        def show(progress: Progress) -> None:
            if place:
                with suppress(OSError):
                    (place / "draft").write_bytes(msgspec.json.encode(progress))
                    (place / "draft").replace(place / "progress")

        yield show


@login_not_required
@require_safe
@never_cache
def view(request: HttpRequest) -> HttpResponse:
    jobs = []
    if prefix := _prefix(request):
        scratch.sweep(prefix=prefix)
        for place in scratch.home().glob(f"{prefix}*"):
            with suppress(FileNotFoundError):
                jobs.append(msgspec.json.decode((place / "progress").read_bytes(), type=Progress))
    first = min(jobs, key=lambda job: job == WAITING, default=None)
    return JsonResponse(first and first._asdict(), safe=False)


def _prefix(request: HttpRequest) -> str:
    """Identifies a browser by a cookie that it has before signing in, and that needs no query."""
    cookie = request.COOKIES.get(settings.CSRF_COOKIE_NAME)
    return f"{scratch.PREFIX}{sha256(cookie.encode()).hexdigest()[:32]}-" if cookie else ""
