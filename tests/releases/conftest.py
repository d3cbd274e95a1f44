from contextlib import contextmanager
from pathlib import Path

import pytest
from django.core.management import call_command
from django.db import connection
from django.test import override_settings

from campaigns.models import Campaign
from talishar_site.hosting import backups
from tests.cast import Cast, Person

VERSION_1, VERSION_2 = (Path(__file__).parent / number for number in "12")


@contextmanager
def restored(release, media):
    """A release's backup, in a database of its own that has not been migrated."""
    usual = connection.settings_dict["NAME"]

    def switch(name):
        connection.close()
        connection.settings_dict["NAME"] = name

    with override_settings(MEDIA_ROOT=media):
        connection.cursor().execute("CREATE DATABASE released")
        switch("released")
        try:
            backups.restore(release / "backup.zip")
            yield
        finally:
            switch(usual)
            connection.cursor().execute("DROP DATABASE released WITH (FORCE)")


@pytest.fixture(scope="module")
def upgraded(release, django_db_setup, django_db_blocker, tmp_path_factory):
    """The backup of the module's `release`, restored and migrated."""
    with django_db_blocker.unblock(), restored(release, tmp_path_factory.mktemp("media")):
        call_command("migrate", verbosity=0)
        yield


@pytest.fixture
def resumed(upgraded, db):
    """Gives the cast of one of its campaigns. Ana plays the `fighter`."""

    def resume(game):
        cast = Cast.__new__(Cast)
        seats = Campaign.objects.get(game=game).members.order_by("pk")
        cast.rm, cast.ana, cast.ben = map(Person, seats[:3])
        cast.fighter = cast.ana.member.characters.get()
        return cast

    return resume
