"""One link, embed or picture, in any of Markdown's spellings."""

import re
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Self
from urllib.parse import quote

from journal.markdown.rollers import Roller, target_in
from rules.names import fold

# In a table the bar is written `\|`.
BAR = re.compile(r"\\?\|")
# A name may have brackets in pairs. `[[1]](https://…)` is a link with brackets round its words.
LINK = re.compile(
    r"(?P<bang>!?)\[\[(?!\[[^\[\]\n]{0,800}+\]\]\])"
    r"(?P<inside>(?>(?:[^\[\]\n]|\[[^\[\]\n]{0,200}+\]){1,800}))\]\]"
    r"(?!\(<?(?:https?://|[^()\n]{1,800}?\.md[#>)]))"
)
LINE_BREAK = re.compile(r"\n[ \t>]*+")
FILE = re.compile(r"(?i)\.(png|jpe?g|gif|webp|avif|svg|bmp|pdf|canvas|base|docx?|mp[34]|wav|ogg)$")
ELSEWHERE = re.compile(r"(?i:https?|mailto|javascript|data|file|tel):|\w+://|//|www\.|/(?!.*\.\w)")
SIZE = re.compile(r"(\d{1,4})(?:x\d{1,4})?")
SIDES = ("left", "right")
HEADING = re.compile(r"(?<! )#|#(?!\d)")  # `Room #3` has none.
FOLDERS = re.compile(r"^.*(?<! )/(?=\S)")
KINDS = re.compile(r"^[a-z]+:(?=\S)")
LEAF_LENGTH, LONGEST_TARGET = 120, 800


class Syntax(Enum):
    WIKI = auto()  # [[target|label]]
    INLINE = auto()  # [label](target)
    DEFINED = auto()  # [label][id], which has the target of its definition.
    DEFINITION = auto()  # [id]: target
    HTML = auto()  # <img src="target">
    VALUE = auto()  # image: target, in front matter.


@dataclass(frozen=True)
class Reference:
    start: int = field(compare=False)
    stop: int = field(compare=False)
    target: str  # As typed, with any folders and heading.
    label: str = ""
    embeds: bool = False
    bar: str = ""  # The separator before the label. Only wiki links have one.
    tooltip: str = ""
    form: Syntax = Syntax.INLINE
    address: tuple[int, int] = field(default=(0, 0), compare=False)  # Where its target is typed.
    # The pictures inside a link's label. Their text is not in `label`.
    pictures: tuple["Reference", ...] = field(default=(), compare=False)
    is_in_link: bool = field(default=False, compare=False)
    roller: Roller | None = None  # Set if it names a table to roll on, inside Dice Roller's code.

    @classmethod
    def rolled(cls, match: re.Match[str], offset: int = 0) -> Self | None:
        """From a match of `ROLLER`."""
        target, roller = target_in(match["table"]), Roller(match["before"], match["after"])
        start, stop = offset + match.start(), offset + match.end()
        address = offset + match.start("table"), offset + match.end("table")
        found = cls(start, stop, target, bar="|", form=Syntax.WIKI, address=address, roller=roller)
        return found if target else None

    @classmethod
    def found(cls, match: re.Match[str], offset: int = 0) -> Self | None:
        """From a match of `LINK`. None if it names nothing."""
        target, *label = BAR.split(match["inside"], maxsplit=1)
        start, stop, at = (offset + each for each in (*match.span(), match.start("inside")))
        name, words, address = target.strip(), "".join(label), (at, at + len(target))
        embeds, bar = bool(match["bang"]), "\\|" if "\\|" in match["inside"] else "|"
        found = cls(start, stop, name, words, embeds, bar, form=Syntax.WIKI, address=address)
        return found if name else None

    def __str__(self) -> str:
        """As standalone Markdown, whatever its original form."""
        if self.roller:
            return f"{self.roller.before}[[{self.target}]]{self.roller.after}"
        bang = "!" if self.embeds else ""
        if not self.bar:
            return f"{bang}[{self.label}]({self.written_target}{self.tooltip})"
        return f"{bang}[[{self.target}{self.label and self.bar}{self.label}]]"

    @property
    def written_target(self) -> str:
        is_plain = self.form in (Syntax.WIKI, Syntax.VALUE)
        return self.target if is_plain else quote(self.target, safe="/#:^?")

    @property
    def is_ours(self) -> bool:
        """True unless it is an external URL or an inline `data:` picture."""
        if self.bar:
            return True
        fits = 0 < len(self.target) <= LONGEST_TARGET and "\0" not in self.target
        return fits and not ELSEWHERE.match(self.target)

    @property
    def name(self) -> str:
        """The folded target, which equivalent links share."""
        return fold(self.target)

    @property
    def words(self) -> str:
        """The text that is displayed, whether or not the link resolves."""
        if self.embeds or self.roller or self.form == Syntax.DEFINITION:
            return ""
        if self.label.strip() or self.pictures:
            return LINE_BREAK.sub(" ", self.label).strip()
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
        """A picture's alt text. The file name could give a secret away, so it is never used."""
        words = (each for each in self.options if each not in SIDES and not SIZE.fullmatch(each))
        return next(words, "")

    def aimed_at(self, target: str) -> Self:
        """A copy with another target and the same displayed text."""
        aimed = replace(self, target=target)
        return aimed if aimed.words == self.words else replace(aimed, label=self.words)


def is_linkable(name: str) -> bool:
    """Whether the name can be written between double brackets."""
    return "|" not in name and bool(LINK.fullmatch(f"[[{name}]]"))


def leaf(name: str) -> str:
    """The lookup key for titles and links: the name without folders, kind or heading."""
    last = re.split("[/:]", fold(name).partition("#")[0])[-1]
    return last.strip().removesuffix(".md")[:LEAF_LENGTH]
