"""What the server does for itself, and what the host's page says of it."""

import os
import time
from datetime import timedelta

import pytest

from accounts.models import User
from journal.models import Image
from talishar_site.hosting import autobackups, disk, media
from talishar_site.hosting.postgres.programs import PostgresError
from tests.journal.desk import upload

DAY = 24 * 60 * 60


@pytest.fixture(autouse=True)
def site(settings, tmp_path):
    settings.DATA_DIR, settings.MEDIA_ROOT = tmp_path, tmp_path / "media"


@pytest.fixture
def host_page(db, client):
    client.force_login(User.objects.create_user("Host", is_host=True))
    return lambda: " ".join(client.get("/accounts/host/").text.split())


def age(file, days):
    os.utime(file, (time.time() - days * DAY,) * 2)


def test_the_host_sees_the_last_backups_age(host_page):
    assert "No backup yet" in host_page()
    autobackups.daily()
    first = autobackups.newest()
    autobackups.daily()
    assert list(autobackups.folder().iterdir()) == [first]
    assert "overdue" not in host_page()
    age(first, 3)
    assert "3 days ago" in host_page()
    assert "overdue" in host_page()


def test_the_host_sees_why_a_backup_failed_until_one_works(host_page, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("talishar_site.hosting.postgres.dumps.is_complete", lambda dump: False)
        with pytest.raises(PostgresError):
            autobackups.daily()
    assert "pg_dump stopped before the end" in host_page()
    autobackups.daily()
    assert "failed" not in host_page()


def test_backups_can_be_turned_off(host_page, settings):
    settings.BACKUPS_KEPT = 0
    autobackups.daily()
    assert autobackups.newest() is None
    assert "turned off" in host_page()


@pytest.mark.parametrize(("megabytes", "warned"), [(900, True), (1100, False)])
def test_the_host_is_warned_of_a_low_disk(host_page, monkeypatch, megabytes, warned):
    monkeypatch.setattr(disk, "free", lambda: megabytes * disk.MB)
    assert ("nearly full" in host_page()) is warned


def test_a_picture_with_no_row_is_set_aside_and_returns_with_it(cast):
    image = Image.objects.get(key=upload(cast.ana))
    Image.objects.update(file="")
    media.tidy(grace=timedelta(hours=1))
    assert media.files() == {image.file.name}
    media.tidy(grace=timedelta(0))
    assert not media.files()
    image.save()
    media.tidy(grace=timedelta(0))
    assert cast.ana.get("image", image.key).status_code == 200


def test_what_is_set_aside_goes_after_a_month(db, tmp_path):
    (tmp_path / "media/images").mkdir(parents=True)
    (tmp_path / "media/images/a.webp").touch()
    age(tmp_path / "media/images/a.webp", 100)
    for _ in range(2):
        media.tidy(grace=timedelta(0))
    age(tmp_path / "strays/images/a.webp", 31)
    media.tidy(grace=timedelta(0))
    assert not list(tmp_path.rglob("*.webp"))
