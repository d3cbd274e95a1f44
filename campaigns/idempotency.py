"""Idempotency keys: a form that arrives twice acts once, and is given the same answer.

A form's key is its field `once`. A form resent with any change counts as a new request.
"""

import time
from collections.abc import Callable
from datetime import timedelta
from typing import Any

from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin

from campaigns.hold import Hold
from campaigns.models import Receipt

KEPT = timedelta(days=2)
# How long a repeat waits for the first request's answer, before assuming that its process died.
TIMEOUT, TIMEOUT_WITH_FILES = timedelta(seconds=15), timedelta(minutes=3)
PAUSE_SECONDS = 0.1
LONGEST_BODY = 2**16
# What `responses.done` answers to a roll.
USUAL: dict[str, Any] = {
    "status": 204,
    "headers": {"HX-Trigger": '{"done": {"notice": ""}}'},
    "body": b"",
}


def at_most_once(
    request: HttpRequest, respond: Callable[[str], HttpResponseBase]
) -> HttpResponseBase:
    """If two copies both get past the look for a receipt, its primary key stops the second."""
    try:
        return respond(digest := _digest(request))
    except IntegrityError:
        if repeated := answered(digest):
            return repeated
        raise


def answered(digest: str) -> HttpResponse | None:
    receipt = Receipt.objects.filter(pk=digest).first() if digest else None
    return _repeated(receipt) if receipt else None


def with_receipt(hold: Hold, digest: str, view: Callable[[], HttpResponseBase]) -> HttpResponseBase:
    """For a view that holds the campaign's lock. Its receipt commits in the same transaction.

    The view's command stores the `USUAL` answer along with its own rows. Any other replaces it.
    """
    if not digest:
        return view()
    hold.unsaved.append(Receipt(pk=digest, **USUAL))
    response = view()
    if not hold.unsaved:
        # Its command has acted, so even a page is an answer to keep, as after a deal in a shop.
        if (answer := _answer(response)) != USUAL and (answer or response.status_code >= 400):
            _settle(digest, answer)
    elif answer := _answer_unless_page(response):
        Receipt.objects.create(pk=digest, **answer)
    return response


class IdempotencyMiddleware(MiddlewareMixin):
    """For all views but those marked `keeps_receipts`, which call `with_receipt` instead."""

    # With an inner middleware that is synchronous, Django runs all the outer ones in one thread.
    async_capable = False

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        if hasattr(view, "keeps_receipts") or not (digest := _digest(request)):
            return None
        timeout = TIMEOUT_WITH_FILES if request.FILES else TIMEOUT
        while True:
            receipt, ours = Receipt.objects.get_or_create(pk=digest)
            if receipt.status:
                return _repeated(receipt)
            abandoned = Receipt.objects.filter(pk=digest, at__lt=timezone.now() - timeout)
            if ours or abandoned.update(at=timezone.now()):
                request.META[__name__] = digest
                return None
            time.sleep(PAUSE_SECONDS)

    def process_response(self, request: HttpRequest, response: Any) -> Any:
        if digest := request.META.get(__name__):
            _settle(digest, _answer_unless_page(response))
        return response


def forget_old() -> None:
    Receipt.objects.filter(at__lt=timezone.now() - KEPT).delete()


def _digest(request: HttpRequest) -> str:
    """Blank for signing in or up, whose response sets a cookie and which is safe to repeat."""
    if not (request.method == "POST" and request.POST.get("once") and request.user.pk):
        return ""
    fields = sorted(each for each in request.POST.lists() if each[0] != "csrfmiddlewaretoken")
    files = [(file.name, file.size) for _, several in request.FILES.lists() for file in several]
    sent = ascii((request.user.pk, request.get_full_path(), fields, files))
    return salted_hmac(__name__, sent).hexdigest()


def _answer_unless_page(response: HttpResponseBase) -> dict[str, Any] | None:
    """With no command to say otherwise, HTML means a form's errors or a preview."""
    answer = _answer(response)
    is_page = answer and answer["body"] and response["Content-Type"].startswith("text/html")
    return None if is_page else answer


def _answer(response: HttpResponseBase) -> dict[str, Any] | None:
    """What to store of a successful response."""
    if not isinstance(response, HttpResponse) or response.status_code >= 400:
        return None
    if len(response.content) > LONGEST_BODY:
        return None
    kept = ("location", "hx-", *(["content-type"] if response.content else []))
    headers = {name: value for name, value in response.items() if name.lower().startswith(kept)}
    return {"status": response.status_code, "headers": headers, "body": response.content}


def _settle(digest: str, answer: dict[str, Any] | None) -> None:
    receipt = Receipt.objects.filter(pk=digest)
    if answer:
        receipt.update(**answer)
    else:
        receipt.delete()


def _repeated(receipt: Receipt) -> HttpResponse:
    return HttpResponse(bytes(receipt.body), status=receipt.status, headers=receipt.headers)
