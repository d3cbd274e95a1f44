"""One link, embed or picture, in either of Markdown's spellings."""

import re
from dataclasses import dataclass, replace
from typing import Self
from urllib.parse import quote, unquote

from journal.markdown.rollers import Roller, target_in
from rules._names import fold

# In a table the bar is written `\|`.
BAR = re.compile(r"\\?\|")
WIKI = r"(?P<wiki>!?)\[\[(?P<inside>[^\[\]\n]{1,800}+)\]\]"
INLINE = (
    r"(?P<inline>!?)\[(?P<text>[^\[\]\n]{0,1000}+)\]"
    r"\((?P<address><[^<>\n]{1,800}+>|(?>(?:[^\s()]|\([^\s()]{0,200}+\)){1,800}))"
    r'(?P<tooltip> +"[^"\n]{0,200}+")?\)'
)
LINK = re.compile(WIKI)
FILE = re.compile(r"(?i)\.(png|jpe?g|gif|webp|avif|svg|bmp|pdf|canvas|base|docx?|mp[34]|wav|ogg)$")
ELSEWHERE = re.compile(r"(?i:https?|mailto|javascript|data|file|tel):|\w+://|//|www\.|/(?!.*\.\w)")
SIZE = re.compile(r"(\d{1,4})(?:x\d{1,4})?")
SIDES = ("left", "right")
HEADING = re.compile(r"(?<! )#|#(?!\d)")  # `Room #3` has none.
FOLDERS = re.compile(r"^.*(?<! )/(?=\S)")
KINDS = re.compile(r"^[a-z]+:(?=\S)")
LEAF_LENGTH = 120


@dataclass(frozen=True)
class Reference:
    start: int
    stop: int
    target: str  # As typed, with any folders and heading.
    label: str = ""
    embeds: bool = False
    bar: str = ""  # How its label is set off. An inline link, `[label](target)`, has none.
    tooltip: str = ""
    roller: Roller | None = None  # It is a table to roll on, and takes in the code round it.

    @classmethod
    def rolled(cls, match: re.Match[str]) -> Self | None:
        target, roller = target_in(match["table"]), Roller(match["before"], match["after"])
        return cls(*match.span(), target, bar="|", roller=roller) if target else None

    @classmethod
    def found(cls, match: re.Match[str]) -> Self | None:
        """None for a link to another site."""
        if match["inside"] is not None:
            target, *label = BAR.split(match["inside"], maxsplit=1)
            bar = "\\|" if "\\|" in match["inside"] else "|"
            named = cls(*match.span(), target.strip(), "".join(label), bool(match["wiki"]), bar)
            return named if named.target else None
        address = match["address"].removeprefix("<").removesuffix(">")
        if ELSEWHERE.match(address) or "\0" in (target := unquote(address)):
            return None
        embeds, tooltip = bool(match["inline"]), match["tooltip"] or ""
        return cls(*match.span(), target, match["text"], embeds, tooltip=tooltip)

    def __str__(self) -> str:
        if self.roller:
            return f"{self.roller.before}[[{self.target}]]{self.roller.after}"
        bang = "!" if self.embeds else ""
        if not self.bar:
            address = quote(self.target, safe="/#:^?")
            return f"{bang}[{self.label}]({address}{self.tooltip})"
        return f"{bang}[[{self.target}{self.label and self.bar}{self.label}]]"

    @property
    def name(self) -> str:
        """What links that mean the same have in common."""
        return fold(self.target)

    @property
    def words(self) -> str:
        """What anyone reads in its place, whatever it leads to."""
        if self.embeds or self.roller:
            return ""
        if self.label.strip():
            return self.label.strip()
        path, *heading = HEADING.split(self.target, maxsplit=1)
        name = FOLDERS.sub("", KINDS.sub("", path)).removesuffix(".md")
        return name or "".join(heading).lstrip("^")

    @property
    def options(self) -> list[str]:
        return [option.strip() for option in BAR.split(self.label)]

    @property
    def width(self) -> str:
        return next((size[1] for size in map(SIZE.fullmatch, self.options) if size), "")

    @property
    def side(self) -> str:
        return next((option for option in self.options if option in SIDES), "")

    @property
    def description(self) -> str:
        """Of a picture. Its file's name can give a secret away, so that is never used."""
        words = (each for each in self.options if each not in SIDES and not SIZE.fullmatch(each))
        return next(words, "")

    def aimed_at(self, target: str) -> Self:
        """Leading elsewhere, and reading as it did."""
        aimed = replace(self, target=target)
        return aimed if aimed.words == self.words else replace(aimed, label=self.words)


def leaf(name: str) -> str:
    """The part of a title that every link to it has too, by which either finds the other."""
    last = re.split("[/:]", fold(name).partition("#")[0])[-1]
    return last.strip().removesuffix(".md")[:LEAF_LENGTH]


def anchor(heading: str) -> str:
    """The id of a heading or a `^block`. Of `Chapter#Scene`, the last counts."""
    return "at-" + re.sub(r"[\W_]+", "-", fold(heading.rpartition("#")[2])).strip("-")
