"""A minimal client that does what static/js/live.js and htmx's POSTs do at a table."""

import asyncio
import re
from contextlib import suppress
from http.client import HTTPConnection
from time import perf_counter
from typing import Any, NamedTuple
from urllib.parse import urlencode

import msgspec
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse
from django.utils.crypto import get_random_string
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from play.live.screens import SentPanel, Update
from talishar_site.benchmark.seeding import Seat, Seeded
from talishar_site.benchmark.servers import HOST, Server

ERROR = re.compile(rb"(?:errorlist|notice error)[^>]*>(?:<li>)?([^<]+)")
PATIENCE_SECONDS = 90
CARD = re.compile(r'id="entry-(\w+)"')


class Failure(Exception):
    """The server did not do as it was asked."""


class Fetched(NamedTuple):
    body: bytes
    size: int  # As transferred, with its headers.
    seconds: float
    status: int


def multipart(**fields: object) -> bytes:
    return encode_multipart(BOUNDARY, fields)


class Browser:
    def __init__(self, server: Server, table: Seeded, seat: Seat) -> None:
        self.server, self.table, self.character = server, table, seat.character
        token = get_random_string(32)
        self.headers = {
            "Cookie": f"sessionid={seat.session}; csrftoken={token}",
            "X-CSRFToken": token,
            "Origin": f"http://{server.host}",
        }
        self.cursor = table.cursor
        self.panels: dict[str, SentPanel] = {}
        self.turn = ""  # The HTML of its turn bar.
        self.cards: list[str] = []  # Their keys, as they arrived.
        self.received = 0  # Bytes, down its socket.
        self.arrivals: asyncio.Queue[float] = asyncio.Queue()
        self._updates = self.url("updates")

    def url(self, name: str, *keys: str) -> str:
        return reverse(name, args=[self.table.campaign_id, *keys])

    def fetch(self, url: str, body: bytes | None = None, **headers: str) -> Fetched:
        """GET, or POST a `multipart` body. This blocks, so it cannot be used to time play."""
        fetched = self.ask(url, body, **headers)
        if fetched.status != (302 if body else 200):
            said = b" ".join(ERROR.findall(fetched.body)).decode()
            raise Failure(f"{url} answered {fetched.status}. {said}".strip())
        return fetched

    def ask(self, url: str, body: bytes | None = None, **headers: str) -> Fetched:
        headers |= {"Content_Type": MULTIPART_CONTENT} if body else {}
        sent = self.headers | {name.replace("_", "-"): value for name, value in headers.items()}
        link = HTTPConnection(HOST, self.server.port, timeout=2 * PATIENCE_SECONDS)
        began = perf_counter()
        link.request("POST" if body else "GET", url, body, sent)
        with link.getresponse() as response:
            content = response.read()
        seconds = perf_counter() - began
        link.close()
        size = len(content) + len(bytes(response.headers))
        return Fetched(content, size, seconds, response.status)

    async def post(self, url: str, form: dict[str, str]) -> float:
        """Gives the time of sending. An HTTP library's overhead would inflate the baseline."""
        body = urlencode(form | {"once": get_random_string(20)})
        headers = self.headers | {
            "Host": self.server.host,
            "HX-Request": "true",
            "Content-Type": "application/x-www-form-urlencoded",
            "Content-Length": str(len(body)),
        }
        lines = [f"POST {url} HTTP/1.1", *(f"{k}: {v}" for k, v in headers.items()), "", body]
        reader, writer = await asyncio.open_connection(HOST, self.server.port)
        try:
            sent = perf_counter()
            writer.write("\r\n".join(lines).encode())
            if b" 204 " not in (status := await reader.readline()):
                raise Failure(f"{url} answered {status.decode().strip() or 'nothing'}.")
            return sent
        finally:
            writer.close()

    async def connect(self) -> None:
        self._socket = await connect(
            f"ws://{self.server.host}{self._address()}",
            additional_headers=self.headers,
            open_timeout=PATIENCE_SECONDS,
            ping_interval=None,
            proxy=None,
        )
        self._apply(await self._socket.recv())
        self._reading = asyncio.create_task(self._read())

    async def hang_up(self) -> None:
        """Abruptly, as when the Wi-Fi drops."""
        self._socket.transport.abort()
        await self._reading

    def is_current(self) -> bool:
        """Whether the server, asked afresh, has no card or panel that this page lacks."""
        return not msgspec.json.decode(self.fetch(self._address()).body, type=Update)

    def _address(self) -> str:
        have = ",".join(each.version for each in self.panels.values())
        return f"{self._updates}?after={self.cursor}&have={have}"

    async def _read(self) -> None:
        # If the server closed the socket, the missed cards are counted as lost.
        with suppress(ConnectionClosed):
            async for message in self._socket:
                self._apply(message)

    def _apply(self, message: Any) -> None:
        update = msgspec.json.decode(message, type=Update)
        self.received += len(message.encode())
        self.cursor = update.cursor or self.cursor
        self.panels |= {panel.id: panel for panel in update.panels}
        if prompts := next((panel for panel in update.panels if panel.id == "prompts"), None):
            sent = (html for html in (prompts.html or "", *prompts.rows) if 'id="turn"' in html)
            self.turn = next(sent, self.turn)
        for card in update.cards:
            self.cards += CARD.findall(card.html)
            self.arrivals.put_nowait(perf_counter())
