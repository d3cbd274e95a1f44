"""Checks as an adventure writes them: "a Climbing check at 2", "roll Perception"."""

import re
from collections.abc import Iterator
from typing import Any

from django.urls import reverse
from django.utils.choices import flatten_choices
from django.utils.functional import cached_property

from campaigns.game import GAMES
from campaigns.viewer import Viewer
from play.forms import CallForm
from play.table import TableState
from rules.degrees import DEGREES
from rules.names import fold

_NOUN = r"(?:check|roll|test|save)s?\b"
_SCALE = r"(?:task level|difficulty)"
CUE = re.compile(rf"(?i)\b{_NOUN}(?: for\b)?|\b(?=at {_SCALE}\b)")
# A bare number counts only where it ends the phrase: not in "a Climbing check 3 times".
TERMS = re.compile(
    rf"(?i)(?: {_NOUN})?(?P<open> \()?(?P<said> ?\bat\b| ?(?=[-+−–]\d))?(?P<scale> ?{_SCALE})?"
    r" ?(?P<number>[-+−–]?\d{1,3}[+%]?)(?![\w:]|[.,]\d)"
    r"(?(open)\)|(?(said)|(?(scale)|(?= ?(?:[.,;:)]|$)))))"
)
DEGREE = re.compile(rf"(?i)\b({'|'.join(DEGREES)}) $")
LONGEST_NAME, MOST_WORDS = 70, 5


class Checks:
    """Finds checks in a text, and links each to the dialog for calling that roll."""

    def __init__(self, viewer: Viewer) -> None:
        self.viewer = viewer

    def written_in(self, text: str) -> Iterator[tuple[int, int, str]]:
        """The start, stop and URL of each check in the text."""
        done = 0
        for cue in CUE.finditer(text):
            if cue.start() >= done and (named := self._named_beside(cue, done)):
                start, stop, name = named
                terms = TERMS.match(text, stop)
                done = terms.end() if terms else stop
                yield start, done, self.url(name, terms, _degree_before(text, start))

    def url(self, name: str, terms: re.Match[str] | None, degree: str = "") -> str:
        number = re.sub("[−–]", "-", terms["number"]) if terms else ""
        query = self._form.as_written(self._subjects.get(fold(name), name), number)
        filled = {field: value for field, value in query.items() if value}
        if number or degree:
            filled["degree"] = "" if number else degree
        return reverse("call", args=[self.viewer.campaign.pk], query=filled)

    def _named_beside(self, cue: re.Match[str], earliest: int) -> tuple[int, int, str] | None:
        """The longest name just before the cue, or failing that just after it."""
        text, start, stop = cue.string, *cue.span()
        before = re.compile(r"\b\w").finditer(text, max(earliest, start - LONGEST_NAME), start)
        for word in list(before)[-MOST_WORDS:]:
            if fold(name := text[word.start() : start]) in self._subjects:
                return word.start(), stop if cue[0] else start - 1, name
        after = re.compile(r"\w\b|\)").finditer(text, stop, stop + LONGEST_NAME)
        for word in reversed(list(after)[:MOST_WORDS]):
            if fold(name := text[stop : word.end()]) in self._subjects:
                return start, word.end(), name
        return None

    @cached_property
    def _form(self) -> CallForm:
        campaign = self.viewer.campaign
        form = GAMES[campaign.game].call_form(self.viewer, TableState.of(campaign))
        assert isinstance(form, CallForm)
        return form

    @cached_property
    def _subjects(self) -> dict[str, str]:
        choices: Any = getattr(self._form.fields.get(self._form.subject), "choices", ())
        offered: dict[str, str] = dict(flatten_choices(choices))
        # A skill's key is made from its first name, which an older page may still use.
        first = {fold(key): value for value in offered if (key := value.partition(":")[2])}
        return first | {fold(str(label)): value for value, label in offered.items()}


def _degree_before(text: str, start: int) -> str:
    """The word in "a hard Climbing check"."""
    found = DEGREE.search(text, max(0, start - LONGEST_NAME), start)
    return found[1].lower() if found else ""
