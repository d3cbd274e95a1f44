from django.contrib.auth import login
from django.http import HttpRequest

from accounts.models import User


def sign_in(request: HttpRequest, user: User) -> None:
    """Sign in someone who has just proved who they are by other means than the sign-in form."""
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
