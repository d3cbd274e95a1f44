"""Several workers on one port, and connections to Postgres that end while they are idle."""

from contextlib import suppress

import psutil
import pytest
from django.db import connection

from tests.servers import healthy, running_server, status, wait_until

pytestmark = pytest.mark.slow


def test_a_worker_that_dies_is_replaced(transactional_db):
    others = set(psutil.Process().children(recursive=True))

    def workers():
        ours = set(psutil.Process().children(recursive=True)) - others
        with suppress(psutil.Error):
            return {each for each in ours if "--multiprocessing-fork" in each.cmdline()}
        return set()

    with running_server(workers=2) as url:
        first = workers()
        assert len(first) == 2
        next(iter(first)).kill()
        wait_until(lambda: workers() - first, "a new worker")
        assert healthy(url)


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
