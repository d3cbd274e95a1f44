"""Version 2's links by an alias lose their targets, so that no player learns the alias."""

import pytest
from django.core.management import call_command

from journal.models import Link, Page, Revision
from tests.releases.conftest import VERSION_2, restored
from transfer.upgrades import to_version_3

BODY = "---\naliases: [The Lich King, Tom, Old Tom]\n---\nA fisherman."
NAMES = ("the lich king", "tom", "old tom")  # An alias, a former title, and the title.


def test_in_a_file():
    held = dict.fromkeys(NAMES, "page:t")
    tables = {
        "pages": [{"key": "t", "title": "Old Tom", "body": BODY}],
        "revisions": [{"page": "t", "title": "Tom", "links": {"body": held}}],
        "links": [{"name": name, "target": target} for name, target in held.items()],
    }
    links, [revision] = (to_version_3.table(tables.get, "", t) for t in ("links", "revisions"))
    assert [link["target"] for link in links] == ["", "page:t", "page:t"]
    assert revision["links"] == {"body": {"tom": "page:t", "old tom": "page:t"}}


@pytest.mark.slow
def test_in_a_database(django_db_setup, django_db_blocker, tmp_path):
    with django_db_blocker.unblock(), restored(VERSION_2, tmp_path):
        toms = Page.objects.filter(title="Old Tom")
        pk, key, campaign = toms.values_list("pk", "key", "campaign").first()
        held = dict.fromkeys(NAMES, f"page:{key}")
        toms.filter(pk=pk).update(aliases=NAMES)
        Revision.objects.filter(page=pk).update(title="Tom", links={"body": held})
        for name, target in held.items():
            Link.objects.create(campaign_id=campaign, name=name, leaf=name, target=target)
        call_command("migrate", "journal", "0003", verbosity=0)
        links = Link.objects.filter(source="").exclude(target="")
        del held["the lich king"]
        assert dict(links.values_list("name", "target")) == held
        assert Revision.objects.filter(page=pk).first().links == {"body": held}
