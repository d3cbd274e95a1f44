"""One socket, as an ASGI application. It only sends updates: actions are ordinary POSTs."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseFailure
from django.http import QueryDict, parse_cookie
from django.urls import Resolver404, resolve

from accounts import sessions
from common.heavy import scheduler
from play.live.batches import Batches
from play.live.hub import hub
from play.live.screens import Screen

MOST_UNSENT = 50
MOST_SOCKETS_EACH = 20

Message = Mapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]

CLOSE = {"type": "websocket.close"}

_signed_in = Batches(partial(scheduler.play.run, "arrivals", sessions.users_of), asyncio.Lock())


class Socket:
    def __init__(self, campaign_id: int, screen: Screen, send: Send) -> None:
        self.campaign_id, self.screen, self._send = campaign_id, screen, send
        self._unsent: list[Message] = []
        self._sending: asyncio.Task[None] | None = None

    def push(self, text: str) -> None:
        """Never waits. A page that has stopped reading is dropped, and can catch up later."""
        if len(self._unsent) < MOST_UNSENT:
            self.queue({"type": "websocket.send", "text": text})
        else:
            hub.drop([self])

    def hang_up(self) -> None:
        self.queue(CLOSE)

    def queue(self, message: Message) -> None:
        self._unsent.append(message)
        self._sending = self._sending or asyncio.create_task(self._send_all())

    async def sent(self) -> None:
        if self._sending:
            await self._sending

    async def _send_all(self) -> None:
        while self._unsent:
            # The server raises these when the other end has gone.
            with suppress(OSError, RuntimeError):
                await self._send(self._unsent.pop(0))
        self._sending = None


async def application(scope: Message, receive: Receive, send: Send) -> None:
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


async def _admitted(scope: Message, send: Send) -> Socket | None:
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


def _session_key(scope: Message) -> str:
    cookies = parse_cookie(dict(scope["headers"]).get(b"cookie", b"").decode("latin-1"))
    return cookies.get(settings.SESSION_COOKIE_NAME, "")


async def _refuse(send: Send, status: int, reason: str) -> None:
    await send({"type": "websocket.http.response.start", "status": status})
    await send({"type": "websocket.http.response.body", "body": reason.encode()})
