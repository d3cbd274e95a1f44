"""A text parsed into markdown-it tokens, with asides removed and links as placeholders."""

import re
from collections.abc import Iterable, Iterator
from itertools import pairwise

from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from journal.markdown import hiding, linking, query_blocks
from journal.markdown.blocks import MAX_NESTING
from journal.markdown.budget import STEPS_IN_LINK, Budget, TooIntricate, metered
from journal.markdown.containers import containers
from journal.markdown.headings import Anchor, Outline
from journal.markdown.plugins import SLOT, SLOTS, block_at, obsidian
from journal.markdown.references import Reference, Syntax
from journal.markdown.splicing import Splice, Spliced

BASE_64 = re.compile(r"(?<=;base64,)[\w+/=%]{20,}+")
STOPS = tuple('.:;!?…”"。')


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        """Accept inline pictures, or their base 64 would be shown. `nh3` drops `data:` URLs."""
        return url.lower().startswith("data:image/") or super().validateLink(url)


markdown = _Markdown(
    "commonmark", {"html": False, "breaks": True, "linkify": True, "maxNesting": MAX_NESTING}
)
markdown.enable(["table", "strikethrough"]).use(footnote_plugin)
markdown.use(containers).use(obsidian).use(metered)
# The inline rule finds `https://…`. The core rule would guess at `Notes.md` too.
markdown.inline.ruler.enable("linkify")


class Document:
    def __init__(self, text: str, budget: Budget | None = None, unveiled: bool = False) -> None:
        """A text too intricate to lay out is kept as one plain block, and is not `whole`."""
        budget = budget or Budget()
        text = text.replace(SLOT, "\ufffd")
        hidden = hiding.asides(text, unveiled=unveiled)
        self.asides = tuple(each for each in hidden if not each.is_query)
        self.queries = tuple(each for each in hidden if each.is_query)
        self.unclosed = [aside for aside in hiding.asides(text) if aside.closer]
        cuts = [Splice(each.start, each.stop) for each in self.asides]
        cuts += [query_blocks.stand_in(each, n) for n, each in enumerate(self.queries)]
        self._shown = Spliced(text, sorted(cuts))
        links, are_all = linking.find(self._shown.text, budget.steps)
        self._set_apart(links)
        try:
            budget.spend(STEPS_IN_LINK * len(self._slotted) if are_all else budget.steps + 1)
            self.tokens, self.whole = list(markdown.parse(self.bare, {"budget": budget})), True
        except TooIntricate:
            self.tokens, self.whole = [Token("code_block", "code", 0, content=self.bare)], False
        for token in walk(self.tokens):
            if token.content and token.type != "inline":
                words = SLOTS.sub(lambda slot: self._slotted[int(slot[1])].words, token.content)
                token.content = BASE_64.sub("…", words)
        query_blocks.attach(self.tokens, self.queries)
        self.steps = budget.spent
        self.outline = Outline(list(self._places()))
        for place, name in self.outline.ids.items():
            self.tokens[place.tokens.start].meta["anchor"] = name

    def reference(self, token: Token) -> Reference:
        number: int = token.meta["number"]
        return self._slotted[number]

    def in_source(self, place: int) -> int:
        """Map an offset in `bare` to the offset in the text as it was typed."""
        return self._shown.origin(self._bare.origin(place))

    def words(self, tokens: Iterable[Token]) -> str:
        """The plain text of these tokens."""
        return " ".join("".join(map(self._words, walk(tokens))).split())

    def prose(self) -> str:
        """Without headings and code, which read badly when run together with the rest."""
        blocks = (token for before, token in pairwise(self.tokens) if before.type != "heading_open")
        return self.in_one_line(token for token in blocks if token.type == "inline")

    def in_one_line(self, blocks: Iterable[Token]) -> str:
        """The blocks' text, with a dot after each that does not end in punctuation."""
        pieces = (words for block in blocks if (words := self.words([block])))
        line = " ".join(each if each.endswith(STOPS) else f"{each} ·" for each in pieces)
        return line.removesuffix(" ·")

    def section(self, heading: str) -> list[Token]:
        """What `#heading` names, up to the next heading of its rank. Empty if there is none."""
        place = self.outline.find(heading)
        return self.tokens[place.tokens.start : place.tokens.stop] if place else []

    def _places(self) -> Iterator[Anchor]:
        for index, token in enumerate(self.tokens):
            if token.type == "heading_open":
                name = self.words([self.tokens[index + 1]])
                yield Anchor(name, range(index, self._section_stop(index)))
            elif "block" in token.meta:
                stop = index + len(block_at(self.tokens, index))
                yield Anchor(f"^{token.meta['block']}", range(index, stop))

    def _section_stop(self, start: int) -> int:
        first = self.tokens[start]
        for stop in range(start + 1, len(self.tokens)):
            token = self.tokens[stop]
            outranks = token.type == "heading_open" and token.tag <= first.tag
            if token.level < first.level or (outranks and token.level == first.level):
                return stop
        return len(self.tokens)

    def _set_apart(self, links: list[Reference]) -> None:
        """Replace each link with a numbered placeholder. External links need their definitions."""
        self._slotted = [each for each in links if each.form != Syntax.DEFINITION]
        every = (each for link in self._slotted for each in (link, *link.pictures))
        self.references = [each for each in every if each.is_ours]
        slots = (Splice(r.start, r.stop, f"{SLOT}{n}{SLOT}") for n, r in enumerate(self._slotted))
        self._bare = Spliced(self._shown.text, slots)
        self.bare = self._bare.text

    def _words(self, token: Token) -> str:
        match token.type:
            case "reference":
                return unescapeAll(self.reference(token).words)
            case "text" | "code_inline":
                return token.content
            case "tag":
                return f"#{token.content}"
            case "fence" | "code_block":
                return f" {token.content} "
            case "inline" | "softbreak" | "hardbreak":
                return " "
            case "html_inline" if token.content.lower().startswith("<br"):
                return " "
        return ""


def walk(tokens: Iterable[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from walk(token.children or ())
