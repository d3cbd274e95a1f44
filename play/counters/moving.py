"""Moving a counter by hand."""

from typing import Annotated, Any

from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Audience
from campaigns.refusals import find_in
from campaigns.writing import Action
from characters import dials
from play.access import playing
from play.recording import record
from rules import counters
from rules.counters import MAX_COUNT, Counter, Number
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import EVERYONE, RM, Line
from rules.words import minus


class Movement(Command, kw_only=True):
    """A step `by` stops at a bound. A typed number, `to`, must be within them."""

    for_players = True
    by: Annotated[int, Meta(ge=-MAX_COUNT, le=MAX_COUNT)] = 0
    to: Number | None = None

    def moved(self, counter: Counter) -> Counter:
        if self.to is not None and not counter.least <= self.to <= counter.most:
            bounds = f"{minus(counter.least)} to {minus(counter.most)}"
            raise Refusal(f"{counter.name} goes from {bounds}.")
        return counter.at(counter.value + self.by if self.to is None else self.to)


class MoveSheetCounter(Movement, tag="sheet.move-counter"):
    """Spending is play, so a holder may do it even where players do not edit their numbers."""

    character: Key
    place: Key  # Such as "counters:luck" or "gear:wand".

    def run(self, action: Action) -> None:
        table, character = playing(action.viewer, self.character)
        was = find_in(dials.seen(action.viewer, character), self.place)
        if (counter := self.moved(was)) == was:
            return
        outcome: Outcome[Any] = Outcome("")
        shelf, _, key = self.place.partition(":")
        counters.put(outcome, table.actor(character), shelf, key, counter)
        # The line that tells of it becomes the title, and its readers the entry's.
        news, *outcome.parts = outcome.parts
        assert isinstance(news, Line)
        outcome.title = news.text.removesuffix(".")
        audiences = {EVERYONE: table.audience_for(character), RM: Audience.SECRET}
        audience = audiences.get(news.seen_by, Audience.PRIVATE)
        readers = [character.key]
        record(action, EntryKind.COUNTER, outcome, [character], audience=audience, readers=readers)
