"""A journal's layout as a vault: file names, and a sidecar file for what Markdown lacks."""

import posixpath
import re
from collections import defaultdict
from typing import Annotated, Literal

from msgspec import Meta, Struct

from campaigns.models.tracked import KEY_LENGTH
from journal.links.finding import paths_to, ranked
from journal.links.kinds import Target
from journal.markdown.references import leaf
from journal.models.page import FOLDER_LENGTH, TITLE_LENGTH
from rules.names import fold

# Obsidian shows nothing of a folder whose name starts with a dot.
SIDECAR = ".talishar/journal.json"
PICTURES = "Pictures"  # The folder for pictures that never had one.
# What Windows forbids in a name, and what Obsidian cannot link to.
UNFIT = re.compile(r'[\x00-\x1f\\/:*?"<>|#^\[\]]|^[._]+(?=MACOSX)|^\.|[. ]$')
DEVICES = re.compile(r"(?i)con|prn|aux|nul|(com|lpt)\d|node_modules")
LONGEST_NAME = 200  # In bytes.


class PageInfo(Struct):
    """What the sidecar file records about one page."""

    key: Annotated[str, Meta(pattern=rf"^[a-z0-9]{{{KEY_LENGTH}}}\Z")]
    title: Annotated[str, Meta(max_length=TITLE_LENGTH, pattern=r"^[^\x00-\x1f]+\Z")]
    folder: Annotated[str, Meta(max_length=FOLDER_LENGTH, pattern=r"^[^\x00-\x1f]*\Z")]
    kind: Literal["note", "place", "person", "faction", "quest"]
    state: Literal["open", "done", "failed"]
    version: Annotated[str, Meta(pattern=r"^[0-9a-f]{0,64}\Z")] = ""  # Its file's checksum.


class Sidecar(Struct):
    pages: dict[str, PageInfo] = {}  # By path, oldest first.
    pictures: list[str] = []  # The checksums of the exported pictures, which are already shrunk.


class FileIndex:
    """A vault's files, found by name as Obsidian finds them."""

    def __init__(self) -> None:
        self._named: dict[str, list[Target]] = defaultdict(list)
        self._taken: set[str] = set()

    def add(self, target: Target) -> None:
        self._taken.add(fold(target.path))
        for name in {*map(leaf, (target.name, *target.aliases))}:
            self._named[name].append(target)

    def place(self, target: Target, extension: str = "") -> Target:
        """Add the target under a unique path that any system allows."""
        folder = fit_folder(target.folder)
        placed = target._replace(name=fit(target.name) + extension, folder=folder, aliases=())
        number = 1
        while fold(placed.path) in self._taken:
            number += 1
            placed = placed._replace(name=f"{fit(target.name)} {number}{extension}")
        self.add(placed)
        return placed

    def find(self, name: str, folder: str) -> Target | None:
        return next(iter(ranked(name, folder, self._named.get(leaf(name), ()))), None)

    def spelling(self, target: Target, folder: str) -> str:
        return next((n for n in paths_to(target) if self.find(n, folder) == target), target.path)


def relative(path: str, folder: str) -> str:
    steps = posixpath.relpath(f"/{path}", f"/{folder}")
    return steps if steps.startswith("../") or not folder else f"./{steps}"


def fit_folder(folder: str) -> str:
    return "/".join(fit(name) for name in folder.split("/") if name)


def fit(name: str) -> str:
    """The name, made safe for a file on any system."""
    name = UNFIT.sub("-", name.encode()[:LONGEST_NAME].decode(errors="ignore")) or "-"
    return f"{name}-" if DEVICES.fullmatch(name) else name
