"""Changes to an account that other apps must hear of."""

from django.contrib.auth.tokens import default_token_generator
from django.db import transaction
from django.urls import reverse

from accounts import attempts
from accounts.models import User
from accounts.signals import access_ended, account_deleting
from rules.refusal import Refusal


def set_password(user: User, password: str) -> None:
    """This ends every session and reset link that the user has."""
    user.set_password(password)
    user.save(update_fields=["password"])
    attempts.forgive(user)
    access_ended.send(User, user_id=user.pk)


def reset_link(user: User) -> str:
    return reverse("password-reset", args=[user.pk, default_token_generator.make_token(user)])


def delete(user: User) -> None:
    user_id = user.pk
    with transaction.atomic():
        hosts = list(User.objects.filter(is_host=True).select_for_update())
        if hosts == [user]:
            raise Refusal("The site needs a host. Make someone else a host first.")
        account_deleting.send(User, user=user)
        user.delete()
    access_ended.send(User, user_id=user_id)
