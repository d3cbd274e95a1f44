"""Other programs' boxes, read as callouts: ```ad-tip, :::tip, !!! tip and Notion's <aside>."""

import re

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock

from journal.markdown.hiding_marks import FENCE, KINDS

KIND_AND_TITLE = r"[ \t]*+\{?[ \t]*+\.?(?P<kind>\w[\w-]{0,39})\}?(?P<title>.*)"
# Of the fences that code has too, only Admonition's and a secret's are boxes.
FENCED = re.compile(
    rf"(?P<fence>{FENCE})(?:(?<![`~])|[ \t]*+ad-|(?=[ \t{{.]*+{KINDS}(?![\w-]))){KIND_AND_TITLE}"
)
INDENTED = re.compile(rf"(?:!!!|(?P<folded>\?\?\?)\+?){KIND_AND_TITLE}")
ASIDE, ASIDE_END = re.compile(r"(?i)<aside(?:\s[^<>]*+)?>[ \t]*+"), re.compile(r"(?i)</aside>\Z")
OPTION = re.compile(r"(title|collapse|icon|color):(.*)")
INDENT = 4


def containers(md: MarkdownIt) -> None:
    """A plugin. Each becomes a quotation whose `meta` has its kind, its fold and its title."""
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("fence", "container", _container, {"alt": interrupts})


def _container(state: StateBlock, start: int, end: int, silent: bool) -> bool:
    if state.is_code_block(start):
        return False
    line = _line(state, start)
    if opening := FENCED.match(line):
        return silent or _fenced(state, opening, start, end)
    if opening := ASIDE.match(line):
        return silent or _aside(state, opening, start, end)
    if (opening := INDENTED.match(line)) and (stop := _indented(state, start, end)) > start + 1:
        if not silent:
            state.blkIndent += INDENT
            fold = "-" if opening["folded"] else ""
            _box(state, start, range(start + 1, stop), opening["kind"], fold, opening["title"])
            state.blkIndent -= INDENT
        return True
    return False


def _fenced(state: StateBlock, opening: re.Match[str], start: int, end: int) -> bool:
    fence, options, first = opening["fence"], {"title": opening["title"]}, start + 1
    while first < end and (option := OPTION.match(_line(state, first))):
        options[option[1]], first = option[2].strip(), first + 1
    stop, depth = first, 1
    while _is_inside(state, stop, end):
        if (line := _line(state, stop)).startswith(fence):
            depth += 1 if line.strip(fence[0]) else -1
        if not depth:
            break
        stop += 1
    fold = {"open": "+", "closed": "-", "close": "-", "true": "-"}.get(options.get("collapse", ""))
    _box(state, start, range(first, stop), opening["kind"], fold or "", options["title"])
    state.line = stop if depth else stop + 1
    return True


def _aside(state: StateBlock, opening: re.Match[str], start: int, end: int) -> bool:
    """The `<aside>` tags may be on the same lines as their content."""
    last = start
    while not (closing := ASIDE_END.search(_line(state, last))):
        if not _is_inside(state, last + 1, end):
            break
        last += 1
    state.tShift[start] += opening.end()
    state.bMarks[start], state.tShift[start] = state.bMarks[start] + state.tShift[start], 0
    if closing:
        state.eMarks[last] = state.src.rindex("<", 0, state.eMarks[last])
    _box(state, start, range(start, last + 1), "", "", "")
    return True


def _indented(state: StateBlock, start: int, end: int) -> int:
    stop = start + 1
    for line in range(start + 1, end):
        state.env["budget"].spend()
        if not state.isEmpty(line):
            if state.sCount[line] < state.blkIndent + INDENT:
                break
            stop = line + 1
    return stop


def _box(state: StateBlock, start: int, lines: range, kind: str, fold: str, title: str) -> None:
    token = state.push("blockquote_open", "blockquote", 1)
    token.map, token.meta["callout"] = [start, lines.stop], (kind, fold, title.strip(' \t"[]|'))
    outer = state.lineMax
    state.lineMax = lines.stop
    state.md.block.tokenize(state, lines.start, lines.stop)
    state.lineMax, state.line = outer, lines.stop
    state.push("blockquote_close", "blockquote", -1)


def _is_inside(state: StateBlock, line: int, end: int) -> bool:
    """Whether the line is still inside the list item or quotation that holds the box."""
    if line >= end:
        return False
    state.env["budget"].spend()
    return state.isEmpty(line) or state.sCount[line] >= state.blkIndent


def _line(state: StateBlock, line: int) -> str:
    return state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
