"""The one place from which a request leaves this server."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from email.utils import parsedate_to_datetime
from enum import Enum, auto
from functools import cache
from ssl import SSLContext
from typing import NamedTuple

import httpx
from django.conf import settings
from django.utils import timezone

TIMEOUT_SECONDS = 10
LONGEST_ANSWER = 2**16
LONGEST_PAUSE = timedelta(days=1)
PUSH_HOSTS = re.compile(
    r"fcm\.googleapis\.com|jmt17\.google\.com|updates\.push\.services\.mozilla\.com"
    r"|([a-z0-9-]+\.)+(push\.apple\.com|notify\.windows\.com)"
)
DISCORD_HOSTS = re.compile(r"discord\.com")


class Letter(NamedTuple):
    """One outgoing HTTP request."""

    headers: dict[str, str]
    body: bytes
    done: Callable[[], object]  # Marks it as sent.
    method: str = "POST"
    path: str = ""  # Beneath the destination's address.
    answered: Callable[[bytes], object] | None = None  # Is given the answer, once it is delivered.


class Fate(Enum):
    DELIVERED = auto()
    REFUSED = auto()  # This letter alone, and sending it again would not help.
    THROTTLED = auto()
    FAILED = auto()  # Worth trying again later.
    DEAD = auto()  # The address no longer works.


class Reply(NamedTuple):
    fate: Fate
    trouble: str = ""  # We write this, since other errors may quote the secret address.
    pause: timedelta = timedelta(0)  # That the service asks for.
    body: bytes = b""  # Read only for a letter that has `answered`.


def is_at(hosts: re.Pattern[str], address: str) -> bool:
    """Whether it is an HTTPS URL on one of the hosts, as parsed by the client that sends."""
    with suppress(httpx.InvalidURL, UnicodeError):
        url = httpx.URL(address)
        plain = url.scheme == "https" and not (url.port or url.userinfo)
        return plain and bool(hosts.fullmatch(url.host))
    return False


def send(hosts: re.Pattern[str], address: str, letter: Letter) -> Reply:
    if not settings.SEND_NOTICES:
        return Reply(Fate.FAILED, "This site’s host has switched notices off.")
    if not is_at(hosts, address):
        return Reply(Fate.DEAD, "Its address is not that of a known service.")
    url = httpx.URL(address)
    url = url.copy_with(path=url.path + letter.path) if letter.path else url
    try:
        with (
            _client() as client,
            client.stream(
                letter.method, url, headers=letter.headers, content=letter.body
            ) as answer,
        ):
            if letter.path and answer.status_code == httpx.codes.NOT_FOUND:
                return Reply(Fate.DELIVERED)  # What it would change has been deleted over there.
            reply = _read(answer)
            return reply._replace(body=_start_of_body(answer)) if letter.answered else reply
    except httpx.HTTPError:
        return Reply(Fate.FAILED, "The service could not be reached.")


def _start_of_body(answer: httpx.Response) -> bytes:
    """Read a bounded part of the body. Failing to must not cause the letter to be sent again."""
    with suppress(httpx.HTTPError):
        return next(answer.iter_raw(LONGEST_ANSWER), b"")
    return b""


def _client() -> httpx.Client:
    plainly = {"Accept-Encoding": "identity"}
    return httpx.Client(
        headers=plainly, verify=_ssl_context(), timeout=TIMEOUT_SECONDS, follow_redirects=False
    )


@cache
def _ssl_context() -> SSLContext:
    return httpx.create_ssl_context()


def _read(answer: httpx.Response) -> Reply:
    status, headers = answer.status_code, answer.headers
    pause = _pause(headers.get("Retry-After", ""))
    if headers.get("X-RateLimit-Remaining") == "0":
        pause = max(pause, _pause(headers.get("X-RateLimit-Reset-After", "")))
    if answer.is_success:
        return Reply(Fate.DELIVERED, pause=pause)
    if status in (401, 403, 404, 410):
        return Reply(Fate.DEAD, f"The service no longer accepts this address ({status}).")
    if status in (406, 429):  # Microsoft's push service says this with 406.
        return Reply(Fate.THROTTLED, "The service has asked us to wait.", pause)
    if answer.is_server_error or status == 408:
        return Reply(Fate.FAILED, f"The service is out of order ({status}).", pause)
    return Reply(Fate.REFUSED, f"The service would not take the last message ({status}).", pause)


def _pause(header: str) -> timedelta:
    """Parse a Retry-After header, which is seconds or a date."""
    pause = timedelta(0)
    with suppress(ValueError, OverflowError, TypeError):
        if header[:1].isdigit():
            pause = timedelta(seconds=float(header))
        else:
            pause = parsedate_to_datetime(header) - timezone.now()
    return min(max(pause, timedelta(0)), LONGEST_PAUSE)
