"""What one table does to another, on a real server. How long it takes is for the benchmark."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event

import psycopg
import pytest
from django.db import connection

from common.heavy import queues
from talishar_site.hosting.postgres import client
from tests.cast import Cast
from tests.journal.desk import picture
from tests.live.screens import Screen
from tests.servers import wait_until
from tests.site.install import Visitor

pytestmark = pytest.mark.django_db(transaction=True)
CROWD = 25  # More than the pool has connections.


def tab(server, person):
    cookies = {"sessionid": person.client.cookies["sessionid"].value}
    visitor = Visitor(server, cookies=cookies, verify=False)
    visitor.cookies.set("csrftoken", "t" * 32, visitor.base_url.host)
    visitor.headers["X-CSRFToken"] = "t" * 32
    return visitor


@contextmanager
def stuck(statement):
    """Requests that need what this locks are as slow as the test likes."""
    with psycopg.connect(**client.parameters()) as db:
        db.execute(statement)
        yield


def blocked():
    with connection.cursor() as cursor:
        cursor.execute("SELECT count(*) FROM pg_locks WHERE NOT granted")
        return cursor.fetchone()[0]


def test_a_crowd_at_one_table_leaves_connections_for_the_others(server):
    noisy, quiet = Cast.talishar(), Cast("talishar", "2")
    with tab(server, noisy.ana) as crowd, ThreadPoolExecutor(2 * CROWD) as pool:
        lock = f"SELECT FROM campaigns_campaign WHERE id = {noisy.campaign.pk} FOR UPDATE"
        with stuck(f"LOCK journal_page; {lock}"), tab(server, quiet.rm) as rm:
            pages = [pool.submit(crowd.get, noisy.ana.url("journal")) for _ in range(CROWD)]
            says = [
                pool.submit(crowd.act, noisy.ana.url("say"), to="", text="Hi") for _ in range(CROWD)
            ]
            wait_until(lambda: blocked() >= 4, "the crowd")
            for _ in range(10):
                assert rm.act(quiet.rm.url("say"), to="", text="2d6").status_code == 204
            assert blocked() == 4
        assert {page.result().status_code for page in pages} == {200}
        assert {say.result().status_code for say in says} == {204}


def test_pictures_that_wait_hold_up_no_play_even_at_their_own_table(server, cast):
    with tab(server, cast.ana) as ana, ThreadPoolExecutor(12) as pool:
        url, files = cast.ana.url("image-new"), {"picture": picture().read()}
        with queues.PICTURES.turn():
            uploads = [pool.submit(ana.post, url, files=files) for _ in range(12)]
            wait_until(lambda: ana.get("/progress/").json(), "the uploads")
            for _ in range(10):
                assert ana.act(cast.ana.url("say"), to="", text="2d6").status_code == 204
            assert not any(upload.done() for upload in uploads)
        assert {upload.result().status_code for upload in uploads} == {200}


@pytest.mark.slow
def test_a_pool_that_is_all_lent_is_called_busy_and_not_an_outage(server):
    casts = [Cast("talishar", str(n)) for n in range(6)]
    # Error pages use the database too. If one kept its connection, fewer than ten would be left.
    with tab(server, casts[0].rm) as rm, tab(server, casts[0].ana) as ana:
        assert rm.get(casts[0].rm.url("page", "nothing")).status_code == 404
        assert ana.get(casts[0].ana.url("give")).status_code == 403
    with ThreadPoolExecutor(12) as pool, stuck("LOCK journal_page"):
        for cast in 2 * casts:
            pool.submit(tab(server, cast.rm).get, cast.rm.url("journal"))
        wait_until(lambda: blocked() == 10, "the pool to run out")
        with Visitor(server) as visitor:
            health = visitor.get("/healthz")
    assert (health.status_code, "busy" in health.text) == (503, True)


@pytest.mark.slow
def test_those_at_play_are_told_when_their_campaign_is_deleted(server, skirmish):
    cast, deleted, answers = skirmish, Event(), []
    urls = [cast.ana.url(route) for route in ("table", "updates", "journal", "history")]
    urls += [cast.ana.url("sheet", cast.fighter), cast.ana.url("say")]

    def play(url):
        with tab(server, cast.ana) as ana:
            while True:
                last = deleted.is_set()
                answer = ana.act(url, to="", text="2d6") if "say" in url else ana.get(url)
                answers.append(answer.status_code)
                if last:
                    return answer

    screen = Screen(server + urls[0], cast.ana.client.cookies["sessionid"].value).connect()
    with tab(server, cast.rm) as rm, ThreadPoolExecutor(len(urls)) as pool:
        players = [pool.submit(play, url) for url in urls]
        try:
            wait_until(lambda: len(answers) > 12 and {200, 204} <= {*answers}, "play")
            assert rm.act(cast.rm.url("campaign-delete"), name=cast.campaign.name).is_success
        finally:
            deleted.set()
    assert {player.result().status_code for player in players} == {404}
    assert set(answers) == {200, 204, 404}
    screen.read_until_closed()
    assert screen.refusal().status_code == 403
