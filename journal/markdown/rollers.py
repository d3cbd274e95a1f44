"""Obsidian's Dice Roller, which names a table inside code: `dice: 2d[[Loot#^gems]]|Name`."""

import re
from typing import NamedTuple

from markdown_it.token import Token

# A roller that contains a comment's mark stays code, in which that mark hides nothing.
ROLLER = (
    r"(?<!`)(?P<before>`(?i:dice)(?:-mod|[-+])?:(?![^`\n]{0,1100}(?:%%|<|\{>>))[^`\[\]\n]{0,40}+)"
    r"\[\[(?P<table>[^`\[\]\n]{1,800}+)\]\](?P<after>[^`\n]{0,200}+`)(?!`)"
)
BARE_BLOCK = re.compile(r"(?<!#)\^")
BY_TAG = re.compile(r"(?i)dice: *#([\w/-]{1,100}) *(?:\\?\|.*)?")


class Roller(NamedTuple):
    """The code on either side of its link."""

    before: str
    after: str

    @property
    def times(self) -> str:
        """How many rows it draws, as a number or as dice."""
        return self.before.partition(":")[2].strip().rstrip("dD") or "1"

    @property
    def options(self) -> list[str]:
        """A column's heading, or the plugin's own flags."""
        return [each for part in self.after.split("|") if (each := part.strip("\\` "))]


def target_in(inside: str) -> str:
    """The plugin takes `Page^block` for `Page#^block`."""
    return BARE_BLOCK.sub("#^", re.split(r"\\?\|", inside)[0].strip(), count=1)


def tag_in(token: Token) -> str:
    """`dice: #npc|link` picks one of the pages that have that tag."""
    found = BY_TAG.fullmatch(token.content) if token.type == "code_inline" else None
    return found[1] if found else ""


def table_name(title: str, heading: str) -> str:
    """The display name of the table under that heading or block id."""
    return " › ".join(filter(None, (title, heading.rpartition("#")[2].lstrip("^"))))
