"""The link that creates the host's account. Only whoever starts the server can read it."""

import hashlib
import secrets

from django.urls import reverse

from accounts.models import Site, User


def has_host() -> bool:
    return User.objects.filter(is_host=True).exists()


def new_link() -> str | None:
    """The path of a link that replaces any earlier one, or None once there is a host."""
    if has_host():
        return None
    token = secrets.token_urlsafe(24)
    Site.objects.update_or_create(defaults={"setup_digest": _digest(token)})
    return reverse("setup", args=[token])


def is_open(token: str) -> bool:
    return Site.objects.filter(setup_digest=_digest(token)).exists() and not has_host()


def use_up(token: str) -> bool:
    """True for just one caller, however many race."""
    return bool(Site.objects.filter(setup_digest=_digest(token)).update(setup_digest=""))


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()
