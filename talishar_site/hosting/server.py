"""uvicorn, as we run it."""

import asyncio
import atexit
import gc
import resource
import signal
import socket
import sys
import tempfile
import time
from contextlib import ExitStack, suppress
from threading import Thread

import uvicorn
from django.db import connection
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol

from common.heavy import scratch
from talishar_site.hosting import usher
from talishar_site.hosting.proxies import Forwarded

LONGEST_SOCKET_MESSAGE = 64 * 1024
STALL_SECONDS = 20
OPEN_FILES = 10_240
COLLECTION_THRESHOLDS = 2000, 10, 100
THREAD_TURN_SECONDS = 0.0003

_until_exit = ExitStack()


class ImpatientSocket(WebSocketsSansIOProtocol):
    """Cuts off a reader who has stalled. Closing would wait for ever for them to take the rest."""

    stalled: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        super().connection_made(transport)
        self.transport.set_write_buffer_limits(high=0)

    def pause_writing(self) -> None:
        super().pause_writing()
        self.stalled = self.loop.call_later(STALL_SECONDS, self.transport.abort)

    def resume_writing(self) -> None:
        super().resume_writing()
        self.stalled.cancel()


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")


def serve(listener: socket.socket, workers: int) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    allow_open_files()
    config = uvicorn.Config(
        "talishar_site.hosting.server:worker",
        factory=True,
        lifespan="off",
        log_level="warning",
        server_header=False,
        proxy_headers=False,  # `Forwarded` reads them.
        timeout_graceful_shutdown=5,
        ws=ImpatientSocket,
        ws_max_size=LONGEST_SOCKET_MESSAGE,
        # Compression keeps large buffers for every socket, and our messages are small.
        ws_per_message_deflate=False,
    )
    with suppress(KeyboardInterrupt):
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            usher.run(config, listener, workers)


def run(host: str, port: int, workers: int) -> None:
    stop_on_signals()
    serve(listen(host, port), workers)


def worker() -> object:
    from talishar_site.asgi import application

    # Uploads wait in temporary files, which here cannot outlast a crash.
    tempfile.tempdir = str(_until_exit.enter_context(scratch.folder()))
    atexit.register(_until_exit.close)

    # A full collection visits every open socket's objects, and holds up all tables meanwhile.
    gc.freeze()
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    # A roll gives up the interpreter at every query, and by default would wait 5 ms to get it back
    # from a thread that is drawing someone's page.
    sys.setswitchinterval(THREAD_TURN_SECONDS)
    Thread(target=_sweep_pool, daemon=True).start()
    return Forwarded(application)


def allow_open_files() -> None:
    """Each socket is one, and a shell usually allows only 256 or 1,024 unless asked."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < OPEN_FILES:
        most = OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, OPEN_FILES)
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, hard))


def _sweep_pool() -> None:
    """After a Postgres restart, requests would time out trying dead connections one by one."""
    pool = connection.pool  # type: ignore[attr-defined]
    while True:
        time.sleep(2)
        if not pool.closed:
            pool.check()


def stop_on_signals() -> None:
    """Treat SIGTERM and a closed terminal like Ctrl-C, so that clean-up runs."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # As it is under nohup.
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))
