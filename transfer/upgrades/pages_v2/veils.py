"""How far a secret reaches that is marked as Obsidian's callouts or Foundry's sections are."""

import re

KINDS = r"(?i:secrets?|hidden|private|(?:gm|dm|rm)(?:[ _-]?(?:only|notes?|secrets?|info))?)"
CALLOUT = (
    r"(?m:^)(?P<quotes>(?>(?:[ \t]*+(?:[-*+]|\d{1,9}[.)])(?=[ \t])|[ \t]*+>){1,40}))(?<=>)"
    rf"[ \t]*+\[!{KINDS}[ \t]*+[\]|]"
)
SECTION = (
    r"<(?P<element>(?i:section|div|span|p|aside))\s[^<>]{0,300}?"
    rf"""(?i:class)\s*+=\s*+(?:["'](?:[^"'<>]{{0,200}}?\s)?)?{KINDS}(?=[\s"'>])"""
)
QUOTES = re.compile(r"[ \t>]*+")
# Any other line under a quotation's paragraph is still part of it, though it has no `>`.
NEW_BLOCK = re.compile(r"#{1,6}[ \t]|(?:[-*+]|\d{1,9}[.)])[ \t]+\S|```|~~~|---+\s*\Z")
LINE = re.compile(r".*\n?")


def callout_stop(opening: re.Match[str]) -> int:
    depth, stop, in_paragraph = opening["quotes"].count(">"), opening.end(), True
    for number, line in enumerate(LINE.finditer(opening.string, stop)):
        words = QUOTES.sub("", line[0], count=1)
        is_quoted = line[0].removesuffix(words).count(">") >= depth
        runs_on = in_paragraph and words.strip() and not NEW_BLOCK.match(words)
        if number and not (is_quoted or runs_on):
            break
        stop, in_paragraph = line.end(), not number or bool(words.strip())
    return stop


def section_stop(opening: re.Match[str]) -> int | None:
    """None if it is never closed."""
    tags, depth = re.compile(rf"(?i)<(/?){opening['element']}(?:\s[^<>]*+)?>"), 1
    for tag in tags.finditer(opening.string, opening.end()):
        if not (depth := depth + (-1 if tag[1] else 1)):
            return tag.end()
    return None
