"""Who may hold a socket, and what ends one."""

import socket
import time
from urllib.parse import urlsplit

import pytest
from django.db import connection

from campaigns.log.events import EntryKind
from play.live.consumer import MOST_SOCKETS_EACH
from tests.cast import PASSWORD, Cast, Person
from tests.live.screens import HEARTBEAT, PATIENCE
from tests.planting import write
from tests.servers import running_server, wait_until

ENDINGS = {
    "removal": lambda cast: cast.rm.does("member-remove", cast.ana.member),
    "leaving": lambda cast: cast.ana.does("member-remove", cast.ana.member),
    "signing out": lambda cast: cast.ana.client.post("/accounts/logout/"),
    "a new password": lambda cast: Person(cast.ana.member).client.post(
        "/accounts/password/", {"current_password": PASSWORD, "password": "rope-and-lantern"}
    ),
    "deleting the account": lambda cast: cast.ana.client.post(
        "/accounts/delete/", {"current_password": PASSWORD}
    ),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_when_access_ends_its_sockets_close_and_no_others(cast, load, ending):
    hers = [load(cast.ana).connect(), load(cast.ana, "sheet", cast.fighter).connect()]
    his = load(cast.ben).connect()
    ENDINGS[ending](cast)
    for screen in hers:
        screen.read_until_closed()
        assert screen.received == [{}]
        assert screen.refusal().status_code == 403
    cast.rm.does("say", text="And then")
    his.read_until(cast.last.key)
    assert his.matches_a_reload()


def test_another_device_is_let_back_in_after_a_signing_out(cast, load):
    laptop = load(Person(cast.ana.member)).connect()
    cast.ana.client.post("/accounts/logout/")
    laptop.read_until_closed()
    assert laptop.connect().received == [{}, {}]


def test_deleting_a_campaign_closes_its_sockets(cast, load):
    other = Cast("talishar", "2")
    screens, elsewhere = [load(p).connect() for p in (cast.rm, cast.ana)], load(other.ana).connect()
    cast.rm.does("campaign-delete", name="The Salt Road")
    for screen in screens:
        screen.read_until_closed()
        assert screen.refusal().status_code == 403
    other.rm.does("say", text="Still here")
    elsewhere.read_until(other.last.key)


def test_an_rm_who_is_demoted_can_no_longer_look_as_a_player(cast, load):
    cast.rm.does("member-role", cast.ben.member, role="rm")
    screen = load(cast.ben, query=f"as={cast.ana.member.key}").connect()
    cast.rm.does("member-role", cast.ben.member, role="player")
    screen.read_until_closed()
    assert screen.received == [{}]


@pytest.mark.parametrize("origin", ["http://elsewhere.example", "http://127.0.0.1:1", "null", None])
def test_another_sites_page_gets_no_socket(cast, load, origin):
    assert load(cast.ana).refusal(origin=origin).status_code == 403


def test_a_socket_shows_only_what_a_page_would(cast, load):
    screen, updates = load(cast.ana), cast.ana.url("updates")
    own, outsider = screen.session, Cast("talishar", "2").rm.client.cookies["sessionid"].value
    for screen.session, screen.live in [
        ("", f"{updates}?"),
        (outsider, f"{updates}?"),
        (own, f"{updates}?as={cast.rm.member.key}"),
        (own, f"{updates}?sheet={cast.mage.key}"),
        (own, f"{updates}?sheet=%00"),
        (own, f"/campaigns/{10**30}/updates/?"),
        (own, "/nowhere/?"),
    ]:
        assert screen.refusal().status_code == 403


def test_a_socket_that_talks_is_closed(cast, load):
    screen = load(cast.ana).connect()
    screen.socket.send("2d6")
    assert screen.read_until_closed().rcvd.code == 1000


def test_one_account_has_only_so_many_sockets(cast, load):
    screens = [load(cast.ana).connect() for _ in range(MOST_SOCKETS_EACH)]
    extra = load(cast.ana)
    refusal = extra.refusal()
    assert (refusal.status_code, refusal.body) == (429, b"You have 20 pages open already.")
    assert extra.poll() == {}
    assert load(cast.ben).connect().received == [{}]
    screens[0].socket.send("")
    screens[0].read_until_closed()
    assert extra.connect().received == [{}, {}]


def test_when_the_listener_is_cut_off_screens_are_dropped_and_come_back(cast, load):
    screen = load(cast.ana).connect()
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid) FROM pg_stat_activity"
            " WHERE datname = current_database() AND application_name = 'talishar listener'"
        )
        assert cursor.rowcount
    screen.read_until_closed()
    cast.ben.does("say", text="Unheard")
    assert screen.connect().cursor == cast.last.key
    cast.ben.does("say", text="Heard")
    screen.read_until(cast.last.key)
    assert screen.matches_a_reload()


@pytest.fixture(scope="module")
def hasty(django_db_setup):
    waits = {
        "play.live.hub.HEARTBEAT_SECONDS": 0.2,
        "talishar_site.hosting.server.STALL_SECONDS": 1,
    }
    with running_server(constants=waits) as url:
        yield url


def test_a_quiet_table_has_a_heartbeat_that_loses_no_news(cast, load, hasty):
    screen = load(cast.ana, server=hasty).connect()
    assert [screen.socket.recv(PATIENCE) for _ in range(2)] == [HEARTBEAT] * 2
    cast.ben.does("say", text="2d6")
    assert screen.read()["cursor"] == cast.last.key


@pytest.mark.skipif(not hasattr(socket, "TCP_INFO"), reason="Reads Linux's state of a connection")
def test_a_client_that_stops_reading_is_cut_off_and_the_rest_play_on(cast, load, hasty):
    # Small buffers, so that it takes kilobytes and not megabytes to fill them.
    narrow = socket.socket()
    narrow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
    narrow.setsockopt(socket.IPPROTO_TCP, socket.TCP_MAXSEG, 536)
    narrow.connect(("127.0.0.1", urlsplit(hasty).port))
    stalled = load(cast.ana, server=hasty).connect(sock=narrow, max_queue=1, ping_interval=None)
    reading = load(cast.ben, server=hasty).connect()
    had = stalled.keys

    said = []
    for _ in range(20):
        with write(cast.rm.member) as action:
            said.append(action.note(EntryKind.CHAT, "A speech", "words " * 5000).key)
        reading.read_until(said[-1])

    def is_cut_off():
        """Found without reading: a connection that the server has let go of answers by a reset."""
        time.sleep(2)  # Each packet from the client restarts the server's timer.
        try:
            stalled.socket.pong()
        except Exception:
            return True
        return narrow.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, 1) != b"\x01"

    # Well within the 40 seconds after which an unanswered ping would end it anyway.
    wait_until(is_cut_off, "the server to let go", 30)
    assert stalled.connect().keys == had + said
