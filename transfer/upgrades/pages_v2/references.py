"""One link, embed or picture, in either of Markdown's spellings."""

import re
from dataclasses import dataclass
from typing import Self
from urllib.parse import unquote

from transfer.upgrades.pages_v2.names import fold

# In a table the bar is written `\|`.
BAR = re.compile(r"\\?\|")
WIKI = r"(?P<wiki>!?)\[\[(?P<inside>[^\[\]\n]{1,800}+)\]\]"
INLINE = (
    r"(?P<inline>!?)\[(?P<text>[^\[\]\n]{0,1000}+)\]"
    r"\((?P<address><[^<>\n]{1,800}+>|(?>(?:[^\s()]|\([^\s()]{0,200}+\)){1,800}))"
    r'(?P<tooltip> +"[^"\n]{0,200}+")?\)'
)
ELSEWHERE = re.compile(r"(?i:https?|mailto|javascript|data|file|tel):|\w+://|//|www\.|/(?!.*\.\w)")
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

    @property
    def name(self) -> str:
        """What links that mean the same have in common."""
        return fold(self.target)

    @property
    def words(self) -> str:
        """What anyone reads in its place, whatever it leads to."""
        if self.embeds:
            return ""
        if self.label.strip():
            return self.label.strip()
        path, *heading = HEADING.split(self.target, maxsplit=1)
        name = FOLDERS.sub("", KINDS.sub("", path)).removesuffix(".md")
        return name or "".join(heading).lstrip("^")


def leaf(name: str) -> str:
    """The part of a title that every link to it has too, by which either finds the other."""
    last = re.split("[/:]", fold(name).partition("#")[0])[-1]
    return last.strip().removesuffix(".md")[:LEAF_LENGTH]
