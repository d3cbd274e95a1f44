"""The log's card for a trap, or for a called roll with results."""

from campaigns.log.cards import DRAWN_AS, HIGHLIGHTED, Card
from campaigns.log.events import EntryKind
from rules.report import EVERYONE, Heading, Line, Part, Roll


class HazardCard(Card, kw_only=True):
    """Folded, it still tells the whole story: only the checks' dice and the sums are put away."""

    @property
    def highlights(self) -> list[Part]:
        return [part for part in self.report.parts if _is_news(part)]


def _is_news(part: Part) -> bool:
    match part:
        case Heading():
            return bool(part.verdict)
        case Roll():
            return not part.character
        case Line(topic=topic):
            is_told = part.seen_by == EVERYONE or part.seen_by != part.about
            return topic in HIGHLIGHTED or (is_told and topic != "xp")


DRAWN_AS[EntryKind.HAZARD] = HazardCard
