from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.tokens import PasswordResetTokenGenerator

from accounts.models import User


class ResetTokens(PasswordResetTokenGenerator):
    """Only the newest link works."""

    def _make_hash_value(self, user: AbstractBaseUser, timestamp: int) -> str:
        assert isinstance(user, User)
        # A count of 0 adds nothing, so that links made before the field existed still work.
        issued = f":{user.reset_links}" if user.reset_links else ""
        return super()._make_hash_value(user, timestamp) + issued


reset_tokens = ResetTokens()
