"""A short text is parsed in the request, and a long one as a heavy job, with a cache."""

import re
from functools import lru_cache
from threading import Lock

from django.db import connection

from common.heavy import child, jobs, queues
from journal.markdown import hiding_marks
from journal.markdown.budget import Budget
from journal.markdown.document import Document

# About a twentieth of a second.
ON_THE_SPOT, LONGEST_ON_THE_SPOT = 6000, 50_000

_one_at_a_time = Lock()


def parsed(text: str, *, unveiled: bool = False) -> Document:
    """Do not mutate the result, which may be cached. `unveiled` keeps its secret callouts."""
    unveiled = unveiled and bool(re.search(hiding_marks.BLOCK, text))
    is_short = len(text) <= LONGEST_ON_THE_SPOT
    if is_short and (short := Document(text, Budget(ON_THE_SPOT), unveiled)).whole:
        return short
    if connection.in_atomic_block or child.is_here():
        return _long(text, unveiled)
    connection.close()
    # When several people open one page at once, the later ones find it cached.
    with _one_at_a_time:
        return _long(text, unveiled)


@lru_cache(maxsize=4)
def _long(text: str, unveiled: bool) -> Document:
    if connection.in_atomic_block:
        # Queueing would hold the campaign's lock for longer than parsing at once does.
        return Document(text, None, unveiled)
    return jobs.run(queues.SUMS, Document, text, None, unveiled)
