"""A text as markdown-it's tokens, without its asides and with its links set apart."""

import re
from collections.abc import Iterable, Iterator

import yaml
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.footnote import footnote_plugin

from transfer.upgrades.pages_v2 import source
from transfer.upgrades.pages_v2.budget import STEPS_IN_LINK, Budget, TooIntricate, metered
from transfer.upgrades.pages_v2.plugins import SLOT, SLOTS, obsidian
from transfer.upgrades.pages_v2.references import Reference
from transfer.upgrades.pages_v2.source import Aside

# Each field is read alone, since a template's `{{date}}` in another is not valid YAML.
FIELD = r"(?im)^(?:{}):.*+(?>(?:\n[ \t-].*+)*)"
LONGEST_FIELD, DEEPEST_FIELD = 2000, 20
STOPS = tuple('.:;!?…”"。')

markdown = MarkdownIt(
    "commonmark",
    {
        "html": False,
        "breaks": True,
        "linkify": True,
        "tasklists": True,
        "maxNesting": source.MAX_NESTING,
    },
)
markdown.enable(["table", "strikethrough"]).use(footnote_plugin).use(obsidian).use(metered)
# The inline rule finds `https://…`. The core rule would guess at `Notes.md` too.
markdown.inline.ruler.enable("linkify")


class Document:
    def __init__(self, text: str) -> None:
        """A text too intricate to lay out is kept as one plain block."""
        budget = Budget()
        self.references: list[Reference] = []
        self.asides: list[Aside] = []
        text = text.replace(SLOT, "\ufffd")
        pieces = source.pieces(text)
        bare = source.spliced(text, [(piece, self._set_apart(piece)) for piece in pieces])
        try:
            budget.spend(STEPS_IN_LINK * len(self.references))
            self.tokens = list(markdown.parse(bare, {"budget": budget}))
        except TooIntricate:
            self.tokens = [Token("code_block", "code", 0, content=bare)]
        for token in walk(self.tokens):
            if SLOT in token.content and token.type != "inline":
                token.content = SLOTS.sub(lambda s: self.references[int(s[1])].words, token.content)

    def reference(self, token: Token) -> Reference:
        number: int = token.meta["number"]
        return self.references[number]

    def words(self, tokens: Iterable[Token] | None = None) -> str:
        """What any reader of it sees, as plain text."""
        every = walk(self.tokens if tokens is None else tokens)
        return " ".join("".join(map(self._words, every)).split())

    def prose(self) -> str:
        """Without headings and code, which read badly when run together with the rest."""
        pairs = zip(self.tokens, self.tokens[1:], strict=False)
        return self.in_one_line(
            t for was, t in pairs if t.type == "inline" and was.type != "heading_open"
        )

    def in_one_line(self, blocks: Iterable[Token]) -> str:
        """Their words, with a dot after each heading, item or cell that has no stop of its own."""
        pieces = (words for block in blocks if (words := self.words([block])))
        line = " ".join(each if each.endswith(STOPS) else f"{each} ·" for each in pieces)
        return line.removesuffix(" ·")

    def tags(self) -> list[str]:
        listed = (tag for entry in self._field("tags?") for tag in re.split(r"[\s,#]+", entry))
        written = (token.content for token in walk(self.tokens) if token.type == "tag")
        return [tag for tag in (*listed, *written) if tag]

    def aliases(self) -> list[str]:
        return self._field("alias|aliases")

    def _field(self, names: str) -> list[str]:
        front = "".join(aside.text for aside in self.asides if aside.is_front_matter)
        if not (field := re.search(FIELD.format(names), front.rstrip("-.\n"))):
            return []
        # People write `tags: #npc`, which YAML would take for a comment.
        text = re.sub(r"(?<=[\s\[,])#(?=\w)", "", field[0][:LONGEST_FIELD])
        if text.count("[") + text.count("{") > DEEPEST_FIELD:
            return []
        try:
            [value] = yaml.load(text, yaml.BaseLoader).values()
        except (yaml.YAMLError, AttributeError, RecursionError, ValueError):
            return []
        entries = value.split(",") if isinstance(value, str) else value
        return [e.strip() for e in entries if isinstance(e, str) and e.strip() and e.isprintable()]

    def _set_apart(self, piece: source.Piece) -> str:
        if isinstance(piece, Aside):
            self.asides.append(piece)
            return ""
        self.references.append(piece)
        return f"{SLOT}{len(self.references) - 1}{SLOT}"

    def _words(self, token: Token) -> str:
        match token.type:
            case "reference":
                return self.reference(token).words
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
