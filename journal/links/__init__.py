"""Wiki links, which store their target's key and resolve only to what a reader may see."""

from journal.links.held import Links

__all__ = ["Links"]
