import pytest
from django.test import Client

from accounts.models import User
from accounts.signals import access_ended
from tests.site.install import PASSWORD


@pytest.fixture
def eowyn(db):
    return User.objects.create_user("Éowyn d'Or", PASSWORD)


@pytest.fixture
def site_host(db):
    return User.objects.create_user("Host", PASSWORD, is_host=True)


@pytest.fixture
def device():
    def signed_in(user):
        client = Client()
        client.force_login(user)
        return client

    return signed_in


@pytest.fixture
def ended():
    """The ids of users whose sockets would have been closed."""
    ids = []

    def note(user_id, **kwargs):
        ids.append(user_id)

    access_ended.connect(note)
    yield ids
    access_ended.disconnect(note)
