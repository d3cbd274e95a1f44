"""Version 2 gave a page from version 1 no revision until it was next saved."""

from collections.abc import Iterable, Mapping
from typing import Any


def first(page: Mapping[str, Any], links: Iterable[tuple[str, str, str]]) -> dict[str, Any]:
    """Its fields, but for its page and editor. Each of `links` is a part, a name and a target."""
    held: dict[str, dict[str, str]] = {}
    for part, name, target in links:
        if target and part != "veiled":
            held.setdefault(part, {})[name] = target
    return {
        "key": page["key"],
        "at": page["edited"],
        "title": page["title"],
        "body": page["body"],
        "secret": page["secret"],
        "links": held,
        "public": page["audience"] == "public",
        "readers": [*page["readers"], page["author"]] if page["audience"] == "private" else [],
        "quiet": False,
    }
