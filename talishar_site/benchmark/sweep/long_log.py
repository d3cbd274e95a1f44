"""Lengthens a log by repeating what has been played, in SQL since there is so much of it."""

from collections.abc import Sequence
from typing import Any

from django.db import connection
from django.db.models import Model

from campaigns.log.events import EntryKind
from campaigns.models import Campaign, Entry
from characters.models import XpEntry

# Each copy of an entry, beside the one that it repeats.
COPIES = """
    WITH played AS (
        SELECT *, row_number() OVER (ORDER BY number) - 1 AS place
        FROM campaigns_entry WHERE id = ANY(%(played)s)
    ), copies AS (
        SELECT n, played.* FROM generate_series(%(start)s, %(last)s::int) n
        JOIN played ON place = (n - %(start)s) %% cardinality(%(played)s)
    )
"""
ENTRY = {
    "number": "n",
    "key": "translate(lpad(n::text, 10, 'k'), '01', 'ab')",
    "fight": """CASE fight WHEN '' THEN ''
        ELSE (%(fights)s::text[])[1 + (n - %(start)s) / %(each)s] END""",
}


def lengthen(campaign: Campaign, count: int, fights: Sequence[str]) -> range:
    """Gives the new entries' numbers. Those of a fight are dealt among these `fights`."""
    ended = campaign.encounters.filter(status="ended").earliest("pk")
    played = campaign.entries.filter(about=None, number__lt=_start_of_present_fight(campaign))
    played = played.filter(number__gt=_party_made(campaign), fight__in=["", ended.key])
    numbers = range(campaign.length + 1, campaign.length + 1 + count)
    values: dict[str, Any] = {
        "campaign": campaign.pk,
        "played": list(played.exclude(kind=EntryKind.NIGHT).values_list("pk", flat=True)),
        "start": numbers[0],
        "last": numbers[-1],
        "fights": list(fights),
        "each": -(-count // len(fights)),
    }
    with connection.cursor() as cursor:
        cursor.execute(f"{COPIES} {_insert(Entry, 'copies', ENTRY)} FROM copies ORDER BY n", values)
        cursor.execute(
            f"""{COPIES} {_insert(XpEntry, "xp", {"entry_id": "added.id"})}
            FROM copies JOIN characters_xpentry xp ON xp.entry_id = copies.id
            JOIN campaigns_entry added ON added.campaign_id = %(campaign)s AND added.number = n
            ORDER BY n""",
            values,
        )
    Campaign.objects.filter(pk=campaign.pk).update(length=numbers[-1])
    return numbers


def _party_made(campaign: Campaign) -> int:
    """The number of the last entry before anyone spoke."""
    return campaign.entries.filter(kind=EntryKind.CHAT).earliest("number").number - 1


def _start_of_present_fight(campaign: Campaign) -> int:
    return campaign.encounters.get(key=campaign.fight).started


def _insert(model: type[Model], source: str, changed: dict[str, str]) -> str:
    """The start of a statement that copies rows of `source`, but for the `changed` columns."""
    columns = [str(each.column) for each in model._meta.concrete_fields if not each.primary_key]
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(changed.get(column, f'{source}."{column}"') for column in columns)
    return f"INSERT INTO {model._meta.db_table} ({names}) SELECT {values}"
