"""Errors in plain words: a page for a browser, and one line for htmx to show beside the form."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from campaigns.models import Campaign
from campaigns.refusals import NotFound
from talishar_site.hosting import outage

TEXT = "text/plain; charset=utf-8"


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 400, "Bad request", "That request could not be understood.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 403, "Not allowed", str(exception) or "Your account cannot do that.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "This page is out of date. Copy anything you typed, reload it and try again."
    return _answer(request, 403, "That was not sent", message, stale_form=True)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The Back button often leads here after a deletion, so the page offers a link onwards."""
    campaign_id = request.resolver_match and request.resolver_match.kwargs.get("campaign_id")
    campaign = None
    if campaign_id and request.user.is_authenticated:
        seats = request.user.memberships.present()
        campaign = Campaign.objects.filter(pk=campaign_id, members__in=seats).first()
    return _answer(request, 404, "Not found", str(NotFound()), table=campaign)


def too_many(request: HttpRequest, message: str, seconds: int) -> HttpResponse:
    response = _answer(request, 429, "Not so fast", message)
    response["Retry-After"] = str(seconds)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if cause := outage.explain(sys.exception()):
        return unavailable(request, cause)
    return _answer(request, 500, "Something went wrong", "Something went wrong on the server.")


def unavailable(request: HttpRequest, message: str) -> HttpResponse:
    response = _answer(request, 503, "Back in a moment", message)
    response["Retry-After"] = "5"
    return response


def _answer(
    request: HttpRequest, status: int, title: str, message: str, **context: object
) -> HttpResponse:
    if request.headers.get("HX-Request") or request.path == "/healthz":
        return HttpResponse(message, status=status, content_type=TEXT)
    # Showing who is signed in takes the database and a request that has passed the middleware.
    usable = request if status in (403, 404) else None
    context |= {"status": status, "title": title, "message": message}
    return HttpResponse(render_to_string("error.html", context, usable), status=status)
