"""A vault's Markdown files and canvases, read as the texts of pages."""

import posixpath
import re
from base64 import b64decode
from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from io import BytesIO
from typing import Self
from urllib.parse import unquote

import msgspec
from django.utils.text import normalize_newlines

from journal.edit_merging import MAX_LINES
from journal.markdown.digest import digest
from journal.models.page import FOLDER_LENGTH, TEXT_LENGTH, TITLE_LENGTH
from transfer.shared.text import Text, parted
from transfer.vaults import canvases, layout
from transfer.vaults.files import MB, File, Unfit

CANVAS = ".canvas"
EXTENSIONS = (".md", CANVAS)
LARGEST = 50 * MB  # With the pictures that are embedded in it.
# As Google Docs and others put a picture in the text itself.
EMBEDDED = re.compile(r"data:image/([\w.+-]{1,20})(?:;[\w=-]{1,40}){0,3};base64,([\w+/=%-]*+)")
# Notion ends each name with its page's id.
NOTION_ID = re.compile(r"(?<=\S) [0-9a-f]{32}(?=/|\Z)")


@dataclass
class Note:
    """It holds no text, since a vault may be larger than memory."""

    file: File
    checksum: str
    path: str  # From the vault's root, even if only a subfolder was imported.

    @classmethod
    def read(cls, file: File, take_picture: Callable[[File], None]) -> Self:
        """Raises `Unfit`."""
        folder, title = titled(file.path)
        if not title or len(title) > TITLE_LENGTH or len(folder) > FOLDER_LENGTH:
            raise Unfit("its name or its folder's is too long")
        return cls(file, _text_of(file, take_picture).checksum, file.path)

    def text(self) -> Text:
        return _text_of(self.file, lambda picture: None)


def place_of(path: str) -> tuple[str, str]:
    """The file's folder and name, as links spell them. A canvas keeps its extension."""
    return posixpath.split(path[: -len(".md")] if path.lower().endswith(".md") else path)


def titled(path: str) -> tuple[str, str]:
    """The folder and the title of its page."""
    folder, name = (NOTION_ID.sub("", each) for each in place_of(path))
    return folder, " ".join(name.split())


def fits(text: Text) -> bool:
    return _is_short(text) and all(digest(part or "").whole for part in text)


def insist_fits(text: Text) -> None:
    """For a note's text, whose length was checked when it was read. Raises `Unfit`."""
    if not fits(text):
        raise Unfit("it has too many cells, links or marks to lay out. Split it")


def _is_short(text: Text) -> bool:
    return all(len(part) <= TEXT_LENGTH and part.count("\n") < MAX_LINES for part in text if part)


def _text_of(file: File, take_picture: Callable[[File], None]) -> Text:
    if file.size > LARGEST:
        raise Unfit(f"it is over {LARGEST // MB} MB. Split it")
    try:
        written = normalize_newlines(file.read().decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Unfit("it is not saved as UTF-8. Save it again in that encoding") from None
    if file.path.lower().endswith(CANVAS):
        try:
            written = normalize_newlines(canvases.as_markdown(written))
        except (msgspec.DecodeError, RecursionError):
            raise Unfit("it is not a canvas, or it is damaged") from None
    if "\0" in written:
        raise Unfit("it is not text")

    def set_apart(embedded: re.Match[str]) -> str:
        picture = _embedded(embedded)
        take_picture(picture)
        return picture.path

    if not _is_short(text := parted(EMBEDDED.sub(set_apart, written))):
        raise Unfit(f"it is over {TEXT_LENGTH:,} characters or {MAX_LINES:,} lines. Split it")
    return text


def _embedded(match: re.Match[str]) -> File:
    """Named by its content, so that the page's text is the same each time it is imported."""
    try:
        content = b64decode(unquote(match[2]) + "==")
    except ValueError:
        content = b""
    name = f"{sha256(content).hexdigest()[:16]}.{match[1].partition('+')[0].lower()}"
    return File(f"{layout.PICTURES}/{name}", len(content), lambda: BytesIO(content))
