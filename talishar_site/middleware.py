from collections.abc import Callable
from itertools import chain

from asgiref.sync import async_to_sync, sync_to_async
from django.conf import settings
from django.db import DataError, connection
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from django.utils.deprecation import MiddlewareMixin
from servestatic.middleware import ServeStaticMiddleware

from campaigns.models import Campaign
from talishar_site import errors
from talishar_site.hosting import outage

Respond = Callable[[HttpRequest], HttpResponseBase]


def static_files(get_response: Respond) -> Respond:
    """ServeStatic is asynchronous, so only requests for files pay to switch threads."""
    serve = async_to_sync(ServeStaticMiddleware(sync_to_async(get_response)))
    prefix = str(settings.STATIC_URL)
    return lambda request: (serve if request.path.startswith(prefix) else get_response)(request)


def content_security_policy(get_response: Respond) -> Respond:
    def respond(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        # Django's debugging pages have their styles inline.
        if not (settings.DEBUG and response.status_code in (404, 500)):
            response.setdefault("Content-Security-Policy", settings.CONTENT_SECURITY_POLICY)
        return response

    return respond


class GZipTextMiddleware(GZipMiddleware):
    """Compress pages, but not images and archives, which are compressed already."""

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        # Django 5.2 gzips each chunk of an async stream apart, and browsers keep only the first.
        if response.streaming:
            return response
        if response.get("Content-Type", "").startswith(("text/", "application/json")):
            return super().process_response(request, response)
        return response


class NulMiddleware(MiddlewareMixin):
    """Postgres rejects a NUL even in a lookup. Answer 400 if the request had one, and not 500."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, DataError):
            return None
        sent = (value for data in (request.GET, request.POST) for _, value in data.lists())
        if any("\0" in text for text in chain([request.path], *sent)):
            return errors.bad_request(request, error)
        return None


class DeletedCampaignMiddleware(MiddlewareMixin):
    """Reading takes no lock, so a campaign can go while a page of it is being put together."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        campaign_id = request.resolver_match and request.resolver_match.kwargs.get("campaign_id")
        if not campaign_id or isinstance(error, Http404) or outage.explain(error):
            return None
        if connection.needs_rollback or Campaign.objects.filter(pk=campaign_id).exists():
            return None
        return errors.not_found(request, error)
