"""A bound on the work that one text can ask of the parser."""

from markdown_it import MarkdownIt
from markdown_it.parser_inline import ParserInline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from rules.refusal import Refusal

# A step is one parser rule tried or one token made. Prose takes one per 15 characters or so.
MOST_STEPS = 50_000
CHARACTERS_IN_STEP = 20
STEPS_IN_LINK = 10
LOOKING_AHEAD = 10  # The cost of a lookahead for a closing bracket.


class TooIntricate(Refusal):
    def __init__(self) -> None:
        super().__init__(
            f"That takes over {MOST_STEPS:,} steps to lay out: it has too many cells, links or "
            "marks. Move part of it to another page."
        )


class Budget:
    def __init__(self, steps: int = MOST_STEPS) -> None:
        self.steps, self.spent = steps, 0

    def spend(self, steps: int = 1) -> None:
        self.spent += steps
        if self.spent > self.steps:
            raise TooIntricate


class _Metered(list[Token]):
    """A table's missing cells are filled in, so a short text can make a great many tokens."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget

    def append(self, token: Token) -> None:
        self.budget.spend()
        super().append(token)


def metered(md: MarkdownIt) -> None:
    """A plugin. Parse with a `Budget` as the environment's `budget`."""
    md.core.ruler.before("block", "meter_tokens", _meter_tokens)
    md.core.ruler.after("inline", "meter_addresses", _meter_addresses)
    md.block.ruler.before("table", "meter", _meter_line, {"alt": ["paragraph", "blockquote"]})
    md.inline.ruler.before("text", "meter", _meter_mark)
    md.inline.skipToken = _meter_passing  # type: ignore[method-assign]


def _meter_tokens(state: StateCore) -> None:
    state.tokens = _Metered(state.env["budget"])


def _meter_line(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    state.env["budget"].spend()
    return False


def _meter_mark(state: StateInline, silent: bool) -> bool:
    steps = LOOKING_AHEAD if silent else 1
    if state.src.startswith("[^", state.pos):
        # The footnote plugin walks to the end of the name.
        end = state.src.find("]", state.pos)
        steps += ((end if end > 0 else state.posMax) - state.pos) // CHARACTERS_IN_STEP
    state.env["budget"].spend(steps)
    return False


def _meter_passing(state: StateInline) -> None:
    """markdown-it caches skipped tokens and runs no rule again, so charge for each skip here."""
    state.env["budget"].spend()
    ParserInline.skipToken(state.md.inline, state)


def _meter_addresses(state: StateCore) -> None:
    """A reference link is defined once and written out wherever it is used."""
    inlines = [token.children or [] for token in state.tokens]
    footnotes = state.env.get("footnotes", {}).get("list", {})
    inlines += [note.get("tokens", []) for note in footnotes.values()]
    size = sum(len(str(v)) for tokens in inlines for t in tokens for v in t.attrs.values())
    state.env["budget"].spend(size // CHARACTERS_IN_STEP)
