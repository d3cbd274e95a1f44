"""Errors in plain words: a page for a browser, and one line for htmx to show beside the form."""

import sys

from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string

from campaigns.models import Campaign, Member
from talishar_site.hosting import outage

TEXT = "text/plain; charset=utf-8"


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 400, "That request could not be understood.")


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _answer(request, 403, str(exception) or "Your account cannot do that.")


def stale_form(request: HttpRequest, reason: str = "") -> HttpResponse:
    message = "This page is out of date. Copy anything you typed, reload it and try again."
    return _answer(request, 403, message, "403_csrf.html")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The Back button often leads here after a deletion, so the page offers a link onwards."""
    match, campaign = request.resolver_match, None
    if match and "campaign_id" in match.kwargs and request.user.is_authenticated:
        seats = Member.objects.present().filter(user=request.user)
        campaign = Campaign.objects.filter(
            pk=match.kwargs["campaign_id"], members__in=seats
        ).first()
    return _answer(request, 404, "That is no longer there, or is not yours to see.", table=campaign)


def too_many(request: HttpRequest, message: str, seconds: int) -> HttpResponse:
    response = _answer(request, 429, message)
    response["Retry-After"] = str(seconds)
    return response


def server_error(request: HttpRequest) -> HttpResponse:
    if cause := outage.explain(sys.exception()):
        return unavailable(request, cause)
    return _answer(request, 500, "Something went wrong on the server.")


def unavailable(request: HttpRequest, message: str) -> HttpResponse:
    response = _answer(request, 503, message)
    response["Retry-After"] = "5"
    return response


def _answer(
    request: HttpRequest, status: int, message: str, template: str = "", **context: object
) -> HttpResponse:
    if request.headers.get("HX-Request") or request.path == "/healthz":
        return HttpResponse(message, status=status, content_type=TEXT)
    # Showing who is signed in takes the database and a request that has passed the middleware.
    usable = request if status in (403, 404) else None
    page = render_to_string(template or f"{status}.html", {"message": message, **context}, usable)
    return HttpResponse(page, status=status)
