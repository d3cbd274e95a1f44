"""What Obsidian adds to Markdown, where markdown-it has no plugin for it."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import takewhile

from markdown_it import MarkdownIt
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from journal.markdown import hiding_marks

# A link is replaced by its number between two of these, so its bars cannot split a table.
SLOT = "\ufffc"
SLOTS = re.compile(rf"{SLOT}(\d+){SLOT}")
TIMES = re.compile(r"(?<=[\d)])\*(?=[\d(])")
HIGHLIGHT = re.compile(r"==(?=[^\s=])(?>(?:[^=]|=(?!=))+)(?<=\S)==")
# Not a colour, as in `style="color: #c0392b"`.
TAG = re.compile(r"(?<!\S)(?!(?<=: )#[0-9a-fA-F]{3,8}[;\"'])#(\S{1,100})")
STEP = re.compile(r"\[([^\d\[\]\n])\][ \t]\s*+")
# The only HTML that counts, since Markdown has no spelling for these.
HTML = re.compile(r"<br ?/?>|</?(?:u|sub|sup)>", re.IGNORECASE)
CALLOUT = re.compile(r"\[!([^\]|\n][^\]\n]*+)\]([+-]?)[ \t]*(.*)\n?")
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
    for step in (_steps, _callouts, _block_ids, _alignment):
        md.core.ruler.before("inline", step.__name__, step)


def block_at(tokens: list[Token], start: int) -> list[Token]:
    """The token at `start`, and all up to its closing token."""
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
    match = None if state.linkLevel else TAG.match(state.src, state.pos, state.posMax)
    name = "".join(takewhile(_is_in_tag, match[1])) if match else ""
    if not re.match(r"\w", name) or name.isdecimal():
        return False
    state.pos += 1 + len(name)
    if not silent:
        state.push("tag", "", 0).content = name
    return True


def _is_in_tag(character: str) -> bool:
    """Many scripts write vowels as combining marks and use joiners, which `\\w` leaves out."""
    return unicodedata.category(character)[0] in "LMN" or character in "_/-\u200c\u200d"


def _html(state: StateInline, silent: bool) -> bool:
    if (match := _taking(state, HTML)) and not silent:
        state.push("html_inline", "", 0).content = match[0]
    return bool(match)


def _steps(state: StateCore) -> None:
    """`[x]` is done and `[-]` is cancelled. Any other sign, such as `[/]` or `[>]`, is open."""
    for item, opener, words in zip(state.tokens, state.tokens[1:], state.tokens[2:], strict=False):
        is_item = (item.type, opener.type) == ("list_item_open", "paragraph_open")
        if is_item and (box := STEP.match(words.content)):
            item.meta |= {"checked": box[1] in "xX", "cancelled": box[1] == "-"}
            item.attrs["class"] = "task-list-item" + " cancelled" * (box[1] == "-")
            words.content = words.content[box.end() :]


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
        if "callout" in token.meta:
            yield from _titled(token, *token.meta["callout"])
        elif len(first) == 3 and (callout := CALLOUT.match(first[1].content)):
            yield from _titled(token, *callout.groups())
            first[1].content = first[1].content[callout.end() :]
            first[0].hidden = first[2].hidden = not first[1].content


def _titled(quote: Token, kind: str, fold: str, title: str) -> Iterator[Token]:
    """Turn a quotation into a callout, and yield the tokens of its title."""
    quote.tag, heading = ("details", "summary") if fold else ("div", "p")
    is_secret = re.match(hiding_marks.CALLOUT, f"> [!{kind}] {title}")
    kind = kind.partition("|")[0]
    quote.attrs = {"class": f"callout tone-{TONES.get(kind.lower(), 'note')}"}
    if is_secret:
        quote.attrs["class"], quote.meta["veiled"] = "callout veiled", True
    if fold == "+":
        quote.attrs["open"] = ""
    if title := title or ("Secret" if is_secret else kind.capitalize()):
        yield Token("callout_title_open", heading, 1, {"class": "callout-title"}, block=True)
        yield Token("inline", "", 0, content=title, children=[])
        yield Token("callout_title_close", heading, -1, block=True)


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


def _alignment(state: StateCore) -> None:
    """The content security policy allows no inline style."""
    for token in state.tokens:
        if style := token.attrs.pop("style", None):
            token.attrs["class"] = f"to-{str(style).removeprefix('text-align:')}"
