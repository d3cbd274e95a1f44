"""One process's open sockets, and the LISTEN connection that tells it when to update them."""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from functools import partial
from itertools import chain
from time import monotonic
from typing import Any

import msgspec
import psycopg

from campaigns import notify
from campaigns.notify import Notice
from common.heavy import scheduler
from play.live import listen_check
from play.live.batches import Batches
from play.live.screens import Screen, Update, encode, updates

CLOSE = {"type": "websocket.close"}
MOST_UNSENT = 50
HEARTBEAT_SECONDS = 25
PATIENCE_SECONDS = 5
RETRY_SECONDS = 0.5
BROKEN_RETRY_SECONDS = 60
AFTER_FLASH_SECONDS = 1

Event = Mapping[str, Any]  # Of ASGI.
Send = Callable[[Event], Awaitable[None]]

logger = logging.getLogger(__name__)


class Socket:
    def __init__(self, campaign_id: int, screen: Screen, send: Send) -> None:
        self.campaign_id, self.screen, self._send = campaign_id, screen, send
        self._unsent: list[Event] = []
        self._sending: asyncio.Task[None] | None = None

    def push(self, text: str) -> None:
        """Queue an update. A page that has stopped reading is dropped, and can catch up later."""
        if len(self._unsent) < MOST_UNSENT:
            self.queue({"type": "websocket.send", "text": text})
        else:
            hub.drop([self])

    def hang_up(self) -> None:
        self.queue(CLOSE)

    def queue(self, message: Event) -> None:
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


@dataclass
class Room:
    """One campaign's sockets. A single task updates them, so all get updates in the same order."""

    catching_up: Batches[Socket, Update | None]
    sockets: set[Socket] = field(default_factory=set)
    arriving: set[Socket] = field(default_factory=set)
    changes: int = 0  # How many notifications have come.
    notice: Notice | None = None  # Those that no update has dealt with, as one.
    task: "asyncio.Task[None] | None" = None
    update_scheduled: bool = False

    def hear(self, notice: Notice) -> None:
        self.changes += 1
        self.notice = self.notice.then(notice) if self.notice else notice


