"""Finding a text's links and pictures with markdown-it, and noting where each is typed."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from html import unescape
from typing import Any
from urllib.parse import unquote

from markdown_it import rules_inline
from markdown_it.helpers import parseLinkDestination, parseLinkLabel
from markdown_it.rules_inline import StateInline

from journal.markdown.blocks import MAX_NESTING, AsTyped, Block, blocks
from journal.markdown.budget import MOST_STEPS, Budget, TooIntricate, metered
from journal.markdown.references import ELSEWHERE, LINK, Reference, Syntax
from journal.markdown.rollers import ROLLER
from journal.markdown.splicing import Splice, Spliced

# Without any of these a text has no code, and only wiki links, so a regex is enough.
NEEDS_PARSING = re.compile(r"\]\(|\]:|[`\\\t]|~~~|    |(?i:<img)")
# Finding links gets this multiple of the budget, since rendering sees each as one token.
LEEWAY = 2
MAY_LINK = re.compile(r"\[|(?i:<img)")
MARGIN = re.compile(r"(?m)^[ \t>]++")
DEFINITION = re.compile(r"\[(?>(?:\\.|[^\\\]])+)\]:\s*+")
ROLLED = re.compile(ROLLER)
IMG = re.compile(r"(?i)<img\s[^<>]*+>")
ATTRIBUTE = re.compile(r"""\s([\w-]++)\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|([^\s>]+?)(?=\s|/?>))""")


def find(
    text: str, steps: int = MOST_STEPS, *, has_code: bool = True
) -> tuple[list[Reference], bool]:
    """The links and pictures in order, external pictures included, and whether that is all.

    Of a text that is too intricate, only the links in double brackets are found.
    """
    is_simple = not (NEEDS_PARSING.search(text) and MAY_LINK.search(text))
    if not is_simple:
        with suppress(TooIntricate):
            return _parsed(text, Budget(LEEWAY * steps), has_code), True
    return [each for each in map(Reference.found, LINK.finditer(text)) if each], is_simple


def _parsed(text: str, budget: Budget, has_code: bool) -> list[Reference]:
    env: dict[str, Any] = {"budget": budget, "text": text, "found": []}
    wordy = {"inline", "tr_open"} | (set() if has_code else {"code_block"})
    done = 0
    for block in blocks(text, env):
        if block.token.type == "definition":
            env["found"] += _definition(text, block)
        elif block.token.type in wordy and block.start >= done:
            # A row is read whole, so that a bar in a link does not split it.
            env["offset"], done = block.start, block.stop
            if MAY_LINK.search(text, block.start, block.stop):
                parser.inline.tokenize(StateInline(_source(text, block), parser, env, []))
    found: list[Reference] = env["found"]
    return found


def _target(address: str) -> str:
    return address if ELSEWHERE.match(address) else unquote(address)


def _source(text: str, block: Block) -> str:
    """The block's source, with its quotation marks (`>`) replaced by spaces."""
    return MARGIN.sub(lambda margin: " " * len(margin[0]), text[block.start : block.stop])


def _definition(text: str, block: Block) -> Iterator[Reference]:
    source, meta = _source(text, block), block.token.meta
    for opening in DEFINITION.finditer(source):
        address = parseLinkDestination(source, opening.end(), len(source))
        if address.ok and address.str == meta["url"]:
            span = block.start + opening.end(), block.start + address.pos
            yield Reference(*span, _target(address.str), form=Syntax.DEFINITION, address=span)
            return


def _wiki(state: StateInline, silent: bool) -> bool:
    match = LINK.match(state.src, state.pos, state.posMax)
    return _noted(state, silent, match and Reference.found(match, state.env["offset"]))


def _roller(state: StateInline, silent: bool) -> bool:
    match = ROLLED.match(state.src, state.pos, state.posMax)
    return _noted(state, silent, match and Reference.rolled(match, state.env["offset"]))


def _noted(state: StateInline, silent: bool, reference: Reference | None) -> bool:
    if reference:
        state.pos = reference.stop - state.env["offset"]
        if not silent:
            state.env["found"].append(reference)
    return bool(reference)


def _img(state: StateInline, silent: bool) -> bool:
    if not (tag := IMG.match(state.src, state.pos, state.posMax)):
        return False
    attributes = {each[1].lower(): each for each in ATTRIBUTE.finditer(state.src, *tag.span())}
    if not (src := attributes.get("src")):
        return False
    value = {name: unescape(each[each.lastindex or 0]) for name, each in attributes.items()}
    options = (value.get("alt"), value.get("width", "").removesuffix("px"), value.get("align"))
    offset, (start, stop) = state.env["offset"], src.span(src.lastindex or 0)
    span, address = (offset + tag.start(), offset + tag.end()), (offset + start, offset + stop)
    target, label = _target(value["src"]), "|".join(filter(None, options))
    picture = Reference(*span, target, label, embeds=True, form=Syntax.HTML, address=address)
    return _noted(state, silent, picture)


def _link(state: StateInline, silent: bool) -> bool:
    """markdown-it's own rules decide what is a link or a picture. This notes its place."""
    start, env, embeds = state.pos, state.env, state.src[state.pos] == "!"
    rule = rules_inline.image if embeds else rules_inline.link
    if silent or state.src[start] not in "![":
        return rule(state, silent)
    outside, count = env["found"], len(state.tokens)
    inside: list[Reference] = []
    env["found"] = inside
    is_link = rule(state, False)
    env["found"] = outside
    if not is_link:
        return False
    token = next(each for each in state.tokens[count:] if each.type != "text")
    target = _target(str(token.attrs["src" if embeds else "href"]))
    pictures = () if embeds else tuple(replace(each, is_in_link=True) for each in inside)
    reference = replace(_parts(state, start, embeds, pictures), target=target)
    # The label of a link to another site is laid out with the rest of its paragraph.
    outside += [reference] if embeds or reference.is_ours else pictures
    return True


def _parts(
    state: StateInline, start: int, embeds: bool, pictures: tuple[Reference, ...]
) -> Reference:
    """The label, address and tooltip of the link that has just been parsed."""
    source, stop, offset = state.src, state.pos, state.env["offset"]
    label_end = parseLinkLabel(state, start + embeds)
    first = offset + start + embeds + 1
    cuts = (Splice(each.start - first, each.stop - first) for each in pictures)
    label = Spliced(state.env["text"][first : offset + label_end], cuts).text
    whole = Reference(offset + start, offset + stop, "", label, embeds, pictures=pictures)
    if source[stop - 1] == "]":
        # With no words it would read as its target, which may be hidden.
        words = label if label.strip() or embeds or pictures else source[label_end + 2 : stop - 1]
        return replace(whole, label=words, form=Syntax.DEFINED)
    at = stop - len(source[label_end + 2 : stop].lstrip())
    end = max(at, parseLinkDestination(source, at, stop).pos)
    tooltip = state.env["text"][offset + end : offset + stop - 1]
    return replace(whole, tooltip=tooltip, address=(offset + at, offset + end))


parser = AsTyped("commonmark", {"html": False, "maxNesting": MAX_NESTING}).use(metered)
parser.inline.ruler.enableOnly(["meter", "text", "escape", "backticks", "autolink"])
for _rule in (_roller, _wiki, _link, _img):
    parser.inline.ruler.before("backticks", _rule.__name__, _rule)
# It passes over emphasis and the like, which cannot make or break a link.
parser.inline.terminator_re = re.compile(r"[\[\]!\\`<]")
