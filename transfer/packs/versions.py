"""Whether a pack, or a newer version of it, has been imported before."""

import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from campaigns.log.changes import as_json
from campaigns.models import Campaign
from rules.names import fold
from transfer.packs.models import Arrival, Delivery
from transfer.packs.pieces import About

NUMBERED = re.compile(r"v? ?([0-9]+(?:\.[0-9]+)*)", re.IGNORECASE)


class Precedent(NamedTuple):
    delivery: Delivery
    is_newer: bool  # Or else it had this very version.


def precedent(campaign: Campaign, about: About, pieces: Mapping[str, Any]) -> Precedent | None:
    """`pieces` are by their keys. A copy from a campaign has no version, and is never outdated."""
    if not about.version:
        return None
    arrivals = Arrival.objects.filter(campaign=campaign, source__in=pieces)
    related = Delivery.objects.filter(campaign=campaign, key__in=arrivals.values("delivery"))
    own = [each for each in related if fold(each.title) == fold(about.title)]
    if newer := next((each for each in own if _is_after(each.version, about.version)), None):
        return Precedent(newer, is_newer=True)
    if not (own and _is_after(about.version, own[0].version)):
        # A version may be any words, or be left as it was, so the contents must tell.
        seen, superseded = set[str](), dict[str, str]()
        for each in arrivals.order_by("pk").iterator(100):
            if each.offered == as_json(pieces[each.source]):
                seen.add(each.source)
                superseded.pop(each.source, None)
            else:
                superseded[each.source] = each.delivery
        if seen == pieces.keys() and (newer := related.filter(key__in=superseded.values()).first()):
            return Precedent(newer, is_newer=True)
    same = next((each for each in own if each.version == about.version), None)
    return Precedent(same, is_newer=False) if same else None


def _is_after(version: str, other: str) -> bool:
    """False unless both are numbers, such as 2 or 1.10."""
    first, second = _number(version), _number(other)
    return bool(first and second) and first > second


def _number(version: str) -> list[int]:
    found = NUMBERED.fullmatch(version.strip())
    parts = [int(part) for part in found[1].split(".")] if found else []
    while len(parts) > 1 and not parts[-1]:
        parts.pop()
    return parts
