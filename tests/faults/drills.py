"""Faults against real processes. They take minutes, so they run only with `--all`, or named:

./run test tests/faults/drills.py -s
"""

import os
import signal
import socket
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.faults.audit import audited_logs
from tests.faults.club import SEATS, Watcher, play, seat_everyone
from tests.servers import free_port, healthy, wait_until
from tests.site.install import Install, Visitor

pytestmark = pytest.mark.drill
ACTIONS = 1000


@pytest.fixture
def install(tmp_path):
    install = Install(tmp_path)
    install.seats = install.call(seat_everyone)
    return install


@contextmanager
def playing(install, urls):
    """Twenty people, spread over `urls`, act and watch. Afterwards everything is checked."""
    places = [(urls[n % len(urls)], seat) for n, seat in enumerate(install.seats)]
    watchers = [Watcher(*place) for place in places]
    acknowledged, retried = [], []
    logged_before = len(install.call(audited_logs)[0])
    try:
        with ThreadPoolExecutor(SEATS) as pool:
            turns = [pool.submit(play, *p, ACTIONS // SEATS, acknowledged, retried) for p in places]
            yield lambda count: wait_until(lambda: len(acknowledged) >= count, "play", 300)
            for turn in turns:
                turn.result()
        [log] = install.call(audited_logs)
        assert len(acknowledged) == ACTIONS
        assert len(log) == logged_before + ACTIONS
        keys = install.keys = [entry["key"] for entry in log]
        wait_until(lambda: {w.screen.cursor for w in watchers} == {keys[-1]}, "every screen")
    finally:
        for watcher in watchers:
            watcher.leaving.set()
    for watcher in watchers:
        watcher.join()
        screen = watcher.screen
        # One that fell far behind started again from the newest page.
        assert screen.keys == keys[-len(screen.keys) :]
        assert len(screen.keys) > ACTIONS or any("reset" in each for each in screen.received)
        assert screen.matches_a_reload()
    print(
        f"\n{len(acknowledged)} actions logged once each, {len(set(retried))} after a retry;"
        f" {sum(w.reconnections for w in watchers)} reconnections;"
        f" {sum(len(w.screen.keys) > ACTIONS for w in watchers)} screens never started again"
    )


@contextmanager
def in_chromium(browser, install, url):
    """A page that nobody touches, which must end up showing the log."""
    seat = install.seats[1]
    with browser.new_context() as context:
        context.add_cookies([{"name": "sessionid", "value": seat["session"], "url": url}])
        page = context.new_page()
        page.goto(url + seat["table"])
        yield
        cards = page.locator("#entries > .entry")
        expect(cards.last).to_have_id(f"entry-{install.keys[-1]}", timeout=60_000)
        shown = cards.evaluate_all("cards => cards.map(card => card.id.slice(6))")
        assert shown == install.keys[-len(shown) :]
        expect(page.locator("[data-connected=socket]")).to_be_attached(timeout=60_000)


def kill(pid, *, with_children=False):
    children = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, check=False).stdout
    for each in [pid, *map(int, children.split() if with_children else ())]:
        with suppress(ProcessLookupError):
            os.kill(each, signal.SIGKILL)


def test_killing_the_server(install, browser):
    with ExitStack() as servers:
        port = str(free_port())
        server = servers.enter_context(install.serving("--port", port))
        with in_chromium(browser, install, server.url), playing(install, [server.url]) as after:
            for count in (200, 500, 800):
                after(count)
                server.stop(signal.SIGKILL)
                server = servers.enter_context(install.serving("--port", port))


def test_killing_postgres(install, browser):
    with (
        install.serving() as server,
        in_chromium(browser, install, server.url),
        playing(install, [server.url]) as after,
    ):
        for count, with_children in ((200, True), (500, False), (800, True)):
            after(count)
            kill(install.postgres_pid(), with_children=with_children)


def test_killing_both_as_a_power_cut_would(install, browser):
    with ExitStack() as servers:
        port = str(free_port())
        server = servers.enter_context(install.serving("--port", port))
        with in_chromium(browser, install, server.url), playing(install, [server.url]) as after:
            after(500)
            kill(install.postgres_pid(), with_children=True)
            server.stop(signal.SIGKILL)
            servers.enter_context(install.serving("--port", port))


def test_twenty_people_through_two_servers(install):
    with install.serving() as one, install.serving() as two, playing(install, [one.url, two.url]):
        pass


def test_killing_one_of_two_workers(install):
    with install.serving("--workers", "2") as server, playing(install, [server.url]) as after:
        after(400)
        find = ["pgrep", "-P", str(server.process.pid), "-f", "spawn_main"]
        kill(int(subprocess.check_output(find).split()[0]))


def test_requests_abandoned_half_way_use_up_nothing(install):
    """Each would keep one of the pool's ten connections if it were not cleaned up after."""
    seat = install.seats[1]
    request = f"GET {seat['table']} HTTP/1.1\r\nHost: x\r\nCookie: sessionid={seat['session']}"
    with install.serving() as server:
        for n in range(200):
            with socket.create_connection(("127.0.0.1", urlsplit(server.url).port)) as client:
                client.sendall(f"{request}\r\n\r\n".encode())
                time.sleep(n % 40 / 1000)
        assert healthy(server.url)
        with Visitor(server.url, cookies={"sessionid": seat["session"]}) as tab:
            assert tab.act(f"{seat['table']}say/", to="", text="2d6").status_code == 204
