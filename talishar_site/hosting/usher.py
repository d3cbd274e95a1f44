"""Several workers on one port, with each campaign's connections all shown to the same one.

A table is then loaded and drawn once for each change, and not once in every worker. That is only a
saving: any worker can answer any request, as it must when a browser uses a connection again.
"""

import asyncio
import multiprocessing
import re
import socket
from collections.abc import Coroutine
from contextlib import suppress
from itertools import cycle
from typing import Any

import uvicorn
from uvicorn.config import STARTUP_FAILURE

CAMPAIGN = re.compile(rb"[A-Z]+ /campaigns/([0-9]{1,18})/")
PEEKED = 64
SILENT_SECONDS = 60  # Browsers open connections before they have a use for them.
RETRY_SECONDS = 0.01
WATCH_SECONDS = 0.5

_tasks: set[asyncio.Task[Any]] = set()


def run(config: uvicorn.Config, listener: socket.socket, count: int) -> None:
    """Until KeyboardInterrupt, or until a worker cannot start."""
    rooms = [Room(config) for _ in range(count)]
    listener.listen(config.backlog)
    listener.setblocking(False)
    try:
        with asyncio.Runner(loop_factory=config.get_loop_factory()) as runner:
            runner.run(_watch(listener, rooms))
    finally:
        listener.close()
        for room in rooms:
            room.process.terminate()
        for room in rooms:
            room.process.join()


class Room:
    """A worker's place. Connections wait at its door while a dead one is replaced."""

    def __init__(self, config: uvicorn.Config) -> None:
        self._door, inside = socket.socketpair()
        self._door.setblocking(False)
        self._given, self._queue = (config, inside), asyncio.Lock()
        self.start()

    def start(self) -> None:
        self.process = multiprocessing.get_context("spawn").Process(target=_work, args=self._given)
        self.process.start()

    async def let_in(self, client: socket.socket) -> None:
        async with self._queue:
            while True:
                with suppress(BlockingIOError):
                    socket.send_fds(self._door, [b"."], [client.fileno()])
                    return
                await asyncio.sleep(RETRY_SECONDS)


async def _watch(listener: socket.socket, rooms: list[Room]) -> None:
    _start(_accept(listener, rooms))
    while all(room.process.exitcode != STARTUP_FAILURE for room in rooms):
        for room in rooms:
            if not room.process.is_alive():
                room.start()
        await asyncio.sleep(WATCH_SECONDS)


async def _accept(listener: socket.socket, rooms: list[Room]) -> None:
    for otherwise in cycle(rooms):
        try:
            client, _ = await asyncio.get_running_loop().sock_accept(listener)
        except OSError:  # As when no more files may be opened.
            await asyncio.sleep(WATCH_SECONDS)
        else:
            _start(_show_in(client, rooms, otherwise))


async def _show_in(client: socket.socket, rooms: list[Room], otherwise: Room) -> None:
    with client, suppress(OSError):
        asked = CAMPAIGN.match(await _first_words(client))
        client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
        await (rooms[int(asked[1]) % len(rooms)] if asked else otherwise).let_in(client)


async def _first_words(client: socket.socket) -> bytes:
    """They are left for the worker to read. In a crowd, they have usually come already."""
    with suppress(BlockingIOError):
        return client.recv(PEEKED, socket.MSG_PEEK)
    loop, spoken = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(client.fileno(), spoken.set)
    try:
        async with asyncio.timeout(SILENT_SECONDS):
            await spoken.wait()
    finally:
        loop.remove_reader(client.fileno())
    return client.recv(PEEKED, socket.MSG_PEEK)


class Worker(uvicorn.Server):
    """It listens on no port, but is handed connections through its door."""

    def __init__(self, config: uvicorn.Config, door: socket.socket) -> None:
        super().__init__(config)
        self._door = door

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup([])
        asyncio.get_running_loop().add_reader(self._door, self._answer_door)

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        asyncio.get_running_loop().remove_reader(self._door)
        await super().shutdown()

    def _answer_door(self) -> None:
        loop = asyncio.get_running_loop()
        knock, files, *_ = socket.recv_fds(self._door, 1, 1)
        if not knock:  # The usher has been killed.
            loop.remove_reader(self._door)
            self.should_exit = True
        for file in files:
            _start(loop.connect_accepted_socket(self._protocol, socket.socket(fileno=file)))

    def _protocol(self) -> Any:
        protocol: Any = self.config.http_protocol_class
        return protocol(config=self.config, server_state=self.server_state, app_state={})


def _work(config: uvicorn.Config, door: socket.socket) -> None:
    config.configure_logging()
    with suppress(KeyboardInterrupt):
        Worker(config, door).run()


def _start(work: Coroutine[Any, Any, Any]) -> None:
    """The event loop would not keep a task that nothing else refers to."""
    _tasks.add(task := asyncio.create_task(work))
    task.add_done_callback(_tasks.discard)
