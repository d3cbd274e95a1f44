"""Links hold their target's key, and lead only where their reader may go."""

from journal.links.held import Links

__all__ = ["Links"]
