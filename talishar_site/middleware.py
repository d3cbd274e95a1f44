from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase
from django.middleware.gzip import GZipMiddleware


class OneThreadHandler(ASGIHandler):
    """Run the middleware in the view's thread.

    Our views are synchronous, and Django would cross to that thread and back for every hook of
    every middleware: some twenty times a request.
    """

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)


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
