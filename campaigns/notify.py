"""Telling every server process to look again. Listeners hear it when the transaction commits."""

import json
from typing import Any

from common import sql

CHANNEL = "talishar"
CAMPAIGN, USER, FLASH = "campaign", "user", "flash"
# `campaign_changed` as a column of another statement, and with the revision that it has reached.
ANNOUNCEMENT = f"""(
    SELECT pg_notify('{CHANNEL}', concat_ws(' ', '{CAMPAIGN}', id, revision))
    FROM campaigns_campaign WHERE id = %s
)"""


def campaign_changed(campaign_id: int) -> None:
    _notify(f"{CAMPAIGN} {campaign_id}")


def flash(campaign_id: int, news: dict[str, Any]) -> None:
    """In place of `campaign_changed`, for a small change that every member may know of.

    It goes to their sockets as it is, with no query. Their panels follow a moment later.
    """
    _notify(f"{FLASH} {campaign_id} {json.dumps({'flash': news})}")


def access_ended(user_id: int) -> None:
    _notify(f"{USER} {user_id}")


def _notify(payload: str) -> None:
    sql.fetch("SELECT pg_notify(%s, %s)", [CHANNEL, payload])
