from datetime import timedelta

import pytest
from django.utils import timezone

from campaigns.log.paging import latest_key
from campaigns.models import Member
from campaigns.viewer import Viewer


@pytest.fixture(autouse=True)
def _nothing_leaves(services):
    pass


@pytest.fixture
def later(monkeypatch):
    """`later(hours=1)` moves the site's clock on."""
    real, ahead = timezone.now, [timedelta(0)]
    monkeypatch.setattr(timezone, "now", lambda: real() + sum(ahead, timedelta(0)))
    return lambda **span: ahead.append(timedelta(**span))


def looks(person, screen="laptop", **more):
    """As a page that shows all of the log reports it. Gives what was new."""
    read = latest_key(Viewer(Member.objects.get(pk=person.member.pk)))
    fields = {"screen": screen, "read": read, "looking": "true"} | more
    fields = {name: value for name, value in fields.items() if value is not None}
    return person.post("looking", query="news", **fields).json()


def leaves(person, screen="laptop"):
    return looks(person, screen, looking=None)


def in_days(days):
    return f"{timezone.now() + timedelta(days):%Y-%m-%dT%H:%M}"
