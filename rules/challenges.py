"""A challenge: so many successes before so many failures."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta

from rules.abilities.using import Saves
from rules.fields import Name, Record, explained
from rules.report import Report
from rules.things import INTERNAL
from rules.words import count

MAX_NEEDED = 99
MAX_SWITCHES = 200

Needed = Annotated[int, Meta(ge=1, le=MAX_NEEDED)]
EntryNumber = Annotated[int, Meta(ge=0, le=2 * 10**9)]


class Tally(NamedTuple):
    successes: int = 0
    failures: int = 0
    result: Literal["", "won", "lost"] = ""


class Terms(Record, frozen=True, kw_only=True):
    name: Name = "A challenge"
    successes: Annotated[Needed, explained("Successes to win")] = 5
    failures: Annotated[Needed, explained("Failures to lose")] = 3
    secret: Annotated[bool, explained("Keep it from the players")] = False
    # The log's length when it began, and then whenever it was paused or resumed.
    switches: Annotated[tuple[EntryNumber, ...], Meta(max_length=MAX_SWITCHES), INTERNAL] = ()

    def __str__(self) -> str:
        successes = count(self.successes, "success", "successes")
        return f"{successes} before {count(self.failures, 'failure')}"

    @property
    def began(self) -> int:
        return self.switches[0] if self.switches else 0

    @property
    def is_paused(self) -> bool:
        return len(self.switches) % 2 == 0

    def was_running_at(self, entry_number: int) -> bool:
        return bisect_left(self.switches, entry_number) % 2 == 1

    def tally(self, results: Iterable[bool]) -> Tally:
        """Results count in order, until one side is full."""
        successes = failures = 0
        for succeeded in results:
            successes, failures = successes + succeeded, failures + (not succeeded)
            if successes == self.successes or failures == self.failures:
                return Tally(successes, failures, "won" if succeeded else "lost")
        return Tally(successes, failures)


def results_of(report: Report) -> list[bool]:
    """Of a called roll, or of each save on its card. A partial success is a success."""
    if report.basis and report.basis.get("type") == Saves.__struct_config__.tag:
        basis = msgspec.convert(report.basis, Saves)
        return [each.succeeded for each in basis.landings if each.target in basis.saves]
    return [report.tone != "bad"] if report.tone else []
