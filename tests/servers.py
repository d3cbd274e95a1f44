"""Real things to test against: a Postgres for each test process, uvicorn, and Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest
from django.conf import settings
from django.db import connection

from talishar_site.hosting.postgres.cluster import Cluster

ROOT = Path(__file__).resolve().parent.parent
# Chromium finds this name on loopback, but trusts it no more than any address on the Wi-Fi.
LAPTOP = "laptop.test"
BROWSERS = (
    "chromium-headless-shell",  # The same engine with no windows to draw, at half the cost.
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """pytest-django asks for this just before it creates the test database."""
    with Cluster(settings.DATA_DIR, durable=False).running():
        yield


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.05)
    return result


def status(url):
    try:
        return httpx.get(url, timeout=30, trust_env=False).status_code
    except httpx.TransportError:
        return None


def healthy(url):
    return status(f"{url}/healthz") == 200


@contextmanager
def running_server(*, workers=1, env=None, port=None, constants=None):
    """Serve the test database on loopback, and give the base URL. Use with transactional_db.

    `constants` replaces some, by dotted name, in a server with one worker.
    """
    port = port or free_port()
    url = f"http://127.0.0.1:{port}"
    serve = f"from talishar_site.hosting.server import run; run('127.0.0.1', {port}, {workers})"
    if constants:
        patches = "".join(f"patch({name!r}, {to!r}).start(); " for name, to in constants.items())
        serve = f"import django; django.setup(); from unittest.mock import patch; {patches}{serve}"
    process = subprocess.Popen(
        [sys.executable, "-c", serve],
        cwd=ROOT,
        env={
            **os.environ,
            "DJANGO_SETTINGS_MODULE": "tests.settings",
            "DJANGO_ALLOW_ASYNC_UNSAFE": "",
            "TALISHAR_TEST_SERVER": "1",
            "DATABASE_URL": Cluster(settings.DATA_DIR).url(connection.settings_dict["NAME"]),
            **(env or {}),
        },
    )
    try:
        probe = f"{url}/static/django_htmx/django-htmx.js"  # Needs no database.
        wait_until(lambda: process.poll() is not None or status(probe), "the server")
        assert process.poll() is None, "The server did not start"
        yield url
    finally:
        process.terminate()
        process.wait()


@pytest.fixture(scope="session")
def server(django_db_setup):
    with running_server() as url:
        yield url


def require(found, advice):
    """Skip for want of a program, except in CI, which must run everything."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(advice)
    return found


@pytest.fixture(scope="module")
def browser():
    """Closed after each file: while Playwright runs, no other test can start an event loop."""
    from playwright.sync_api import sync_playwright

    names = [os.environ["TALISHAR_CHROMIUM"]] if "TALISHAR_CHROMIUM" in os.environ else BROWSERS
    path = require(
        next(filter(None, map(shutil.which, names)), None),
        "Browser tests need Chrome or Chromium. Install one "
        "(Debian: apt install chromium-headless-shell), or name it in TALISHAR_CHROMIUM.",
    )
    # Beside Playwright, Django opens another connection. This one would not outlive a restart.
    connection.close()
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        # Playwright keeps an event loop in this thread, and Django takes that for async code.
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        options = ["--disable-quic", f"--host-resolver-rules=MAP {LAPTOP} 127.0.0.1"]
        chromium = playwright.chromium.launch(executable_path=path, args=options)
        yield chromium
        chromium.close()
        connection.close()


@pytest.fixture
def seats(browser, server, transactional_db):
    """Opens a browser for each person, and fails the test if any console showed an error."""
    from tests.browser.seats import Seats

    opened = Seats(browser, server)
    yield opened
    opened.close()
    # A page's last request can deadlock with the emptying of the tables. Let the request give way.
    connection.cursor().execute("SET deadlock_timeout = '30s'")
    assert opened.errors == []
