"""A challenge's score is read from the log, so it follows every undo, ruling and reveal."""

from collections.abc import Iterator
from itertools import chain
from threading import Lock
from typing import NamedTuple

from cachetools import LRUCache
from django.db.models.functions import Coalesce

from campaigns import snapshots
from campaigns.log.events import Acted, Scored
from campaigns.models import Audience, Campaign, Entry
from play.models import Challenge
from play.table import TableState
from rules.challenges import Tally, results_of
from rules.report import Report


class Score(NamedTuple):
    number: int  # Of its entry. A revealed roll keeps the place that it had when it was made.
    challenge: str
    succeeded: bool
    is_public: bool = True
    by_hand: bool = False  # It counts even during a pause.


# By a campaign, the entry number that they follow, and the key of the last entry that was read.
_known: LRUCache[tuple[int, int, str], tuple[Score, ...]] = LRUCache(500)
_lock = Lock()


def tally(challenge: Challenge, *, with_hidden: bool, until: int | None = None) -> Tally:
    """With `until`, the score at the entry of that number."""
    terms = challenge.terms

    def counts(score: Score) -> bool:
        if until is not None and score.number > until:
            return False
        is_timely = score.by_hand or terms.was_running_at(score.number)
        return score.challenge == challenge.key and is_timely and (with_hidden or score.is_public)

    return terms.tally(s.succeeded for s in _since(challenge.campaign, terms.began) if counts(s))


def open_challenges(table: TableState) -> list[Challenge]:
    """Those that a roll can be called for, from the newest.

    One that only hidden rolls have decided stays open, or its standing still would tell of them.
    """
    running = (each for each in reversed(table.challenges) if not each.terms.is_paused)
    return [each for each in running if not tally(each, with_hidden=each.terms.secret).result]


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
    since = campaign.entries.filter(number__gt=began, number__lte=last)
    entries = since.filter(event__has_key="challenge").counted()
    placed = entries.annotate(place=Coalesce("about__number", "number")).order_by("place")
    found = (_scores(each, vars(each)["place"], each.amounts_to) for each in placed)
    return tuple(chain.from_iterable(found))


def _scores(entry: Entry, number: int, report: Report) -> Iterator[Score]:
    match entry.happened:
        case Scored(challenge, succeeded):
            yield Score(number, challenge, succeeded, by_hand=True)
        case Acted(challenge=str(challenge)):
            is_public = entry.audience == Audience.PUBLIC
            yield from (Score(number, challenge, each, is_public) for each in results_of(report))
