"""The advisory lock that an import holds on the journal, so that play can go on meanwhile.

Whoever else would write to the journal is refused, and never made to wait: they hold the
campaign's lock, so every roll would wait behind them.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction

from campaigns import notify
from campaigns.locking import lock
from campaigns.models import Campaign
from journal import table_cache
from rules.refusal import Refusal


def insist_free(campaign: Campaign) -> None:
    """Call it before writing a page, a link or a picture. No import then starts until commit."""
    if not _advisory("pg_try_advisory_xact_lock_shared", campaign):
        raise Refusal(
            "Notes are being imported into the journal, so nothing was changed. "
            "Wait a moment, then try again."
        )


def begin_edit(campaign: Campaign) -> None:
    """Call it before changing pages. It also invalidates the caches, so open screens update."""
    insist_free(campaign)
    table_cache.changed(campaign)


@contextmanager
def exclusively(campaign: Campaign) -> Iterator[None]:
    """The import's transaction. It takes the campaign's lock only at the end, to commit."""
    with transaction.atomic():
        _advisory("pg_advisory_xact_lock", campaign)
        yield
        # Checking thousands of foreign keys takes a while, so it is done before the lock.
        connection.check_constraints()
        # Without the lock, a request could read a page before this commit and save it afterwards.
        table_cache.changed(lock(campaign.pk))
        notify.campaign_changed(campaign.pk)


def _advisory(function: str, campaign: Campaign) -> bool:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {function}(hashtextextended(%s, 0))", [f"journal {campaign.pk}"])
        return bool(cursor.fetchone()[0])
