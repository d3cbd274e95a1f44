"""What Obsidian adds to Markdown, where markdown-it has no plugin for it."""

import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from transfer.upgrades.pages_v2 import veils

# Stands where a link was, round its number, so that no bar or bracket in one can be misread.
SLOT = "\ufffc"
SLOTS = re.compile(rf"{SLOT}(\d+){SLOT}")
TIMES = re.compile(r"(?<=[\d)])\*(?=[\d(])")
HIGHLIGHT = re.compile(r"==(?=[^\s=])(?>(?:[^=]|=(?!=))+)(?<=\S)==")
TAG = re.compile(r"(?<!\S)#(?!\d+(?![\w/-]))(\w[\w/-]{0,99})")
# The only HTML that counts, since Markdown has no spelling for these.
HTML = re.compile(r"<br ?/?>|</?(?:u|sub|sup)>", re.IGNORECASE)
CALLOUT = re.compile(r"\[!([^\]|\n]{1,40})[^\]\n]*\]([+-]?)[ \t]*(.*)\n?")
BLOCK_ID = re.compile(r"(?:^|(?<=\s))\^([A-Za-z0-9-]+)\Z")
TONES = {
    **dict.fromkeys(("tip", "hint", "important", "success", "check", "done"), "good"),
    **dict.fromkeys(("warning", "caution", "attention", "question", "help", "faq"), "mixed"),
    **dict.fromkeys(("danger", "error", "failure", "fail", "missing", "bug"), "bad"),
    **dict.fromkeys(("quote", "cite"), "quote"),
}


def obsidian(md: MarkdownIt) -> None:
    md.inline.add_terminator_char(SLOT)
    for rule in (_slot, _times, _highlight, _tag, _html):
        md.inline.ruler.before("emphasis", rule.__name__, rule)
    for step in (_callouts, _block_ids):
        md.core.ruler.before("inline", step.__name__, step)


def block_at(tokens: list[Token], start: int) -> list[Token]:
    """The token there, and all up to the one that closes it."""
    depth = 0
    for index in range(start, len(tokens)):
        depth += tokens[index].nesting
        if depth <= 0:
            return tokens[start : index + 1]
    return tokens[start:]


def _taking(state: StateInline, pattern: re.Pattern[str]) -> re.Match[str] | None:
    if match := pattern.match(state.src, state.pos, state.posMax):
        state.pos = match.end()
    return match


def _slot(state: StateInline, silent: bool) -> bool:
    if (match := _taking(state, SLOTS)) and not silent:
        state.push("reference", "", 0).meta["number"] = int(match[1])
    return bool(match)


def _times(state: StateInline, silent: bool) -> bool:
    """The star of `2d6*10` is no emphasis."""
    if (match := _taking(state, TIMES)) and not silent:
        state.append_pending("*")
    return bool(match)


def _highlight(state: StateInline, silent: bool) -> bool:
    if (match := _taking(state, HIGHLIGHT)) and not silent:
        limit = state.posMax
        state.pos, state.posMax = match.start() + 2, match.end() - 2
        state.push("mark_open", "mark", 1)
        state.md.inline.tokenize(state)
        state.push("mark_close", "mark", -1)
        state.pos, state.posMax = match.end(), limit
    return bool(match)


def _tag(state: StateInline, silent: bool) -> bool:
    match = None if state.linkLevel else _taking(state, TAG)
    if match and not silent:
        state.push("tag", "", 0).content = match[1]
    return bool(match)


def _html(state: StateInline, silent: bool) -> bool:
    if (match := _taking(state, HTML)) and not silent:
        state.push("html_inline", "", 0).content = match[0]
    return bool(match)


def _callouts(state: StateCore) -> None:
    state.tokens = list(_with_callouts(state.tokens))


def _with_callouts(tokens: list[Token]) -> Iterator[Token]:
    quotes: list[Token] = []
    for index, token in enumerate(tokens):
        yield token
        if token.type == "blockquote_close":
            token.tag = quotes.pop().tag
        if token.type != "blockquote_open":
            continue
        quotes.append(token)
        first = tokens[index + 1 : index + 4]
        if len(first) == 3 and (callout := CALLOUT.match(first[1].content)):
            kind, fold, title = callout.groups()
            token.tag, heading = ("details", "summary") if fold else ("div", "p")
            token.attrs = {"class": f"callout tone-{TONES.get(kind.lower(), 'note')}"}
            if re.fullmatch(veils.KINDS, kind.rstrip()):
                token.attrs["class"], token.meta["veiled"] = "callout veiled", True
            if fold == "+":
                token.attrs["open"] = ""
            yield Token("callout_title_open", heading, 1, {"class": "callout-title"}, block=True)
            title = title or ("Secret" if token.meta.get("veiled") else kind.capitalize())
            yield Token("inline", "", 0, content=title, children=[])
            yield Token("callout_title_close", heading, -1, block=True)
            first[1].content = first[1].content[callout.end() :]
            first[0].hidden = first[2].hidden = not first[1].content


def _block_ids(state: StateCore) -> None:
    """`^name` ends a paragraph, or stands alone after a block, which a link can then lead to."""
    tokens = state.tokens
    outermost = before = Token("", "", 0)
    for index, token in enumerate(tokens):
        if token.level == 0 and token.block and token.nesting >= 0:
            before, outermost = outermost, token
        if token.type != "inline" or not (name := BLOCK_ID.search(token.content)):
            continue
        token.content, opener = token.content[: name.start()].rstrip(), tokens[index - 1]
        if token.content:
            owner = tokens[index - 2] if opener.hidden else opener
        elif opener.type == "td_open":
            # Straight under a table, it has been read as one more row.
            owner = outermost
            for cell in block_at(tokens, index - 2):
                cell.hidden = True
        else:
            owner = before if opener is outermost else outermost
            opener.hidden = tokens[index + 1].hidden = True
        owner.meta["block"] = name[1]
