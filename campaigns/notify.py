"""Postgres notifications to every server process, delivered when the transaction commits."""

import json
from typing import Any

from common import sql

CHANNEL = "talishar"
CAMPAIGN, USER, BROADCAST = "campaign", "user", "broadcast"
# `campaign_changed` as a subquery, to save a round trip. It also sends the new revision.
ANNOUNCEMENT = f"""(
    SELECT pg_notify('{CHANNEL}', concat_ws(' ', '{CAMPAIGN}', id, revision))
    FROM campaigns_campaign WHERE id = %s
)"""


def campaign_changed(campaign_id: int) -> None:
    _notify(f"{CAMPAIGN} {campaign_id}")


def broadcast(campaign_id: int, news: dict[str, Any]) -> None:
    """In place of `campaign_changed`, for a small change that every member may know of.

    It is sent to their sockets unfiltered, with no query. Their panels are updated a second later.
    """
    _notify(f"{BROADCAST} {campaign_id} {json.dumps({'flash': news})}")


def access_ended(user_id: int) -> None:
    _notify(f"{USER} {user_id}")


def _notify(payload: str) -> None:
    sql.fetch("SELECT pg_notify(%s, %s)", [CHANNEL, payload])
