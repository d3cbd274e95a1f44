"""How the log draws a night's entries."""

from campaigns.log.cards import DRAWN_AS, Card
from campaigns.log.events import EntryKind, NightPlanned, NightsProposed


class NightCard(Card, kw_only=True):
    template = "nights/card.jinja"

    @property
    def is_poll(self) -> bool:
        return isinstance(self.event, NightsProposed)

    @property
    def lead(self) -> str:
        """What stands before its date, if it has one."""
        return (isinstance(self.event, NightPlanned) and self.event.lead) or self.report.title

    @property
    def summary(self) -> str:
        if isinstance(self.event, NightPlanned):
            return f"A game night {'is called off' if self.event.off else 'has a new date'}."
        return self.report.title


DRAWN_AS[EntryKind.NIGHT] = NightCard
