"""Wiki links, which store their target's key and resolve only to what a reader may see."""

from journal.links.text_links import Links

__all__ = ["Links"]
