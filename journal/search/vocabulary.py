"""The words that a query with two typos is matched against. None is hidden from the viewer."""

from itertools import chain

from campaigns.viewer import Viewer
from journal import vocabulary
from journal.search.sources import open_to
from journal.search_terms import words_in


def of(viewer: Viewer) -> str:
    """All that is in the journal, and the names of other things."""
    sources = open_to(viewer).values()
    first, *rest = (each.names(viewer).order_by() for each in sources if each.names)
    return " ".join(chain([vocabulary.of(viewer)], words_in(" ".join(first.union(*rest)))))
