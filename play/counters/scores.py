"""A challenge's score is read from the log, so it follows every undo, ruling and reveal."""

from collections.abc import Iterator
from itertools import chain
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache
from django.db.models import Q
from django.db.models.functions import Coalesce

from campaigns import snapshots
from campaigns.log.events import Acted, Scored
from campaigns.models import Audience, Campaign, Entry
from play.models import Challenge
from rules.challenges import Tally, results_of
from rules.report import Report


class Score(NamedTuple):
    number: int  # Of its entry. A revealed roll keeps the place that it had when it was made.
    succeeded: bool
    is_public: bool = True
    challenge: str = ""  # The key of the only one that it counts in, if it was given by hand.


# By a campaign, the entry number that they follow, and the key of the last entry that was read.
_known: LRUCache[tuple[int, int, str], tuple[Score, ...]] = LRUCache(500)
_lock = Lock()


def tally(challenge: Challenge, *, with_hidden: bool, until: int | None = None) -> Tally:
    """With `until`, the score at the entry of that number."""
    terms = challenge.terms

    def counts(score: Score) -> bool:
        if until is not None and score.number > until:
            return False
        if score.challenge:
            return score.challenge == challenge.key
        return terms.was_running_at(score.number) and (with_hidden or score.is_public)

    return terms.tally(s.succeeded for s in _since(challenge.campaign, terms.began) if counts(s))


def _since(campaign: Campaign, began: int) -> tuple[Score, ...]:
    """In order. New rolls are added to what is known, so that a roll costs no query."""
    latest, newer = snapshots.LATEST.of(campaign), list[Score]()
    if not latest:
        return ()
    known = None
    for entry in latest:
        with _lock:
            known = _known.get((campaign.pk, began, entry.key))
        if known is not None or entry.about_id:  # A sequel may change any earlier score.
            break
        newer[:0] = _scores(entry, entry.number, entry.report)
    found = _read(campaign, began, latest[0].number) if known is None else (*known, *newer)
    with _lock:
        _known[campaign.pk, began, latest[0].key] = found
    return found


def _read(campaign: Campaign, began: int, last: int) -> tuple[Score, ...]:
    scoring = Q(event__called=True) | Q(event__type=Scored.__struct_config__.tag)
    entries = campaign.entries.filter(scoring, number__gt=began, number__lte=last).counted()
    placed = entries.annotate(place=Coalesce("about__number", "number")).order_by("place")
    found = (_scores(each, vars(each)["place"], each.amounts_to) for each in placed)
    return tuple(chain.from_iterable(found))


def _scores(entry: Entry, number: int, report: Report) -> Iterator[Score]:
    match entry.happened:
        case Scored(challenge, succeeded):
            yield Score(number, succeeded, challenge=challenge)
        case Acted(called=True):
            is_public = entry.audience == Audience.PUBLIC
            yield from (Score(number, succeeded, is_public) for succeeded in results_of(report))
