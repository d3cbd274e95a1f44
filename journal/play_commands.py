"""The commands that roll a page's dice and tables, and read it aloud."""

from typing import Annotated, Any

from django.utils.text import Truncator
from msgspec import Meta

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from journal import access
from journal.markdown.dice import request_of
from journal.markdown.document import walk
from journal.markdown.passages import passages, told
from journal.markdown.rollers import tag_in
from journal.markdown.tables import mark_of, tables
from journal.models import Page
from journal.models.page import Part
from journal.random_tables import LONGEST_ROW, Draw, PagePart
from rules.notation.formula import roll
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import Line, Report
from rules.words import minus

LONGEST_PASSAGE = 5000
CHANGED = "That part of the page has been edited meanwhile. Open the page again."


class RollDice(Command, tag="page.roll_dice"):
    key: Key
    dice: Annotated[str, Meta(min_length=1, max_length=200)]
    openly: bool = False

    for_players = True

    def run(self, action: Action) -> Entry:
        page = access.visible(action.viewer, self.key)
        if not (request := request_of(self.dice)):
            raise Refusal(f"“{self.dice}” is not dice.")
        outcome = roll(request, action.context.own_dice, action.member.name)
        return _log(action, outcome, [page], self.openly)


class RollTable(Command, tag="page.roll_table"):
    key: Key
    part: Part
    mark: Key  # Of a table, or of a roller that names one.
    openly: bool = False

    for_players = True

    def run(self, action: Action) -> Entry:
        viewer, page = action.viewer, access.visible(action.viewer, self.key)
        draw = Draw(action, openly=self.openly)
        source = draw.part_of(page, self.part, unveiled=viewer.is_rm)
        outcome, found = (
            draw.outcome,
            (t for _, t in tables(source.document, source.document.tokens)),
        )
        if table := next((each for each in found if each.mark == self.mark), None):
            name, outcome.verdict = table.name, minus(draw.on(source, table))
        else:
            name, words = _from_roller(draw, source, self.mark)
            outcome.parts.insert(0, Line(Truncator(words).chars(LONGEST_ROW)))
        outcome.title = f"{action.member.name} rolls on {name or 'a table'}"
        if draw.is_cut_short:
            outcome.note("That leads on to more tables, which were not rolled.")
        return _log(action, outcome, [page, *draw.pages], self.openly)


class ReadAloud(Command, tag="page.read_aloud"):
    """A passage goes to everyone as plain words, with nothing about the page that it is from."""

    key: Key
    part: Part
    mark: Key

    def run(self, action: Action) -> Entry:
        page, draw = access.visible(action.viewer, self.key), Draw(action, openly=True)
        source = draw.part_of(page, self.part, unveiled=False)
        document = source.document
        found = (each for each in passages(document, document.tokens) if each.mark == self.mark)
        if not (passage := next(found, None)):
            raise Refusal(CHANGED)
        blocks = told(document.tokens[passage.start : passage.stop])
        lines = [words for each in blocks if (words := draw.with_code_rolled(source, each))]
        if sum(map(len, lines)) > LONGEST_PASSAGE:
            raise Refusal(f"That is over {LONGEST_PASSAGE:,} characters. Show the page instead.")
        report = Report(f"The {action.system.referee} reads aloud", parts=tuple(map(Line, lines)))
        return action.log(EntryKind.NARRATION, report, undoable=False)


def _from_roller(draw: Draw, source: PagePart, mark: str) -> tuple[str, str]:
    """Roll the roller with this mark. Returns the table's name and the result's text."""
    document = source.document
    for token in walk(document.tokens):
        reference = document.reference(token) if token.type == "reference" else None
        if (tag := tag_in(token)) and mark_of(document, [token]) == mark:
            return f"#{tag}", draw.page_tagged(tag)
        if reference and reference.roller and mark_of(document, [token]) == mark:
            if not (reached := draw.reached_by(source, reference)):
                raise Refusal("That page has no table or list of that name.")
            return reached.table.name, draw.drawn(reached, reference.roller)
    raise Refusal(CHANGED)


def _log(action: Action, outcome: Outcome[Any], pages: list[Page], openly: bool) -> Entry:
    """An RM's roll is secret unless `openly`. A player's is public only if all its pages are."""
    viewer = action.viewer
    is_open = openly if viewer.is_rm else all(page.audience == Audience.PUBLIC for page in pages)
    hidden = Audience.SECRET if viewer.is_rm else Audience.PRIVATE
    audience, readers = Audience.PUBLIC if is_open else hidden, [viewer.member.key]
    return action.log(EntryKind.DICE, outcome.report(), audience=audience, readers=readers)
