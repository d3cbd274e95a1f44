"""Loading hundreds of characters, few of whose sheets have changed since they were last loaded."""

from contextlib import suppress
from threading import Lock

import msgspec
from cachetools import LRUCache
from django.db.models import QuerySet
from django.db.models.expressions import RawSQL

from campaigns.models import Campaign
from characters.models import Character
from characters.models.character import DecodedSheet

MOST_KEPT = 600  # Sheets, in each process.
# These system columns change whenever a row is updated.
VERSION = RawSQL("concat(characters_character.xmin, characters_character.ctid)", ())

_kept: LRUCache[tuple[int, str], DecodedSheet] = LRUCache(MOST_KEPT)
_lock = Lock()


def with_sheets(campaign: Campaign, rows: QuerySet[Character]) -> list[Character]:
    """The same rows. Only a sheet that this process has not seen is read and decoded."""
    versioned = rows.annotate(version=VERSION)
    found = {row: (row.pk, row.version) for row in versioned.defer("data", "choices")}
    with _lock:
        sheets = {row.pk: _kept[version] for row, version in found.items() if version in _kept}
    unknown = versioned.filter(pk__in=[row.pk for row in found if row.pk not in sheets])
    # The version is read again, in case the row has changed meanwhile.
    for pk, version, data in unknown.values_list("pk", "version", "data"):
        # A sheet that cannot be decoded should break only the pages that show it.
        with suppress(msgspec.ValidationError):
            sheets[pk] = DecodedSheet(data, campaign.system)
            with _lock:
                _kept[pk, version] = sheets[pk]
    for row in found:
        if row.pk in sheets:
            row.was_stored_with(sheets[row.pk])
    return list(found)
