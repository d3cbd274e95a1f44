"""A page's body and RM's part as one file, separated by a heading."""

import re
from hashlib import sha256
from typing import NamedTuple, Self

SECRET_MARK = "%%players never see what follows%%"
SECRET_HEADING = f"## For the RM only {SECRET_MARK}"
# As Obsidian shows it, and so as people copy it.
BARE_HEADING = re.compile(r"(?im)^#{1,6} +For the [RGD]M only *$")


class Text(NamedTuple):
    """A page's text, and its RM's part if its file has one."""

    body: str
    secret: str | None = None

    @classmethod
    def trimmed(cls, body: str, secret: str | None = None) -> Self:
        """Without the blank lines at the ends of its parts, which a file does not keep."""
        return cls(_trimmed(body), secret and _trimmed(secret))

    def __str__(self) -> str:
        """The contents of its file."""
        parts = (self.body, SECRET_HEADING, self.secret) if self.secret else (self.body,)
        return "\n\n".join(filter(None, parts)) + "\n"

    @property
    def checksum(self) -> str:
        return sha256(str(self).encode()).hexdigest()


def parted(text: str) -> Text:
    before, mark, secret = text.partition(SECRET_MARK)
    if not mark and (heading := BARE_HEADING.search(text)):
        return Text.trimmed(text[: heading.start()], text[heading.end() :])
    if not mark:
        return Text.trimmed(text)
    body, _, line = before.rpartition("\n")
    return Text.trimmed(body if line.startswith("#") else before, secret.lstrip(" "))


def _trimmed(text: str) -> str:
    return text.lstrip("\n").rstrip()
