"""Hands each HTTP request to Django, in its turn.

htmx forms, and with them every roll, go through Django's WSGI handler, which costs the least. The
rest may stream or carry files, so they go through its ASGI handler.
"""

import re
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from io import BytesIO
from typing import Any

from asgiref.sync import ThreadSensitiveContext, sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.wsgi import WSGIHandler, WSGIRequest
from django.http import HttpRequest, HttpResponseBase

from common.heavy import scheduler
from talishar_site.hosting.guards import Message, Receive, Send, header

IDLE_THREADS = 16
IN_A_CAMPAIGN = re.compile(r"/campaigns/([0-9]+)/")


class OneThreadHandler(ASGIHandler):
    """Runs the middleware, the view and any error page in the request's own thread.

    Django would switch threads for each middleware hook. It would also render an error page in a
    spare thread, which never returns its database connection to the pool.
    """

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        return await sync_to_async(_wsgi.get_response)(request)


_asgi, _wsgi = OneThreadHandler(), WSGIHandler()
_idle_threads: deque[ThreadPoolExecutor] = deque(maxlen=IDLE_THREADS)


async def application(scope: Message, receive: Receive, send: Send) -> None:
    campaign = found[1] if (found := IN_A_CAMPAIGN.match(scope["path"])) else ""
    if not (campaign and _is_htmx_form(scope)):
        serve = partial(_through_asgi, scope, receive, send)
        await scheduler.pages.take(campaign or _client(scope), serve)
    elif (body := await _body(receive)) is not None:
        for message in await scheduler.play.run(campaign, _through_wsgi, scope, body):
            await send(message)


async def _through_asgi(scope: Any, receive: Any, send: Any) -> None:
    """Threads are reused. Django would start one for each request."""
    thread = _idle_threads.pop() if _idle_threads else ThreadPoolExecutor(1)
    async with ThreadSensitiveContext(executor=thread):
        await _asgi(scope, receive, send)
    _idle_threads.append(thread)


def _through_wsgi(scope: Message, body: bytes) -> list[Message]:
    """With no signals before and after. They close the connection, as the scheduler does."""
    response = _wsgi.get_response(WSGIRequest(_environ(scope, body)))
    cookies = (("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values())
    headers = [(k.encode(), v.encode("latin-1")) for k, v in (*response.items(), *cookies)]
    return [
        {"type": "http.response.start", "status": response.status_code, "headers": headers},
        {"type": "http.response.body", "body": b"".join(response)},
    ]


def _environ(scope: Message, body: bytes) -> dict[str, Any]:
    environ = {
        "REQUEST_METHOD": scope["method"],
        "PATH_INFO": scope["path"].encode().decode("latin-1"),
        "QUERY_STRING": scope["query_string"].decode("latin-1"),
        "CONTENT_TYPE": header(scope, b"content-type"),
        "CONTENT_LENGTH": str(len(body)),
        "REMOTE_ADDR": _client(scope),
        "SERVER_NAME": scope["server"][0],
        "SERVER_PORT": str(scope["server"][1]),
        "wsgi.input": BytesIO(body),
        "wsgi.url_scheme": scope["scheme"],
    }
    for name, value in scope["headers"]:
        if b"_" in name:  # It could pass for a header that only the proxy may set.
            continue
        key, text = f"HTTP_{name.decode().upper().replace('-', '_')}", value.decode("latin-1")
        separator = "; " if name == b"cookie" else ","
        environ[key] = f"{environ[key]}{separator}{text}" if key in environ else text
    return environ


async def _body(receive: Receive) -> bytes | None:
    """None if the client disconnects first."""
    chunks = []
    while (message := await receive())["type"] == "http.request":
        chunks.append(message.get("body", b""))
        if not message.get("more_body"):
            return b"".join(chunks)
    return None


def _is_htmx_form(scope: Message) -> bool:
    """These carry no file and are answered with none, so both bodies fit in memory."""
    is_form = header(scope, b"content-type").startswith("application/x-www-form-urlencoded")
    return scope["method"] == "POST" and is_form and bool(header(scope, b"hx-request"))


def _client(scope: Message) -> str:
    return str(scope["client"][0]) if scope.get("client") else ""
