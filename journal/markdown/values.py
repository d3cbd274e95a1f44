"""A property's value, which is plain text apart from the links in double brackets."""

from collections.abc import Iterable, Iterator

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


def sole_link(value: str) -> Reference | None:
    """Such a value stands for its target, so its words are shown to nobody who cannot see that."""
    return Reference.found(match) if (match := LINK.fullmatch(value)) else None


def wording(values: Iterable[str]) -> list[str]:
    """What every reader sees of these values, whatever they may follow."""
    return [plain(each) for each in values if not sole_link(each)]


def plain(value: str) -> str:
    """With each link as its words."""
    return "".join(each if isinstance(each, str) else each.words for each in pieces(value))
