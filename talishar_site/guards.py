"""What is refused before Django sees it: foreign sockets, and bodies that are too large."""

from collections.abc import Awaitable, Callable, MutableMapping
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.urls import reverse

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[..., Any]

MB = 2**20
ARCHIVE_LIMIT = 200 * MB
UPLOAD_LIMIT = 20 * MB


def header(scope: Message, name: bytes) -> str:
    value: bytes = dict(scope["headers"]).get(name, b"")
    return value.decode("latin-1").lower()


@dataclass
class SameOrigin:
    """Refuse a socket opened by another site's page, which would carry the visitor's cookie.

    Channels' own validator accepts every origin when any host is allowed.
    """

    inner: Application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        if is_ours(header(scope, b"origin"), header(scope, b"host")):
            await self.inner(scope, receive, send)
        else:
            await receive()
            await send({"type": "websocket.close"})


def is_ours(origin: str, host: str) -> bool:
    if settings.PUBLIC_URL.startswith("https:"):
        return origin == settings.PUBLIC_URL
    return bool(origin) and origin in (settings.PUBLIC_URL, f"http://{host}", f"https://{host}")


@dataclass
class LimitedBody:
    """Answer 413 early: Django would first copy a body of any size to disk."""

    inner: Application

    async def __call__(self, scope: Message, receive: Receive, send: Send) -> None:
        limit = body_limit(scope)
        if int(header(scope, b"content-length") or 0) > limit:
            await refuse(send, limit)
            return
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await refuse(send, limit)
            return {"type": "http.disconnect"}

        await self.inner(scope, counted, send)


def body_limit(scope: Message) -> int:
    if not header(scope, b"content-type").startswith("multipart/form-data"):
        return int(settings.DATA_UPLOAD_MAX_MEMORY_SIZE)
    return ARCHIVE_LIMIT if scope["path"] == reverse("campaign-import") else UPLOAD_LIMIT


async def refuse(send: Send, limit: int) -> None:
    text = f"That is too large to send. The limit here is {limit // MB} MB."
    headers = [(b"content-type", b"text/plain; charset=utf-8")]
    await send({"type": "http.response.start", "status": 413, "headers": headers})
    await send({"type": "http.response.body", "body": text.encode()})
