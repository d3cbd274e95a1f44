"""One process's open sockets, and the one connection on which it hears that something changed."""

import asyncio
import logging
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from contextvars import Context
from dataclasses import dataclass, field
from typing import Any, Protocol

import psycopg
from channels.db import DatabaseSyncToAsync
from django.db import DatabaseError, connection

from campaigns import notify
from play.live.screens import Screen, Update, encode, updates

HEARTBEAT_SECONDS = 25
RETRY_SECONDS = 0.5

logger = logging.getLogger(__name__)


class Socket(Protocol):
    campaign_id: int
    screen: Screen

    def push(self, text: str) -> None: ...
    def drop(self) -> None: ...


@dataclass
class Room:
    """One campaign's sockets. A single task updates them, so they all get one order."""

    sockets: set[Socket] = field(default_factory=set)
    arriving: set[Socket] = field(default_factory=set)
    changes: int = 0
    task: "asyncio.Task[None] | None" = None


class Hub:
    def __init__(self) -> None:
        self._rooms: dict[int, Room] = {}
        self._listening = asyncio.Event()
        self._listener: asyncio.Task[None] | None = None
        # Separate threads, so that a crowd reconnecting does not hold up rolls.
        self._catch_up = _in_threads(2)
        self._refresh = _in_threads(2)

    async def join(self, socket: Socket) -> str | None:
        """What the socket has missed, or None if it may not listen. Later news is pushed."""
        self._listener = self._listener or _in_background(self._listen())
        with suppress(DatabaseError, TimeoutError):
            await asyncio.wait_for(self._listening.wait(), 5)
            room = self._rooms.setdefault(socket.campaign_id, Room())
            room.arriving.add(socket)
            changes = room.changes
            [update] = await self._catch_up(socket.campaign_id, [socket.screen])
            if update is not None and socket in room.arriving:
                room.arriving.remove(socket)
                room.sockets.add(socket)
                if room.changes != changes:
                    self._wake(socket.campaign_id)
                return encode(update)
        self.leave(socket)
        return None

    def leave(self, socket: Socket) -> None:
        if room := self._rooms.get(socket.campaign_id):
            room.sockets.discard(socket)
            room.arriving.discard(socket)
            if not (room.sockets or room.arriving):
                del self._rooms[socket.campaign_id]

    def _wake(self, campaign_id: int) -> None:
        if room := self._rooms.get(campaign_id):
            room.changes += 1
            room.task = room.task or _in_background(self._update(campaign_id, room))

    async def _update(self, campaign_id: int, room: Room) -> None:
        """Changes that come while it works are gathered into its next pass."""
        handled = None
        try:
            while handled != room.changes and (sockets := list(room.sockets)):
                handled = room.changes
                found = await self._refresh(campaign_id, [socket.screen for socket in sockets])
                for socket, update in zip(sockets, found, strict=True):
                    if update is None:
                        self._drop([socket])
                    elif update and socket in room.sockets:
                        socket.push(encode(update))
        except Exception:
            # Their pages reconnect, and catch up from what they really have.
            logger.exception("Could not update the screens of campaign %s", campaign_id)
            self._drop(list(room.sockets))
        finally:
            room.task = None

    async def _listen(self) -> None:
        settings = connection.get_connection_params()
        settings = {k: v for k, v in settings.items() if k not in ("cursor_factory", "context")}
        while True:
            with suppress(psycopg.Error, TimeoutError):
                async with await psycopg.AsyncConnection.connect(autocommit=True, **settings) as db:
                    await db.execute(f"LISTEN {notify.CHANNEL}")
                    self._listening.set()
                    await self._follow(db)
            # Nobody can be told what is missed meanwhile, a signing-out included.
            self._listening.clear()
            self._drop(self._everyone())
            await asyncio.sleep(RETRY_SECONDS)

    async def _follow(self, db: psycopg.AsyncConnection[Any]) -> None:
        while True:
            async for notice in db.notifies(timeout=HEARTBEAT_SECONDS):
                subject, number = notice.payload.split()
                if subject == notify.CAMPAIGN:
                    self._wake(int(number))
                else:
                    self._drop([s for s in self._everyone() if s.screen.user_id == int(number)])
            await asyncio.wait_for(db.execute("SELECT 1"), 5)
            for room in list(self._rooms.values()):
                for socket in list(room.sockets):
                    socket.push(encode(Update()))

    def _everyone(self) -> list[Socket]:
        return [s for room in self._rooms.values() for s in (*room.sockets, *room.arriving)]

    def _drop(self, sockets: list[Socket]) -> None:
        for socket in sockets:
            self.leave(socket)
            socket.drop()


def _in_threads(count: int) -> Any:
    return DatabaseSyncToAsync(updates, thread_sensitive=False, executor=ThreadPoolExecutor(count))


def _in_background(work: Any) -> "asyncio.Task[None]":
    """In a context of its own, so that it shares no database connection with whoever began it."""
    return asyncio.create_task(work, context=Context())


hub = Hub()
