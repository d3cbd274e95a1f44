"""Telling every server process to look again. Listeners hear it when the transaction commits."""

from django.db import connection

CHANNEL = "talishar"
CAMPAIGN, USER = "campaign", "user"


def campaign_changed(campaign_id: int) -> None:
    _notify(f"{CAMPAIGN} {campaign_id}")


def access_ended(user_id: int) -> None:
    _notify(f"{USER} {user_id}")


def _notify(payload: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_notify(%s, %s)", [CHANNEL, payload])
