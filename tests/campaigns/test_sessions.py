"""A process remembers the sessions that it has read, and never takes that for the truth."""

from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.utils import timezone

from accounts.models import User
from accounts.sessions import SessionStore, users_of

ENDINGS = {
    "deleted": lambda: Session.objects.all().delete(),
    "expired": lambda: Session.objects.update(expire_date=timezone.now() - timedelta(minutes=1)),
    "emptied": lambda: Session.objects.update(session_data=SessionStore().encode({})),
    "new password": lambda: User.objects.update(password="another"),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_session_in_use_ends_at_once(cast, ending):
    assert [cast.ana.get("table").status_code for _ in range(2)] == [200, 200]
    ENDINGS[ending]()

    assert cast.ana.get("table").status_code == 302


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_session_known_from_its_socket_ends_at_once(cast, ending):
    assert users_of([cast.ana.client.session.session_key]) == [cast.ana.member.user_id]
    ENDINGS[ending]()

    assert cast.ana.get("table").status_code == 302


def test_a_campaigns_page_is_not_left_in_a_cache(cast):
    assert {"no-store", "private"} <= set(cast.ana.get("table")["Cache-Control"].split(", "))


def test_a_session_is_read_as_it_was_last_saved(cast):
    key = cast.ana.client.session.session_key
    for colour in ("red", "blue"):
        session = SessionStore(key)
        session["colour"] = colour
        session.save()

        assert [SessionStore(key)["colour"] for _ in range(2)] == [colour, colour]
