"""One socket, as an ASGI application. It only sends updates: actions are ordinary POSTs."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import lru_cache, partial

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.http import QueryDict, parse_cookie
from django.urls import Resolver404, resolve

from accounts import sessions
from common.heavy import scheduler
from play.live.batches import Batches
from play.live.hub import CLOSE, Event, Send, Socket, hub
from play.live.screens import Screen

MOST_SOCKETS_EACH = 20

Receive = Callable[[], Awaitable[Event]]

_signed_in = Batches(partial(scheduler.play.run, "arrivals", sessions.users_of), asyncio.Lock())


async def application(scope: Event, receive: Receive, send: Send) -> None:
    await receive()
    try:
        socket = await _admitted(scope, send)
    except (DatabaseFailure, TimeoutError):
        await _refuse(send, 503, "Live updates are not to be had. Poll instead.")
        return
    if socket:
        try:
            if (await receive())["type"] == "websocket.receive":
                hub.drop([socket])
        finally:
            hub.leave(socket)
        await socket.sent()


async def _admitted(scope: Event, send: Send) -> Socket | None:
    # Listen before checking the session, so that a sign-out just after the check is not missed.
    began = await hub.listening()
    campaign_id = _campaign_at(scope["path"])
    user_id = campaign_id and await _signed_in.ask(_session_key(scope))
    if not (campaign_id and user_id):
        await send(CLOSE)
        return None
    if hub.sockets_of(user_id) >= MOST_SOCKETS_EACH:
        await _refuse(send, 429, f"You have {MOST_SOCKETS_EACH} pages open already.")
        return None
    screen = Screen.asked_for(user_id, QueryDict(scope["query_string"]).dict())
    socket = Socket(campaign_id, screen, send)
    if (missed := await hub.join(socket, began)) is None:
        socket.hang_up()
        await socket.sent()
        return None
    socket.queue({"type": "websocket.accept"})
    socket.push(missed)
    return socket


@lru_cache(maxsize=1024)
def _campaign_at(path: str) -> int | None:
    with suppress(Resolver404):
        if (match := resolve(path)).url_name == "updates":
            return int(match.kwargs["campaign_id"])
    return None


def _session_key(scope: Event) -> str:
    cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
    return cookies.get(settings.SESSION_COOKIE_NAME, "")


async def _refuse(send: Send, status: int, reason: str) -> None:
    await send({"type": "websocket.http.response.start", "status": status})
    await send({"type": "websocket.http.response.body", "body": reason.encode()})