class Hub:
    def __init__(self) -> None:
        self._rooms: dict[int, Room] = {}
        self._users: dict[int, set[Socket]] = {}
        self._listening = asyncio.Event()
        self._listen_is_broken = False  # LISTEN does not work, as behind PgBouncer.
        self._listener: asyncio.Task[None] | None = None
        # When each user's access last ended, and when the LISTEN connection was last lost. A socket
        # whose session was checked before either is turned away.
        self._access_ended_at: dict[int, float] = {}
        self._connection_lost_at = 0.0
        # Reconnecting sockets catch up one batch at a time, so that they do not hold up rolls.
        self._catching_up = asyncio.Lock()

    async def listening(self) -> float:
        """Wait until LISTEN is active, and give that time. Raises TimeoutError if it cannot be."""
        self._listener = self._listener or _in_background(self._listen())
        async with asyncio.timeout(0 if self._listen_is_broken else PATIENCE_SECONDS):
            await self._listening.wait()
        return monotonic()

    async def join(self, socket: Socket, began: float) -> str | None:
        """What the socket has missed, or None if it may not listen. Later news is pushed."""
        user_id = socket.screen.user_id
        if max(self._connection_lost_at, self._access_ended_at.get(user_id, 0)) > began:
            return None
        if not (room := self._rooms.get(socket.campaign_id)):
            batches = Batches(partial(_updates, socket.campaign_id), self._catching_up)
            room = self._rooms[socket.campaign_id] = Room(batches)
        room.arriving.add(socket)
        self._users.setdefault(user_id, set()).add(socket)
        changes = room.changes
        try:
            update = await room.catching_up.ask(socket)
            if update is None or socket not in room.arriving:
                return None
            room.arriving.remove(socket)
            room.sockets.add(socket)
            if room.changes != changes:
                self._wake(Notice(socket.campaign_id))
            return encode(update)
        finally:
            if socket in room.arriving:
                self.leave(socket)

    def sockets_of(self, user_id: int) -> int:
        return len(self._users.get(user_id, ()))

    def leave(self, socket: Socket) -> None:
        own = self._users.get(socket.screen.user_id, set())
        if socket not in own:
            return
        own.remove(socket)
        if not own:
            del self._users[socket.screen.user_id]
        room = self._rooms[socket.campaign_id]
        room.sockets.discard(socket)
        room.arriving.discard(socket)
        if not (room.sockets or room.arriving):
            del self._rooms[socket.campaign_id]

    def drop(self, sockets: Iterable[Socket]) -> None:
        """Close the sockets. Their pages reconnect, if they still have access, and catch up."""
        for socket in list(sockets):
            self.leave(socket)
            socket.hang_up()

    def _wake(self, notice: Notice) -> None:
        if not (room := self._rooms.get(notice.campaign)):
            return
        room.hear(notice)
        if notice.flash:
            self._flash(notice, room)
        if not notice.flash or notice.changed != frozenset():
            room.task = room.task or _in_background(self._update(notice.campaign, room))

    def _flash(self, notice: Notice, room: Room) -> None:
        """Send it to every socket now. The panels catch up a second later, once for a burst."""

        def catch_up() -> None:
            room.update_scheduled = False
            self._wake(Notice(notice.campaign))

        text = msgspec.json.encode({"flash": notice.flash}).decode()
        for socket in list(room.sockets):
            socket.push(text)
        if not room.update_scheduled:
            room.update_scheduled = True
            asyncio.get_running_loop().call_later(AFTER_FLASH_SECONDS, catch_up)

    async def _update(self, campaign_id: int, room: Room) -> None:
        """Update every socket, and repeat if more notifications came meanwhile."""
        try:
            while room.notice and (sockets := list(room.sockets)):
                notice, room.notice = room.notice, None
                found = await _updates(campaign_id, sockets, notice)
                for socket, update in zip(sockets, found, strict=True):
                    if update is None:
                        self.drop([socket])
                    elif update and socket in room.sockets:
                        socket.push(encode(update))
        except Exception:
            logger.exception("Could not update the screens of campaign %s", campaign_id)
            self.drop(room.sockets)
        finally:
            room.task = None

    async def _listen(self) -> None:
        settings = listen_check.parameters()
        settings["application_name"] = "talishar listener"
        while True:
            try:
                await self._wait_until_listen_works()
                async with await psycopg.AsyncConnection.connect(autocommit=True, **settings) as db:
                    await db.execute(f"LISTEN {notify.CHANNEL}")
                    self._listening.set()
                    await self._follow(db)
            except (psycopg.Error, TimeoutError):
                pass  # The database is down. Failing requests will log that.
            except Exception:
                logger.exception("The LISTEN connection failed")
            # Notifications are lost until we reconnect, sign-outs too, so close every socket.
            self._listening.clear()
            self._connection_lost_at = monotonic()
            self.drop(chain(*self._users.values()))
            await asyncio.sleep(RETRY_SECONDS)

    async def _wait_until_listen_works(self) -> None:
        while await asyncio.to_thread(listen_check.is_broken):
            if not self._listen_is_broken:
                logger.warning(listen_check.WARNING)
            self._listen_is_broken = True
            await asyncio.sleep(BROKEN_RETRY_SECONDS)
        self._listen_is_broken = False

    async def _follow(self, db: psycopg.AsyncConnection[Any]) -> None:
        heartbeat = encode(Update())
        while True:
            async for heard in db.notifies(timeout=HEARTBEAT_SECONDS):
                notice = msgspec.json.decode(heard.payload, type=Notice)
                if user_id := notice.access_ended:
                    self._access_ended_at[user_id] = monotonic()
                    self.drop(self._users.get(user_id, ()))
                else:
                    self._wake(notice)
            await asyncio.wait_for(db.execute("SELECT 1"), PATIENCE_SECONDS)
            for socket in [s for room in self._rooms.values() for s in room.sockets]:
                socket.push(heartbeat)


async def _updates(
    campaign_id: int, sockets: list[Socket], notice: Notice | None = None
) -> list[Update | None]:
    screens = [socket.screen for socket in sockets]
    return await scheduler.play.run(campaign_id, updates, campaign_id, screens, notice)


def _in_background(work: Any) -> "asyncio.Task[None]":
    """Run it in a new context, so that it does not share the caller's database connection."""
    return asyncio.create_task(work, context=Context())


hub = Hub()
