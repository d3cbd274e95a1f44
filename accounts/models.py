from typing import ClassVar

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models import Value
from django.db.models.functions import Lower
from django.utils import timezone

from accounts import names

NAME_TAKEN = "Someone here already has that name."


class UserManager(BaseUserManager["User"]):
    def named(self, name: str) -> models.QuerySet["User"]:
        """Whoever has this name, in any case."""
        return self.alias(folded=Lower("username")).filter(folded=Lower(Value(names.tidy(name))))

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.named(username or "").get()

    def create_user(
        self, username: str, password: str | None = None, *, is_host: bool = False
    ) -> "User":
        user = self.model(username=names.tidy(username), is_host=is_host)
        user.set_password(password)
        user.save()
        return user

    def create_superuser(self, username: str, password: str | None = None) -> "User":
        """For Django's `createsuperuser`, which here makes a host."""
        return self.create_user(username, password, is_host=True)


class User(AbstractBaseUser):
    username = models.CharField(
        "name",
        max_length=names.LONGEST,
        unique=True,
        validators=[names.validate],
        error_messages={"unique": NAME_TAKEN},
    )
    is_host = models.BooleanField(default=False)
    date_joined = models.DateTimeField(default=timezone.now)
    reset_links = models.PositiveIntegerField(
        db_default=0, default=0, help_text="How many have been made. Each ends the one before."
    )

    objects: ClassVar[UserManager] = UserManager()

    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_name_in_any_case", violation_error_message=NAME_TAKEN
            )
        ]


class Site(models.Model):
    """The host's choices for the whole site, in a single row."""

    id = models.PositiveSmallIntegerField(primary_key=True, default=1)
    open_sign_up = models.BooleanField(default=False)
    setup_digest = models.CharField(
        max_length=64, blank=True, help_text="Of the token in the link that creates the host."
    )

    class Meta:
        constraints = [models.CheckConstraint(condition=models.Q(id=1), name="one_site")]

    @classmethod
    def load(cls) -> "Site":
        return cls.objects.first() or cls()
