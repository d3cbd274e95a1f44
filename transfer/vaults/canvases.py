"""An Obsidian canvas (https://jsoncanvas.org) as a page: its cards, and then its arrows."""

import re

from django.utils.text import Truncator
from msgspec import Struct, json

LONGEST_NAME = 50


class Node(Struct):
    id: str
    x: float = 0
    y: float = 0
    text: str = ""
    file: str = ""
    subpath: str = ""
    url: str = ""
    label: str = ""  # Of a group of cards.

    @property
    def markdown(self) -> str:
        if self.file:
            # A page is linked and not embedded, since a canvas may have hundreds.
            return f"{'' if self.file.endswith('.md') else '!'}[[{self.file}{self.subpath}]]"
        return self.text.strip() or (f"## {self.label}" if self.label else self.url)

    @property
    def name(self) -> str:
        """A plain-text name for the card. A card with hidden text is not quoted."""
        if "%%" in self.text or "[!" in self.text:
            return "A card"
        said = self.file.rpartition("/")[2].removesuffix(".md") or self.markdown.partition("\n")[0]
        words = re.sub(r"\[\[[^\[\]|]*\||[][#*_`<>!=~]", "", said[: 4 * LONGEST_NAME]).strip()
        return Truncator(words).chars(LONGEST_NAME) or "A card"


class Arrow(Struct, rename="camel"):
    from_node: str
    to_node: str
    label: str = ""


class Canvas(Struct):
    nodes: list[Node] = []
    edges: list[Arrow] = []


def as_markdown(text: str) -> str:
    """The cards from the top down, then the arrows. Raises `msgspec.DecodeError`."""
    canvas = json.decode(text.strip() or "{}", type=Canvas)
    cards = sorted(canvas.nodes, key=lambda card: (card.y, card.x))
    names = {card.id: card.name for card in cards}
    arrows = [
        f"- {names[each.from_node]} → {names[each.to_node]}"
        + (f": {' '.join(each.label.split())}" if each.label else "")
        for each in canvas.edges
        if each.from_node in names and each.to_node in names
    ]
    parts = [*(card.markdown for card in cards), "\n".join(arrows)]
    return "\n\n---\n\n".join(filter(None, parts))
