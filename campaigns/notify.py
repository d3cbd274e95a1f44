"""Postgres notifications to every server process, delivered when the transaction commits."""

from typing import Any

import msgspec

from common import sql

CHANNEL = "talishar"
# `Notice.changed` can hold these two names as well as keys. ANYTHING makes it None instead.
CLOCK, LINEUP, ANYTHING = "the clock", "the lineup", "anything"
# It selects the campaign's new revision, which it also adds to the notice.
ANNOUNCEMENT = f"""(
    SELECT revision FROM revision_now() revision,
    pg_notify('{CHANNEL}', (%s || jsonb_build_object('revision', revision))::text)
)"""


class Notice(msgspec.Struct, omit_defaults=True):
    campaign: int = 0
    revision: int | None = None
    # The keys of the rows in play that differ from revision `since`, if nothing else does.
    changed: frozenset[str] | None = None
    since: int | None = None
    # A small change that every member may know of. It goes to their sockets as it is.
    flash: dict[str, Any] | None = None
    access_ended: int = 0  # A user's id.

    def then(self, later: "Notice") -> "Notice":
        """The two as one. After a gap between them, anything may have changed."""
        if self.changed is None or later.changed is None or later.since != self.revision:
            return Notice(self.campaign, later.revision)
        return Notice(self.campaign, later.revision, self.changed | later.changed, self.since)

    @property
    def text(self) -> str:
        return msgspec.json.encode(self).decode()


def campaign_changed(campaign_id: int) -> None:
    """For a change that no command made."""
    _send(Notice(campaign_id))


def access_ended(user_id: int) -> None:
    _send(Notice(access_ended=user_id))


def _send(notice: Notice) -> None:
    sql.fetch("SELECT pg_notify(%s, %s)", [CHANNEL, notice.text])
