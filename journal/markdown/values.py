"""A property's value, which is plain text apart from the links in double brackets."""

from collections.abc import Iterator

from journal.markdown.references import LINK, Reference


def pieces(value: str) -> Iterator[str | Reference]:
    done = 0
    for link in filter(None, map(Reference.found, LINK.finditer(value))):
        if link.start > done:
            yield value[done : link.start]
        yield link
        done = link.stop
    if done < len(value):
        yield value[done:]


def links_in(value: str) -> list[Reference]:
    return [each for each in pieces(value) if isinstance(each, Reference)]


def plain(value: str) -> str:
    """As it reads to someone who can follow none of its links."""
    return "".join(each if isinstance(each, str) else each.words for each in pieces(value))
