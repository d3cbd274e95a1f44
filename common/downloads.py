"""Files that are sent while they are being made."""

from collections.abc import AsyncIterator, Iterator
from pathlib import Path
from typing import IO

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIRequest
from django.db import connection
from django.http import HttpRequest, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify


def attachment(name: str, extension: str) -> dict[str, str]:
    """The header that has a browser save a response, under a name that any system allows."""
    stem = slugify(name, allow_unicode=True) or "talishar"
    return {"Content-Disposition": content_disposition_header(True, f"{stem}.{extension}") or ""}


def download(
    request: HttpRequest, chunks: Iterator[bytes], name: str, extension: str, content_type: str
) -> StreamingHttpResponse:
    # Django buffers a whole sync iterator under ASGI, and a whole async one under WSGI.
    content = _one_by_one(chunks) if isinstance(request, ASGIRequest) else chunks
    return StreamingHttpResponse(content, content_type, headers=attachment(name, extension))


def download_zip(request: HttpRequest, path: Path, name: str) -> StreamingHttpResponse:
    """The file is opened at once, so the caller may delete it before it has been sent."""
    response = download(request, _chunks(path.open("rb")), name, "zip", "application/zip")
    response["Content-Length"] = path.stat().st_size
    return response


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        while chunk := file.read(2**18):
            yield chunk


async def _one_by_one(chunks: Iterator[bytes]) -> AsyncIterator[bytes]:
    @sync_to_async
    def next_chunk() -> bytes | None:
        try:
            return next(chunks, None)
        finally:
            # Back to the pool, so that slow downloads cannot use up the table's connections.
            connection.close()

    while (chunk := await next_chunk()) is not None:
        yield chunk
