"""Several workers on one port, and connections to Postgres that end while they are idle."""

import socket
from contextlib import ExitStack

import psutil
import pytest
from django.db import connection

from tests.servers import healthy, running_server, status, wait_until

pytestmark = pytest.mark.slow


def holder_of(client):
    """The process at the other end, once the usher has let go of it."""

    def holders():
        return [
            process
            for process in psutil.Process().children(recursive=True)
            if process.is_running() and process.status() != psutil.STATUS_ZOMBIE
            for link in process.net_connections()
            if tuple(link.raddr) == client.getsockname()
        ]

    return wait_until(lambda: len(found := holders()) == 1 and found, "one holder")[0]


def test_a_campaign_stays_with_one_worker_which_is_replaced_if_it_dies(transactional_db):
    with running_server(workers=2) as url, ExitStack() as clients:
        address = "127.0.0.1", int(url.rpartition(":")[2])
        clients.enter_context(socket.create_connection(address))  # This one never speaks.

        def worker_for(path):
            client = clients.enter_context(socket.create_connection(address, timeout=60))
            client.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            assert client.recv(12) == b"HTTP/1.1 302"
            return holder_of(client)

        odd = {worker_for(f"/campaigns/7/{page}") for page in ("", "history/", "members/", "")}
        even = {worker_for("/campaigns/8/") for _ in range(3)}
        assert len(odd) == len(even) == 1
        assert odd != even

        [dead] = odd
        dead.kill()
        assert worker_for("/campaigns/7/") not in odd | even
        assert {worker_for("/campaigns/8/")} == even


def test_the_first_request_after_postgres_hangs_up_is_answered(transactional_db):
    with running_server() as url, connection.cursor() as cursor:
        assert healthy(url)
        cursor.execute(
            "SELECT count(pg_terminate_backend(pid, 10000)) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
            " AND application_name <> 'talishar listener'"
        )
        assert cursor.fetchone()[0] > 0
        assert status(f"{url}/healthz") == 200
