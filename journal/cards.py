"""How the log draws the journal's entries."""

from collections.abc import Sequence
from typing import Any

from campaigns.log.cards import DRAWN_AS, Card
from campaigns.log.events import EntryKind, Shown
from campaigns.models import Entry
from campaigns.viewer import Viewer
from journal import table_cache

PUT_AWAY = "Put away"


class HandoutCard(Card, kw_only=True):
    """It shows the page's current title, unless the page has been hidden again."""

    template = "journal/cards/handout.jinja"
    is_slight = False
    title: str

    @classmethod
    def particulars(cls, viewer: Viewer, entry: Entry, sequels: Sequence[Entry]) -> dict[str, Any]:
        if not (isinstance(shown := entry.happened, Shown) and shown.page):
            return {"title": entry.report.title}
        page = table_cache.handout(viewer, shown.page)
        return {"title": page.title if page else PUT_AWAY}

    @property
    def summary(self) -> str:
        return f"{self.author} shows “{self.title}”"


class NarrationCard(Card, kw_only=True):
    is_long = False

    @property
    def summary(self) -> str:
        return " ".join(line.text for line in self.lines)


DRAWN_AS[EntryKind.NARRATION] = NarrationCard
DRAWN_AS[EntryKind.HANDOUT] = HandoutCard
