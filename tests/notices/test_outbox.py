import sys
import threading

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from notices import http_client, outbox
from notices.models import Device, Webhook
from tests.cast import text_of
from tests.notices.services import HANG, WEBHOOK, Browser
from tests.servers import wait_until


@pytest.fixture
def says(cast):
    cast.rm.does("discord", address=WEBHOOK, topics=["chat"])
    return lambda text="Hello.": cast.ben.does("say", text=text)


def test_a_site_where_nobody_opted_in_sends_nothing(skirmish, services):
    skirmish.rm.does("say", text="@everyone")
    assert services.send() == []


def test_a_roll_does_no_work_for_notices(cast, says):
    Browser().subscribe(cast.ana)
    with CaptureQueriesContext(connection) as made:
        says("@Ana [[d20]]")
    assert not [query for query in made if "notices_" in query["sql"]]


def test_a_host_can_switch_it_all_off(cast, services, says, settings):
    Browser().subscribe(cast.ana)
    settings.SEND_NOTICES = False
    says("@Ana")
    assert services.send() == []
    assert "switched notices off" in text_of(cast.ana.client.get("/notices/"))
    assert Browser().offer(cast.ben).status_code == 422
    assert "switched notices off" in cast.rm.is_refused("discord", address=WEBHOOK)


@pytest.mark.parametrize(
    ("status", "headers", "goes_again"),
    [
        (429, {"Retry_After": "300.5"}, True),
        (503, {"Retry_After": "300"}, True),
        (200, {"X_RateLimit_Remaining": "0", "X_RateLimit_Reset_After": "300"}, False),
    ],
)
def test_it_waits_as_long_as_it_is_asked(services, says, later, status, headers, goes_again):
    services.will_answer(status, **headers)
    says("One.")
    services.send()
    says("Two.")
    later(seconds=240)
    assert services.send() == []
    later(seconds=62)
    assert services.posts() == ["**Ben**: One.\n" * goes_again + "**Ben**: Two."]


def test_it_backs_off_and_at_last_gives_up(cast, services, says, later, monkeypatch):
    monkeypatch.setattr(outbox, "MOST_FAILURES", 5)
    says()
    tried = []
    for step in range(40):
        services.will_answer(500, Retry_After="nonsense")
        tried += [step] * len(services.send())
        later(seconds=15)
    assert tried == [0, 1, 3, 7, 15]
    assert "Posting to Discord has stopped" in text_of(cast.rm.client.get("/"))


def test_a_dead_address_is_forgotten_and_its_owner_told(cast, services, says, later):
    Browser().subscribe(cast.ana)
    services.will_answer(410), services.will_answer(404)
    says("@Ana")
    assert len(services.send()) == 2
    says("@Ana again")
    later(days=1)
    assert services.send() == []
    assert Device.objects.get().address == Webhook.objects.get().address == ""
    assert "have stopped" in text_of(cast.ana.client.get("/"))
    assert "no longer accepts" in cast.rm.read("discord")
    cast.rm.does("discord", address=WEBHOOK, topics=["chat"])
    says("Back.")
    assert services.posts() == ["**Ben**: Back."]


@pytest.mark.parametrize("status", [307, 400])
def test_a_redirect_is_not_followed_and_a_refused_post_blocks_no_other(services, says, status):
    services.will_answer(status, Location=f"{services.url}/elsewhere")
    says("One.")
    assert len(services.send()) == 1
    says("Two.")
    assert services.posts() == ["**Ben**: Two."]


def test_a_stored_address_is_checked_again_as_it_is_used(services, says):
    Webhook.objects.update(address=services.url)
    says()
    assert services.send() == []


def test_a_service_that_hangs_is_hung_up_on_and_tried_again(services, says, later, monkeypatch):
    services.answers.append(HANG)
    says()
    with monkeypatch.context() as patch:
        patch.setattr(http_client, "TIMEOUT_SECONDS", 0.5)
        services.send()
    wait_until(lambda: services.requests, "the request")
    later(minutes=1)
    assert services.posts() == ["**Ben**: Hello."]


def test_what_a_killed_worker_held_is_sent_by_the_next(services, says, later, monkeypatch):
    says()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):  # noqa: PT012
        patch.setattr(http_client, "send", lambda *_: sys.exit())
        services.send()
    assert services.send() == []
    later(minutes=2)
    assert services.posts() == ["**Ben**: Hello."]


def test_two_workers_send_once_and_play_goes_on_while_discord_hangs(
    transactional_db, cast, services, says, monkeypatch
):
    monkeypatch.setattr(outbox, "TICK_SECONDS", 0.05)
    monkeypatch.setattr(http_client, "TIMEOUT_SECONDS", 120)
    phone, threads = Browser(), threading.active_count()
    phone.subscribe(cast.ana)
    services.answers.append(HANG)
    with outbox.in_background(), outbox.in_background():
        try:
            says()
            wait_until(lambda: services.requests, "the post")
            for number in range(1, 4):
                says(f"@Ana [[d20]] {number}")
                wait_until(lambda n=number: len(phone.reads(services.requests)) == n, "a push")
        finally:
            services.released.set()
    assert len(services.requests) == 4
    wait_until(lambda: threading.active_count() <= threads, "its threads to end")
