"""The syntax that hides text, in Obsidian and elsewhere, and where each kind of it ends."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

_REFEREE = r"(?:gm|dm|rm|keeper|referee|(?:game|dungeon)[ _-]?master)"
_PRIVATE = r"(?:secrets?|spoilers?|hidden|hide|private)"
KINDS = (
    rf"(?i:(?:for[ _-](?:the[ _-])?)?{_REFEREE}(?:['’]?s)?"
    rf"(?:[ _-]?(?:(?:eyes[ _-]?)?only|notes?|info|{_PRIVATE}))?"
    rf"|{_PRIVATE}(?:[ _-]?(?:notes?|info|text|block|alert|warning|{_REFEREE}))?)"
)
# What stands before a block in a list or a quotation.
LEAD = r"(?>(?:[ \t]*+(?:[-*+]|\d{1,9}[.)])(?=[ \t])|[ \t]*+>){0,40})"
# A block of any kind is hidden if its whole title is one of those words.
_TITLE = rf"""[ \t*_"\[]*+{KINDS}[ \t*_"\]:!]*+(?![^\n])"""
_NAMED = rf"[ \t]*+\{{?[ \t]*+\.?(?:(?:ad-)?{KINDS}(?![\w-])|[\w-]++(?:\ntitle:)?{_TITLE})"

CALLOUT = (
    rf"(?P<quotes>{LEAD})(?<=>)(?:[ \t]*+\[!(?:(?:[^\]|\n]{{1,40}}+\|){{0,3}}{KINDS}[ \t]*+[\]|]"
    rf"|[^\]\n]{{1,80}}+\][+-]?{_TITLE})"
    # Stack Exchange's spoiler. With an end it is Reddit's, and with a bracket a picture.
    r"|!(?!\[|[^\n]*!<))"
)
# Admonition's ```ad-secret, HedgeDoc's :::spoiler and MkDocs's /// secret.
FENCE = r"`{3,}+(?![^\n`]*+`)|~{3,}+|:{3,}+|/{3,}+"
# Dataview's. Readers get its table, but its text may name secret properties and their values.
_QUERY = r"(?<=[`~])[ \t]*+(?P<query>(?i:dataview))"
FENCED = rf"(?P<before>{LEAD}[ \t]*+)(?P<fence>{FENCE})(?:{_NAMED}|{_QUERY})"
ADMONITION = rf"(?P<margin>{LEAD}[ \t]*+)(?:!!!|\?\?\?\+?){_NAMED}"
BLOCK = rf"(?m:^)(?:(?P<callout>{CALLOUT})|(?P<fenced>{FENCED})|(?P<admonition>{ADMONITION}))"

CLOSERS = {"%%": "%%", "<!--": "-->", "{>>": "<<}", "{% comment %}": "{% endcomment %}"}
COMMENT = "|".join(map(re.escape, CLOSERS))
# A link's definition that leads nowhere: `[//]: # (a comment)`.
REMARK = (
    r"(?m:^)\[(?://|(?i:comment))\]:[ \t]*+(?:(?:#|<>)[ \t]*+\([^()]*+\))?[^\n]*+"
    r"|\[[^\[\]\n]{1,200}+\]:[ \t]*+(?:#|<>)(?!\S)[ \t]*+(?:\([^()]*+\)[^\n]*+|[^\n]*+)"
)

_VALUED = r"""\s++[\w:-]++\s*+=\s*+(?:"[^"<>]*+"|'[^'<>]*+'|[^\s<>]++)"""
_HIDING = (
    rf"""\s[^<>]{{0,1000}}?(?:class\s*+=\s*+(?:["'](?:[^"'<>]{{0,200}}?\s)?)?"""
    rf"""(?:{KINDS}|d-none|invisible|md-spoiler-text)(?=[\s"'>])"""
    r"|(?<![\w-])(?:display\s*+:\s*+none|visibility\s*+:\s*+(?:hidden|collapse)"
    r"""|color\s*+:\s*+transparent|(?:opacity|font-size)\s*+:\s*+0(?:px|pt|r?em|%)?\s*+[;"'!>])"""
    r"|data-(?:mx-)?spoiler)"
    # Its other attributes have values, which tells it from `<a hidden door>`.
    rf"|(?>(?:(?!\s++hidden\b){_VALUED}|\s++(?:open|markdown)\b){{0,20}})\s++hidden"
    r"(?=\s*+[=/>]|\s++(?:[\w:-]++\s*+=|open\b|markdown\b))"
)
ELEMENT = (
    rf"(?i:<(?P<element>[a-z][a-z0-9-]{{0,30}}+)(?:{_HIDING}"
    rf"|(?<=<details)[^<>]{{0,300}}+>\s*+<summary[^<>]{{0,300}}+>\s*+(?:<\w++>)?{KINDS}[\s:!]*+<))"
)
VOID = {"img", "br", "hr", "input", "source", "embed"}

