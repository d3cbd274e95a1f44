"""What is refused before Django sees it: foreign sockets, and bodies that are too large."""

from collections.abc import Awaitable, Callable, MutableMapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.urls import Resolver404, resolve

from talishar_site.hosting import disk

Message = MutableMapping[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[..., Any]

MB = 2**20
# For the rest of a form with files, so that a file of just the stated size gets through.
WRAPPING = MB


def header(scope: Message, name: bytes) -> str:
    value: bytes = dict(scope["headers"]).get(name, b"")
    return value.decode("latin-1").lower()


@dataclass
class SameOrigin:
    """Refuse a socket opened by another site's page, which would carry the visitor's cookie."""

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
        files = _files_taken(scope)
        stated = files or settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        limit = stated + (WRAPPING if files else 0)
        too_large = f"That is too large to send. The limit here is {stated // MB:,} MB."
        length = int(header(scope, b"content-length") or 0)
        if length > limit:
            await refuse(send, 413, too_large)
            return
        # Django keeps a large body on the disk, and then a copy of the file that is in it.
        if length > settings.FILE_UPLOAD_MAX_MEMORY_SIZE and disk.is_full(after=2 * length):
            await refuse(send, 503, disk.MESSAGE)
            return
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received <= limit:
                return message
            await refuse(send, 413, too_large)
            return {"type": "http.disconnect"}

        try:
            await self.inner(scope, counted, send)
        except OSError as error:
            # Django answers for what happens in a view, but not while it reads the body.
            if not disk.is_cause_of(error):
                raise
            await refuse(send, 503, disk.MESSAGE)


def _files_taken(scope: Message) -> int:
    """See `campaigns.access.takes_files`."""
    if header(scope, b"content-type").startswith("multipart/form-data"):
        with suppress(Resolver404):
            return getattr(resolve(scope["path"]).func, "takes_files", 0)
    return 0


async def refuse(send: Send, status: int, text: str) -> None:
    headers = [(b"content-type", b"text/plain; charset=utf-8")]
    await send({"type": "http.response.start", "status": status, "headers": headers})
    await send({"type": "http.response.body", "body": text.encode()})
