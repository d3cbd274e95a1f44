"""The lock under which a campaign changes: that of its own row, until the transaction ends."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.db import transaction

from campaigns import snapshots
from campaigns.hold import Hold
from campaigns.models import Campaign, Member
from campaigns.refusals import NotFound
from campaigns.viewer import Viewer
from common.sql import Lookup, given

_locking = Lookup(lambda: Campaign.objects.filter(pk=given("pk")).select_for_update(no_key=True))


def lock(campaign_id: int) -> Campaign:
    """Wait for the campaign's row. Whatever is read after this stays true until commit."""
    if (campaign := _locking(pk=campaign_id)) is None:
        raise NotFound
    return campaign


@contextmanager
def seated(
    campaign: Campaign, is_theirs: Callable[[Member], bool], hold: Hold | None = None
) -> Iterator[Viewer]:
    """A member of a campaign that has just been loaded, with a `hold` if it was also locked."""
    with snapshots.pinned(campaign, writing=hold is not None):
        # They may have been removed while they waited for the lock.
        seats = snapshots.SEATS.of(campaign, lambda seat: is_theirs(seat) and not seat.removed)
        if not seats:
            raise NotFound
        yield Viewer(seats[0], hold=hold)


@contextmanager
def locked(viewer: Viewer) -> Iterator[Viewer]:
    """The same member under the lock. An exception undoes all that the block wrote."""
    if not ((hold := viewer.hold) and hold.is_open):
        with Hold(hold.unsaved if hold else None) as own:
            own.is_used = True
            with seated(lock(viewer.campaign.pk), lambda seat: seat == viewer.member, own) as same:
                yield same
        return
    is_first, hold.is_used = not hold.is_used, True
    try:
        # A savepoint costs two statements, and the first command needs none. Nothing came before
        # it, so if it fails the whole transaction is rolled back, and the lock goes with that.
        with transaction.atomic(savepoint=not is_first):
            yield viewer
    except Exception:
        if is_first:
            hold.close()
        raise
