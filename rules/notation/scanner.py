"""The scanner that the parser reads typed text with."""

import re
import unicodedata

_SIGNS = str.maketrans("−–—‐‑✕⋅·∗⁄∕、", "-----×***//,")  # noqa: RUF001
_WIDTHLESS = re.compile("[\u00ad\u200b\u2060\ufeff]")


def pattern(source: str) -> re.Pattern[str]:
    return re.compile(source, re.IGNORECASE | re.ASCII)


def plain(text: str) -> str:
    """With other keyboards' digits and signs made ASCII. Its length stays the same."""
    return "".join(map(_plain, text)).translate(_SIGNS)


def _plain(letter: str) -> str:
    if letter.isdecimal():
        return str(int(letter))
    is_wide = unicodedata.east_asian_width(letter) == "F"
    return unicodedata.normalize("NFKC", letter)[0] if is_wide else letter


class Text:
    """A cursor over text. Patterns match its `plain` form, and labels keep the typed form."""

    def __init__(self, typed: str, *, has_names: bool = False) -> None:
        """With `has_names`, it is an amount: "@level" is a value, and no word is a label."""
        self.typed = " ".join(_WIDTHLESS.sub("", typed).split())
        self.typed = self.typed.replace("≥", ">=").replace("≤", "<=")
        self._plain, self._at, self.has_names = plain(self.typed), 0, has_names

    @property
    def rest(self) -> str:
        return self._plain[self._at :]

    def peek(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        return wanted.match(self._plain, self._at)

    def take(self, wanted: re.Pattern[str]) -> re.Match[str] | None:
        if found := self.peek(wanted):
            self._at = found.end()
        return found

    def as_typed(self, found: re.Match[str], group: int = 1) -> str:
        return self.typed[slice(*found.span(group))].strip()
