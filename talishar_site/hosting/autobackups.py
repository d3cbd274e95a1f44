"""The backups that the site makes for itself, in its data directory."""

import errno
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from common.heavy import jobs, queues
from talishar_site.hosting import backups, disk

DAILY, BEFORE_MIGRATION, BEFORE_RESTORE = "daily", "before-migration", "before-restore"


def folder() -> Path:
    return Path(settings.DATA_DIR, "backups")


def make(reason: str) -> Path:
    """Back up, and keep only the last few that were made for the same reason."""
    folder().mkdir(mode=0o700, exist_ok=True)
    target = folder() / f"{reason}-{timezone.now():%Y-%m-%d-%H%M%S}.zip"
    backups.write(target)
    # The new one is excluded, since it may not sort last if the clock was put back.
    earlier = sorted(set(folder().glob(f"{reason}-*.zip")) - {target}, reverse=True)
    for old in earlier[max(settings.BACKUPS_KEPT - 1, 0) :]:
        old.unlink()
    return target


def daily() -> None:
    """Back up if a day has passed. The reason for a failure is kept for the host's page."""
    last = newest(DAILY)
    if last and abs(timezone.now() - made_at(last)) < timedelta(days=1):
        return
    if not (settings.BACKUPS_KEPT and backups.has_data()):
        return
    try:
        if last and disk.is_full(after=2 * last.stat().st_size):
            raise OSError(errno.ENOSPC, "The disk is too full for another")
        jobs.run_with_django(queues.FILES, make, DAILY)
    except Exception as error:
        with suppress(OSError):
            _failure().write_text(getattr(error, "strerror", None) or str(error))
        raise
    _failure().unlink(missing_ok=True)


def newest(reason: str = "*") -> Path | None:
    return max(folder().glob(f"{reason}-*.zip"), key=made_at, default=None)


def made_at(backup: Path) -> datetime:
    return datetime.fromtimestamp(backup.stat().st_mtime, UTC)


def last_failure() -> str:
    return _failure().read_text() if _failure().exists() else ""


def _failure() -> Path:
    return Path(settings.DATA_DIR, "backup-failure")
