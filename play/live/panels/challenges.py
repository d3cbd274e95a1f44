"""The challenges that the table watches, as rows among the prompts."""

from typing import NamedTuple

from campaigns.rows import Row
from campaigns.viewer import Viewer
from characters.dials import Dial
from play.counters import scores
from play.models import Challenge
from play.table import TableState
from rules.challenges import Tally
from rules.counters import Counter

CHALLENGE = "play/challenge.jinja#challenge"


class Watched(NamedTuple):
    key: str
    name: str
    terms: str
    successes: Dial
    failures: Dial
    result: str
    is_paused: bool
    is_secret: bool
    in_public: Tally | None  # For the RM: what the players see, if hidden rolls make it differ.


def challenge_rows(viewer: Viewer, table: TableState) -> list[Row]:
    seen = (each for each in table.challenges if viewer.is_rm or not each.terms.secret)
    watched = [_watched(viewer, each) for each in seen]
    # Those that are decided share one line: the newest shows, until it is put away.
    shown = [*(w for w in watched if not w.result), *[w for w in watched if w.result][-1:]]
    basics = table.campaign.pk, viewer.is_rm
    return [Row(f"challenge-{each.key}", CHALLENGE, each, *basics) for each in shown]


def _watched(viewer: Viewer, challenge: Challenge) -> Watched:
    terms, tally = challenge.terms, scores.tally(challenge, with_hidden=viewer.is_rm)
    in_public = tally if terms.secret else scores.tally(challenge, with_hidden=False)
    return Watched(
        key=challenge.key,
        name=terms.name,
        terms=str(terms),
        successes=Dial.of(Counter(name="Successes", value=tally.successes, most=terms.successes)),
        failures=Dial.of(Counter(name="Failures", value=tally.failures, most=terms.failures)),
        result=tally.result,
        is_paused=terms.is_paused,
        is_secret=terms.secret,
        in_public=None if in_public == tally else in_public,
    )
