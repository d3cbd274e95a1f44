"""Finding and rewriting the links in a text's source, for reading, editing and exporting."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache

from journal.markdown import hiding, linking
from journal.markdown.hiding import Aside
from journal.markdown.references import FILE, Reference, Syntax
from journal.markdown.splicing import Splice, Spliced

FENCES = re.compile(r"`{3,}|~{3,}")
# A field that is only the name of a picture's file, as a banner's is.
PICTURE_FIELD = re.compile(
    r"""(?im)(?:[:=]|^[ \t]*+-)[ \t]++["']?([^\s"'\[\]:][^\n"'\[\]:=]{0,300}"""
    r"""\.(?:png|jpe?g|gif|webp))["']?,?[ \t]*+$"""
)


def public(text: str) -> str:
    """The text that every reader sees: without its asides."""
    return without(text, hiding.asides(text)).text


def references(text: str, *, unveiled: bool = False) -> list[Reference]:
    """The public links and pictures. With `unveiled`, also those inside asides."""
    if unveiled:
        return list(_every(text))
    return [each for each in _outside(text, hiding.asides(text)) if each.form != Syntax.DEFINITION]


def spliced(text: str, replacements: Iterable[tuple[Aside | Reference, str]]) -> str:
    return Spliced(text, (Splice(old.start, old.stop, new) for old, new in replacements)).text


def without(text: str, hidden: Iterable[Aside]) -> Spliced:
    return Spliced(text, (Splice(aside.start, aside.stop) for aside in hidden))


def relinked(text: str, change: Callable[[Reference], Reference]) -> str:
    """The text with `change` applied to every link, asides included. Nothing else changes."""
    links, hidden = _every(text), hiding.asides(text, unveiled=True)
    # A reference-style link changes through its definition.
    changed = [(old, change(old)) for old in links if old.form != Syntax.DEFINED]
    if not (changed := [(old, new) for old, new in changed if new != old]):
        return text
    in_tables = _in_tables(text, links)
    top = max((aside.stop for aside in hidden if aside.is_front_matter), default=0)
    starts = {aside.start for aside in hidden}
    splices = (_splice(old, new, old.start < top, old.start in in_tables) for old, new in changed)
    # Skip a link if an aside starts inside the span that would be replaced.
    safe = (each for each in splices if starts.isdisjoint(range(each.start + 1, each.stop)))
    return Spliced(text, sorted(safe)).text


def _splice(old: Reference, new: Reference, in_front_matter: bool, in_table: bool) -> Splice:
    if in_front_matter and not old.label and FILE.search(new.target):
        # Programs read a picture's field in front matter, so it must not gain a label.
        new = replace(new, label="")
    if in_table and not old.label:
        # It may have gained a label, whose bar must not split the row.
        new = replace(new, bar="\\|")
    if new.label == old.label or old.pictures or old.form not in (Syntax.WIKI, Syntax.INLINE):
        return Splice(*old.address, replace(old, target=new.target).written_target)
    return Splice(old.start, old.stop, str(new))


@lru_cache(maxsize=4)
def _every(text: str) -> tuple[Reference, ...]:
    hidden = hiding.asides(text, unveiled=True)
    inside = (each for aside in hidden for each in _inside(aside))
    return tuple(sorted((*_outside(text, hidden), *inside), key=lambda each: each.start))


@lru_cache(maxsize=4)
def _outside(text: str, hidden: tuple[Aside, ...]) -> tuple[Reference, ...]:
    rest = without(text, hidden)
    return tuple(_moved(each, rest.span) for each in _ours(rest.text))


def _inside(aside: Aside) -> Iterator[Reference]:
    """The links in an aside, whose indentation and fences do not mean code."""
    text = FENCES.sub(lambda fence: " " * len(fence[0]), aside.text)
    found = _ours(text, has_code=False)
    if text.startswith("["):
        # `[comment]: words` only looks like a definition.
        found = [each for each in found if each.form != Syntax.DEFINITION]
    if aside.is_front_matter:
        found += [
            Reference(*name.span(1), name[1], embeds=True, form=Syntax.VALUE, address=name.span(1))
            for name in PICTURE_FIELD.finditer(text)
        ]
    for each in found:
        yield _moved(each, lambda start, stop: (aside.start + start, aside.start + stop))


def _ours(text: str, *, has_code: bool = True) -> list[Reference]:
    found, _ = linking.find(text, has_code=has_code)
    return [each for link in found for each in (link, *link.pictures) if each.is_ours]


def _moved(reference: Reference, span: Callable[[int, int], tuple[int, int]]) -> Reference:
    start, stop = span(reference.start, reference.stop)
    if (start, stop) == (reference.start, reference.stop):
        return reference
    return replace(reference, start=start, stop=stop, address=span(*reference.address))


def _in_tables(text: str, links: Iterable[Reference]) -> set[int]:
    """The offsets of the wiki links that are in table rows: lines with a bar outside links."""
    barred: list[Reference] = []
    for link in links:
        if link.bar and not (barred and link.start < barred[-1].stop):
            barred.append(link)
    bare = spliced(text, ((link, "\0") for link in barred)) if "\0" not in text else ""
    rows = [is_row for row in bare.split("\n") for is_row in ["|" in row] * row.count("\0")]
    return {link.start for link, is_row in zip(barred, rows, strict=False) if is_row}
