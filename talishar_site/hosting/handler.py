"""Django's ASGI handler, with fewer crossings between threads."""

import re
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import IO, Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase

from common.heavy import scheduler
from talishar_site.hosting.guards import header

IDLE_THREADS = 16
IN_A_CAMPAIGN = re.compile(r"/campaigns/([0-9]+)/")


class OneThreadHandler(ASGIHandler):
    """Run a whole request in one thread, and keep that thread for another.

    Our views are synchronous. Django would start a thread for each, with a new database wrapper,
    and cross to it and back for every hook of every middleware: some twenty times a request.
    """

    def __init__(self) -> None:
        super().__init__()
        self._idle: deque[ThreadPoolExecutor] = deque(maxlen=IDLE_THREADS)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        campaign = _campaign_at(scope["path"])
        if campaign and _is_a_button(scope):
            await self._act(campaign, scope, receive, send)
        else:
            address, _ = scope.get("client") or ("", 0)
            await scheduler.pages.take(
                campaign or address, partial(self._serve, scope, receive, send)
            )

    async def _serve(self, scope: Any, receive: Any, send: Any) -> None:
        thread = self._idle.pop() if self._idle else ThreadPoolExecutor(1)
        async with ThreadSensitiveContext(executor=thread):
            await super().__call__(scope, receive, send)
        self._idle.append(thread)

    def load_middleware(self, is_async: bool = False) -> None:
        super().load_middleware(is_async=False)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(self.get_response)(request)

    async def _act(self, campaign: str, scope: Any, receive: Any, send: Any) -> None:
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return
        with body:
            await self.send_response(
                await scheduler.play.run(campaign, self._answer, scope, body), send
            )

    def _answer(self, scope: Any, body: IO[bytes]) -> HttpResponseBase:
        request, refusal = self.create_request(scope, body)
        response = self.get_response(request) if request else refusal
        assert response is not None
        return response


def _is_a_button(scope: Any) -> bool:
    """Or a dialog's form. Those send no file, and are answered with none."""
    is_form = header(scope, b"content-type").startswith("application/x-www-form-urlencoded")
    return scope["method"] == "POST" and is_form and bool(header(scope, b"hx-request"))


def _campaign_at(path: str) -> str:
    return found[1] if (found := IN_A_CAMPAIGN.match(path)) else ""
