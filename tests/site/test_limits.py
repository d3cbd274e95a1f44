from types import SimpleNamespace

import pytest
from django.test import Client

from accounts.models import Site, User
from talishar_site import limits
from tests.cast import PASSWORD


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    clock = SimpleNamespace(seconds=15)
    monkeypatch.setattr(limits, "time", lambda: clock.seconds)
    limits.counts.clear()
    return clock


def test_actions_are_limited_for_each_account(cast, settings, clock, django_assert_num_queries):
    settings.ACTIONS_PER_MINUTE = 3
    for _ in range(3):
        cast.ana.does("say", text="2d6")
    with django_assert_num_queries(1):  # The session, with its user.
        refused = cast.ana.post("say", text="2d6")
    assert (refused.status_code, refused["Retry-After"]) == (429, "45")
    assert refused.text == "That is more than 3 actions in a minute. Try again in 45 seconds."
    assert cast.ana.get("updates").status_code == 200
    cast.ben.does("say", text="From the same address")
    clock.seconds += 45
    cast.ana.does("say", text="2d6")


def test_joining_and_signing_up_share_a_limit_for_each_address(cast, settings, clock):
    settings.JOINS_PER_HOUR = 2
    Site(open_sign_up=True).save()
    invitation, cy = f"/join/{cast.campaign.invitation}/", {"username": "Cy", "password": PASSWORD}
    assert Client().post("/join/a-guess/").status_code == 404
    assert Client().post("/accounts/sign-up/", {"username": "Ana"}).status_code == 200
    for path in (invitation, "/accounts/sign-up/"):
        refused = Client().post(path, cy)
        assert refused.status_code == 429
        assert "to join from your network. Try again in 60 minutes." in refused.text
    assert not User.objects.named("Cy").exists()

    signing_in = {"username": "Ana", "password": PASSWORD}
    assert Client().post("/accounts/login/", signing_in).status_code == 302
    assert Client().post(invitation, cy, REMOTE_ADDR="127.0.0.2").status_code == 302
    clock.seconds += limits.HOUR
    assert Client().post(invitation, cy | {"username": "Di"}).status_code == 302
