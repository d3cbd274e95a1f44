"""What is wrong with a table, judged by what its dice can give."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby

from django.utils.text import Truncator, get_text_list

from journal.markdown.tables import Row, Table, possible
from rules.words import minus

MOST_NAMED, LONGEST_NAME = 6, 30


def faults(table: Table) -> Iterator[str]:
    if unread := [row for row in table.rows if not row.spans]:
        yield f"{_rows(unread)} cannot be read. Write numbers such as 3, 1–4 or 9+."
    if not table.die or not (given := possible(table.formula)):
        return
    totals, covered, doubled, idle = given.listed, 0, 0, []
    odd = int("".join(str(total % 2) for total in reversed(totals)), 2)
    for row in table.rows:
        held = 0  # A bit for each of the totals.
        for span in row.spans:
            start, stop = bisect_left(totals, span.start), bisect_left(totals, span.stop)
            parity = -1 if span.step == 1 else odd if span.start % 2 else ~odd
            held |= ((1 << stop) - (1 << start)) & parity
        is_beyond = given.is_endless and any(span.stop > totals[-1] + 1 for span in row.spans)
        if row.spans and not held and not is_beyond:
            idle.append(row)
        doubled, covered = doubled | covered & held, covered | held
    if len(unread) < len(table.rows) and (gaps := _spelled(~covered, totals, given.is_endless)):
        yield f"There is no row for {gaps}."
    if overlaps := _spelled(doubled, totals, given.is_endless):
        yield f"More than one row has {overlaps}. The first counts."
    if idle:
        yield f"{_rows(idle)} cannot come up on {table.die.dice}."


def _spelled(bits: int, totals: Sequence[int], is_endless: bool) -> str:
    """The totals whose bits are set, with consecutive ones written as a range."""
    named = []
    for is_set, places in groupby(range(len(totals)), lambda place: bits >> place & 1):
        if is_set:
            run = [totals[place] for place in places]
            ends = dict.fromkeys(map(minus, (run[0], run[-1])))
            is_open = is_endless and run[-1] == totals[-1]
            named.append(f"{minus(run[0])} and up" if is_open else " to ".join(ends))
    return _listed(named, "or")


def _rows(rows: list[Row]) -> str:
    names = [f"“{Truncator(row.numbers).chars(LONGEST_NAME)}”" for row in rows if row.numbers]
    names += ["with no number"] * (len(names) < len(rows))
    return f"The row{'s' * (len(rows) > 1)} {_listed(names, 'and')}"


def _listed(names: list[str], last: str) -> str:
    more = [f"{len(names) - MOST_NAMED} more"] * (len(names) > MOST_NAMED)
    return str(get_text_list([*names[:MOST_NAMED], *more], last))