# These hide nothing unless they are closed, since each has other uses.
SPOILER = (
    r">!(?>(?:(?!>!|!<|\n\n)[\s\S])+)!<"
    rf"|\[(?P<code>{KINDS})(?:=[^\[\]\n]{{0,200}}+)?\](?!\()"
    r"(?>(?:(?!\[/?(?i:(?P=code))[\]=])[\s\S])*)\[/(?i:(?P=code))\]"
    rf"|<(?P<tag>(?:tg-)?{KINDS}|template)>(?>(?:(?!</?(?i:(?P=tag))>)[\s\S])*)</(?i:(?P=tag))>"
    r"|\{/\*(?>(?:(?!\{/\*|\*/\})[\s\S])*)\*/\}"
    rf"|\[[^\[\]]{{1,2000}}+\]\{{\.{KINDS}\}}"
)
# Discord's. In a table two bars are an empty cell, unless they are set close round some words.
BARS = r"\|\|\n(?>(?:(?!\|\|)[\s\S])+)\|\||\|{2,3}+(?>(?:(?!\|\||\n\n)[\s\S])+)\|{2,3}+"
BARS_IN_TABLE = re.compile(r"(?<=[ \t])\|\|(?!\s)(?>(?:\\\||[^|\n])+)(?<!\s)\|\|(?![^\s.,;:!?])")

QUOTES = re.compile(r"[ \t>]*+")
# Any other line continues a quotation's paragraph, even without a `>`.
NEW_BLOCK = re.compile(r"#{1,6}[ \t]|(?:[-*+]|\d{1,9}[.)])[ \t]+\S|```|~~~|---+\s*\Z")
LINE = re.compile(r".*\n?")
FENCE_LINE = re.compile(rf"(?m)^{LEAD}[ \t]*+({FENCE})[ \t]*+(.*)\n?")


class Reach(NamedTuple):
    stop: int
    closer: str = ""  # The missing closing mark, if it runs to the end of the text.


def reach(opening: re.Match[str]) -> Reach:
    """Where the hidden text ends. The match's last group names its kind of mark."""
    measure = _MEASURES.get(opening.lastgroup or "")
    return measure(opening) if measure else Reach(opening.end())


def _comment(opening: re.Match[str]) -> Reach:
    text, closer = opening.string, CLOSERS[opening[0]]
    at = text.find(closer, opening.end())
    return Reach(len(text), closer) if at < 0 else Reach(at + len(closer))


def _callout(opening: re.Match[str]) -> Reach:
    depth, in_paragraph = opening["quotes"].count(">"), True
    lines = _lines(opening)
    stop = next(lines)[2]
    for margin, words, end in lines:
        runs_on = in_paragraph and words.strip() and not NEW_BLOCK.match(words)
        if not (margin.count(">") >= depth or runs_on):
            break
        stop, in_paragraph = end, bool(words.strip())
    return Reach(stop)


def _admonition(opening: re.Match[str]) -> Reach:
    """All that is indented under it, and a first paragraph that its writer forgot to indent."""
    width, in_first_paragraph = len(opening["margin"].expandtabs(4)), True
    lines = _lines(opening)
    stop = next(lines)[2]
    for margin, words, end in lines:
        if not words.strip():
            in_first_paragraph = False
        elif margin.startswith(">") and not opening["margin"].startswith(">"):
            break
        elif in_first_paragraph or len(margin.expandtabs(4)) > width:
            stop = end
        else:
            break
    return Reach(stop)


def _fenced(opening: re.Match[str]) -> Reach:
    """A fence with a name opens another inside it, even one of the same length."""
    text, fences = opening.string, [opening["fence"]]
    for line in FENCE_LINE.finditer(text, opening.end()):
        if line[1][0] == fences[0][0] and line[2]:
            fences.append(line[1])
        elif line[1].startswith(fences[-1]):
            fences.pop()
            if not fences:
                return Reach(line.end())
    margin = re.sub(r"[^>\s]", " ", opening["before"])
    return Reach(len(text), "".join(f"\n{margin}{fence}" for fence in reversed(fences)))


def _element(opening: re.Match[str]) -> Reach:
    text, name, depth = opening.string, opening["element"], 1
    if name.lower() in VOID:
        end = text.find(">", opening.end() - 1)
        return Reach(len(text), ">") if end < 0 else Reach(end + 1)
    for tag in re.compile(rf"(?i)<(/?){name}(?:\s[^<>]*+)?>").finditer(text, opening.end()):
        if not (depth := depth + (-1 if tag[1] else 1)):
            return Reach(tag.end())
    return Reach(len(text), f"</{name}>" * depth)


def _lines(opening: re.Match[str]) -> Iterator[tuple[str, str, int]]:
    """The margin, text and end offset of each line, from the end of the opening mark on."""
    for line in LINE.finditer(opening.string, opening.end()):
        words = QUOTES.sub("", line[0], count=1)
        yield line[0].removesuffix(words), words, line.end()


_MEASURES: dict[str, Callable[[re.Match[str]], Reach]] = {
    "comment": _comment,
    "callout": _callout,
    "admonition": _admonition,
    "fenced": _fenced,
    "html": _element,
}
