"""Faster versions of Django's session store and authentication, which every request runs.

Both still query the database each time, so signing out ends access at once.
"""

from collections.abc import Sequence
from copy import deepcopy
from threading import Lock
from typing import Any

from cachetools import LRUCache
from django.contrib import auth
from django.contrib.auth import middleware
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import Exists, QuerySet
from django.db.models.functions import Now
from django.http import HttpRequest
from django.utils.crypto import constant_time_compare
from django.utils.functional import SimpleLazyObject

from accounts.models import User
from common.sql import Lookup, given

MOST_REMEMBERED = 5000


def _live() -> QuerySet[Session]:
    return Session.objects.filter(pk=given("key"), expire_date__gt=Now())


_session = Lookup(_live)
_user = Lookup(lambda: User.objects.filter(pk=given("pk")))
_user_if_unchanged = Lookup(
    lambda: User.objects.filter(Exists(_live().filter(session_data=given("data"))), pk=given("pk"))
)
# By key, each session as it was last read: its text, its user's id and its values. One query can
# then confirm both the session and the user.
_last_read: LRUCache[str, tuple[str, int, dict[str, Any]]] = LRUCache(MOST_REMEMBERED)
_lock = Lock()


class SignedInRequest(HttpRequest):
    """The type of a request to any view that is not marked `login_not_required`."""

    user: User


class SessionStore(db.SessionStore):
    """Do not rename this class: its name is in the salt that signs stored sessions."""

    def __init__(self, session_key: str | None = None, stored: str = "") -> None:
        super().__init__(session_key)
        self._stored = stored
        self.users: dict[int, User] = {}  # By id: users fetched together with the session.

    def load(self) -> dict[str, Any]:
        key = self.session_key or ""
        if self._stored:
            return self._remembered(key, self._stored)
        with _lock:
            data, pk, session = _last_read.get(key, ("", 0, {}))
        if pk and (user := _user_if_unchanged(key=key, data=data, pk=pk)):
            self.users = {pk: user}
            return deepcopy(session)
        if not (key.isalnum() and (found := _session(key=key))):
            return super().load()
        return self._remembered(key, found.session_data)

    def _remembered(self, key: str, data: str) -> dict[str, Any]:
        session = self.decode(data)
        with _lock:
            _last_read[key] = data, int(session.get(auth.SESSION_KEY, 0)), session
        return deepcopy(session)


class AuthenticationMiddleware(middleware.AuthenticationMiddleware):
    def process_request(self, request: HttpRequest) -> None:
        super().process_request(request)
        request.user = SimpleLazyObject(lambda: user_of(request.session))  # type: ignore[arg-type, assignment]


def user_of(session: SessionStore) -> Any:
    """A fast path for a valid session. Every other case goes to Django's `get_user`."""
    pk, proof = int(session.get(auth.SESSION_KEY, 0)), session.get(auth.HASH_SESSION_KEY, "")
    user = pk and (session.users.get(pk) or _user(pk=pk))
    if user and constant_time_compare(proof, user.get_session_auth_hash()):
        return user
    request = HttpRequest()
    request.session = session
    return auth.get_user(request)


def users_of(keys: Sequence[str]) -> list[int | None]:
    """The id of the user of each session key, or None, in two queries."""
    stored = Session.objects.filter(pk__in=[*filter(str.isalnum, keys)], expire_date__gt=Now())
    sessions = {
        key: SessionStore(key, data) for key, data in stored.values_list("pk", "session_data")
    }
    users = User.objects.in_bulk([each.get(auth.SESSION_KEY) for each in sessions.values()])
    for session in sessions.values():
        session.users = users
    return [user_of(sessions[key]).pk if key in sessions else None for key in keys]


def sign_in(request: HttpRequest, user: User) -> None:
    """Sign in someone who has just proved who they are by other means than the sign-in form."""
    auth.login(request, user, backend="django.contrib.auth.backends.ModelBackend")
