"""uvicorn, as we run it."""

import atexit
import gc
import multiprocessing
import os
import resource
import signal
import socket
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from threading import Thread

import uvicorn
from django.db import connection

from common.heavy import scratch
from talishar_site.hosting.proxies import Forwarded

LONGEST_SOCKET_MESSAGE = 64 * 1024
STALL_SECONDS = 60
OPEN_FILES = 10_240
COLLECTION_THRESHOLDS = 2000, 10, 100
SWITCH_INTERVAL_SECONDS = 0.0003

_until_exit = ExitStack()


def listen(host: str, port: int) -> socket.socket:
    """Accepted connections inherit the options that are set here."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
    if sys.platform == "linux":
        # Cut off a client that has stopped reading. Closing would wait for it to read the rest.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALL_SECONDS * 1000)
    return listener


def serve(listener: socket.socket, workers: int) -> None:
    """Serve until Ctrl-C or SIGTERM."""
    allow_open_files()
    uvicorn.run(
        "talishar_site.hosting.server:worker",
        factory=True,
        fd=listener.fileno(),
        workers=workers,
        lifespan="off",
        log_level="warning",
        server_header=False,
        proxy_headers=False,  # `Forwarded` reads them.
        timeout_graceful_shutdown=5,
        timeout_worker_healthcheck=60,  # A busy or swapping worker is not a dead one.
        ws="websockets-sansio",
        ws_max_size=LONGEST_SOCKET_MESSAGE,
        # Compression keeps large buffers for every socket, and our messages are small.
        ws_per_message_deflate=False,
    )


def run(host: str, port: int, workers: int) -> None:
    stop_on_signals()
    serve(listen(host, port), workers)


def worker() -> object:
    """Set up one server process, and give its ASGI application."""
    from talishar_site.asgi import application
    from talishar_site.hosting.warming import warm_up

    if parent := multiprocessing.parent_process():
        _stop_after(parent.join)  # An orphaned worker would keep the port.

    # Uploads go to temporary files. In a scratch folder, they are cleared up after a crash.
    tempfile.tempdir = str(_until_exit.enter_context(scratch.folder()))
    atexit.register(_until_exit.close)

    warm_up()
    # A full collection visits every open socket's objects, and holds up all tables meanwhile.
    gc.freeze()
    gc.set_threshold(*COLLECTION_THRESHOLDS)
    # A roll releases the GIL at every query, and by default would wait 5 ms to get it back from a
    # thread that is rendering a page.
    sys.setswitchinterval(SWITCH_INTERVAL_SECONDS)
    Thread(target=_sweep_pool, daemon=True).start()
    return Forwarded(application)


def allow_open_files() -> None:
    """Each socket counts as an open file, and the usual soft limit is only 256 or 1,024."""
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
    # Blocked, and not handled, because uvicorn's own handler would restart the workers.
    signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGHUP])
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup ignores it.
        _stop_after(lambda: signal.sigwait([signal.SIGHUP]))


def _stop_after(wait: Callable[[], object]) -> None:
    def watch() -> None:
        wait()
        os.kill(os.getpid(), signal.SIGTERM)

    Thread(target=watch, daemon=True).start()
