"""Running the night from a page: rolling its dice and its tables, and reading it aloud."""

from typing import Any

from django.utils.text import Truncator

from campaigns.log.events import EntryKind
from campaigns.models import Audience, Entry
from campaigns.writing import Action
from journal.draws import LONGEST_ROW, Draw, Source
from journal.markdown.dice import request_of
from journal.markdown.document import walk
from journal.markdown.parsing import parsed
from journal.markdown.passages import passages, told
from journal.markdown.rollers import tag_in
from journal.markdown.tables import mark_of, tables
from journal.models import Page
from rules.notation.formula import roll
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import Line, Report
from rules.words import minus

LONGEST_PASSAGE = 5000
CHANGED = "That part of the page has been edited meanwhile. Open the page again."


def roll_dice(action: Action, page: Page, dice: str, *, openly: bool = False) -> Entry:
    if not (request := request_of(dice)):
        raise Refusal(f"“{dice}” is not dice.")
    return _log(action, roll(request, action.context.own_dice, action.member.name), [page], openly)


def roll_table(action: Action, page: Page, part: str, mark: str, *, openly: bool = False) -> Entry:
    """The mark is that of a table, or of a roller that names one."""
    document = parsed(getattr(page, part), unveiled=action.viewer.is_rm)
    source, draw = Source(page, part, document), Draw(action, openly=openly)
    outcome, found = draw.outcome, (t for _, t in tables(document, document.tokens))
    if table := next((each for each in found if each.mark == mark), None):
        name, outcome.verdict = table.name, minus(draw.on(source, table))
    else:
        name, words = _from_roller(draw, source, mark)
        outcome.parts.insert(0, Line(Truncator(words).chars(LONGEST_ROW)))
    outcome.title = f"{action.member.name} rolls on {name or 'a table'}"
    if draw.is_cut_short:
        outcome.note("That leads on to more tables, which were not rolled.")
    return _log(action, outcome, [page, *draw.pages], openly)


def read_aloud(action: Action, page: Page, part: str, mark: str) -> Entry:
    """To everyone, as plain words: nothing of the page that they come from is told."""
    document = parsed(getattr(page, part))
    found = (each for each in passages(document, document.tokens) if each.mark == mark)
    if not (passage := next(found, None)):
        raise Refusal(CHANGED)
    source, draw = Source(page, part, document), Draw(action, openly=True)
    blocks = told(document.tokens[passage.start : passage.stop])
    paragraphs = [words for each in blocks if (words := draw.with_code_rolled(source, each))]
    if sum(map(len, paragraphs)) > LONGEST_PASSAGE:
        raise Refusal(f"That is over {LONGEST_PASSAGE:,} characters. Show the page instead.")
    report = Report(f"The {action.system.referee} reads aloud", parts=tuple(map(Line, paragraphs)))
    return action.log(EntryKind.NARRATION, report, undoable=False)


def _from_roller(draw: Draw, source: Source, mark: str) -> tuple[str, str]:
    """The name of what it rolls on, and the words that come up."""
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
    """The RM's is secret unless they say. A player's reaches nobody who cannot read its pages."""
    if action.viewer.is_rm:
        audience = Audience.PUBLIC if openly else Audience.SECRET
    else:
        is_open = all(page.audience == Audience.PUBLIC for page in pages)
        audience = Audience.PUBLIC if is_open else Audience.PRIVATE
    return action.log(
        EntryKind.DICE, outcome.report(), audience=audience, readers=[action.member.key]
    )
