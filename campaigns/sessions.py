"""Django's sessions and its check of who is signed in, which every request begins with.

Both still ask the database each time, so signing out ends access at once.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from django.contrib import auth
from django.contrib.auth import middleware
from django.contrib.sessions.backends import db
from django.contrib.sessions.backends.base import SessionBase
from django.contrib.sessions.models import Session
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject

from accounts.models import User
from campaigns.sql import Lookup, given

_session = Lookup(lambda: Session.objects.filter(pk=given("key"), expire_date__gt=Now()))
_user = Lookup(lambda: User.objects.filter(pk=given("pk")))


class SessionStore(db.SessionStore):
    """Its name is part of the salt with which stored sessions were signed."""

    def __init__(self, session_key: str | None = None, stored: str = "") -> None:
        super().__init__(session_key)
        self._stored = stored

    def load(self) -> dict[str, Any]:
        key = self.session_key
        if not self._stored and key and key.isalnum() and (found := _session(key=key)):
            return self.decode(found.session_data)
        return self.decode(self._stored) if self._stored else super().load()


class AuthenticationMiddleware(middleware.AuthenticationMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        request.user = SimpleLazyObject(lambda: user_of(request.session))  # type: ignore[assignment]


def user_of(session: SessionBase, known: Mapping[int, User] | None = None) -> Any:
    """Anything but a session in good order is left to Django."""
    pk, proof = int(session.get(auth.SESSION_KEY, 0)), session.get(auth.HASH_SESSION_KEY, "")
    user = pk and ((known or {}).get(pk) or _user(pk=pk))
    if user and constant_time_compare(proof, user.get_session_auth_hash()):
        return user
    request = HttpRequest()
    request.session = session
    return auth.get_user(request)


def users_of(keys: Sequence[str]) -> list[int | None]:
    """Who is signed in with each of a crowd's sessions, in two queries."""
    stored = Session.objects.filter(pk__in=[*filter(str.isalnum, keys)], expire_date__gt=Now())
    sessions = {
        key: SessionStore(key, data) for key, data in stored.values_list("pk", "session_data")
    }
    users = User.objects.in_bulk([each.get(auth.SESSION_KEY) for each in sessions.values()])
    return [user_of(sessions[key], users).pk if key in sessions else None for key in keys]
