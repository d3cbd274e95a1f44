"""Noting how far a quest has come, for the night's recap."""

from collections.abc import Iterator
from typing import NamedTuple, Self

from campaigns.log.events import Advanced
from campaigns.models import Audience
from campaigns.writing import Action
from journal.markdown.digest import digest
from journal.models import Page

MOST_AT_ONCE = 20


class Progress(NamedTuple):
    """A quest as its readers see it, so without the steps in its asides or the RM's part."""

    state: str
    steps: tuple[tuple[str, bool], ...]

    @classmethod
    def of(cls, page: Page) -> Self:
        return cls(page.state, digest(page.body).named_steps)

    @property
    def done(self) -> list[str]:
        return [words for words, is_done in self.steps if is_done and words]

    def bears_out(self, event: Advanced) -> bool:
        """False once the step has been unticked, or the quest opened again."""
        return event.step in self.done if event.step else event.to == self.state

    def since(self, before: Self, page: str) -> Iterator[Advanced]:
        was_done, was_listed = set(before.done), {words for words, _ in before.steps}
        # A finished step that is only reworded is no news.
        has_more = len(self.done) > len(before.done)
        new = [
            each for each in self.done if each not in was_done and (has_more or each in was_listed)
        ]
        yield from (Advanced(page, step) for step in new[:MOST_AT_ONCE])
        if self.state not in (before.state, Page.State.OPEN):
            yield Advanced(page, to="done" if self.state == Page.State.DONE else "failed")


def is_public_quest(page: Page) -> bool:
    return page.kind == Page.Kind.QUEST and page.audience == Audience.PUBLIC and not page.deleted


def note_progress(action: Action, page: Page, before: Progress) -> None:
    for event in Progress.of(page).since(before, page.key):
        news = f"“{event.step}” is done" if event.step else f"the quest is {event.to}"
        action.note_for_recap(f"{page.title}: {news}.", event)
