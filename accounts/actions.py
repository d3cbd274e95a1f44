"""Setting a password, making a link that resets one, and deleting an account."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.db import transaction
from django.db.models import F
from django.urls import reverse

from accounts import attempts
from accounts.models import User
from accounts.signals import (
    Vacancy,
    access_ended,
    account_deleting,
    finding_vacancies,
    password_changed,
)
from rules.refusal import Refusal


class ResetTokens(PasswordResetTokenGenerator):
    """Only the newest link works."""

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        assert isinstance(user, User)
        # A count of 0 adds nothing, so that links made before the field existed still work.
        issued = f":{user.reset_links}" if user.reset_links else ""
        return super()._make_hash_value(user, timestamp) + issued


reset_tokens = ResetTokens()


def set_password(user: User, password: str) -> None:
    """Also invalidates all of the user's sessions and reset links."""
    user.set_password(password)
    user.save(update_fields=["password"])
    attempts.forgive(user)
    password_changed.send(User, user=user)
    access_ended.send(User, user_id=user.pk)


def reset_link(user: User) -> str:
    """The path of a new link, which invalidates any earlier one."""
    User.objects.filter(pk=user.pk).update(reset_links=F("reset_links") + 1)
    user.refresh_from_db(fields=["reset_links"])
    return reverse("password-reset", args=[user.pk, reset_tokens.make_token(user)])


def vacancies(user: User) -> list[Vacancy]:
    answers: list[tuple[Any, Any]] = finding_vacancies.send(User, user=user)
    return [vacancy for _, found in answers for vacancy in found]


def delete(user: User, heirs: Mapping[int, User] | None = None) -> None:
    """`heirs` maps the id of each of the user's `vacancies` to whoever is to fill it."""
    user_id = user.pk
    with transaction.atomic():
        hosts = list(User.objects.filter(is_host=True).select_for_update())
        if hosts == [user]:
            raise Refusal("The site needs a host. Make someone else a host first.")
        account_deleting.send(User, user=user, heirs=heirs or {})
        user.delete()
    access_ended.send(User, user_id=user_id)
