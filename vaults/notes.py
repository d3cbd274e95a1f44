"""A vault's Markdown files as pages: which are new, and which are pages that the journal has."""

import posixpath
from collections import defaultdict
from dataclasses import dataclass

import msgspec
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.text import normalize_newlines

from campaigns.models import Audience
from campaigns.viewer import Viewer
from journal import asides, indexing, revisions
from journal.models import Link, Page
from journal.models.page import FOLDER_LENGTH, TEXT_LENGTH, TITLE_LENGTH
from journal.writing_forms import insist_fits
from rules._names import fold
from rules.refusal import Refusal
from vaults import canvases, layout
from vaults.exporting import Exporter
from vaults.files import File
from vaults.layout import Facts

CANVAS = ".canvas"
EXTENSIONS = (".md", CANVAS)
LARGEST = 8 * TEXT_LENGTH  # In bytes: both parts, in the widest characters.


class Unfit(Exception):
    """Why one file is skipped."""


@dataclass
class Note:
    path: str
    page: Page  # As it is to be. It has no `pk` if it is new.
    parts: list[str]  # Those that the file gives anew.
    has_twin: bool = False

    @property
    def linking(self) -> list[str]:
        """The parts whose links it gives anew."""
        return [*self.parts, Link.VEILED]


class Notes:
    """With `replace`, a page that was written here is updated by a file of its name."""

    def __init__(self, viewer: Viewer, facts: dict[str, Facts], *, replace: bool) -> None:
        self.viewer, self.facts, self.replace = viewer, facts, replace
        self.pages = Page.objects.visible_to(viewer)
        self._taken = set(viewer.campaign.pages.values_list("key", flat=True))
        self._unmatched: set[str] = set()
        self._by_origin: dict[str, list[str]] = defaultdict(list)
        self._by_path: dict[str, list[str]] = defaultdict(list)
        rows = self.pages.order_by("pk").values_list("key", "origin", "folder", "title")
        for key, origin, folder, title in rows:
            self._unmatched.add(key)
            self._by_origin[origin].append(key)
            self._by_path[fold(posixpath.join(folder, title))].append(key)

    def read(self, file: File) -> Note:
        """Raises `Unfit`."""
        body, secret = _text_of(file)
        folder, name = place_of(file.path)
        title, facts = " ".join(name.split()), self.facts.get(file.path)
        if not title or len(title) > TITLE_LENGTH or len(folder) > FOLDER_LENGTH:
            raise Unfit("its name or its folder's is too long")
        if known := self._first([facts.key] if facts else [], self._by_origin[file.path]):
            return self._updated(file.path, known, body, secret)
        twin = self._first(self._by_path[fold(posixpath.join(folder, title))])
        if twin and (self.replace or self._is_same(twin, body, secret)):
            return self._updated(file.path, twin, body, secret)
        page = Page(
            campaign_id=self.viewer.campaign.pk,
            author_id=self.viewer.member.pk,
            title=title,
            folder=folder,
            body=body,
            secret=secret or "",
            audience=Audience.SECRET,
            origin=file.path,
        )
        if facts:
            page.title, page.folder = facts.title, facts.folder
            page.kind, page.state = facts.kind, facts.state
            page.key = page.key if facts.key in self._taken else facts.key
        self._taken.add(page.key)
        indexing.derive(page)
        return Note(file.path, page, ["body", "secret"], has_twin=twin is not None)

    def _first(self, *lists: list[str]) -> Page | None:
        key = next((key for keys in lists for key in keys if key in self._unmatched), None)
        return self.pages.select_related("author").get(key=key) if key else None

    def _updated(self, path: str, page: Page, body: str, secret: str | None) -> Note:
        """Its title, folder and readers stay, and so does an RM's part that the file lacks."""
        self._unmatched.remove(page.key)
        if self._is_same(page, body, secret):
            return Note(path, page, [])
        asides.note_writer(self.viewer, page, body)
        seen = revisions.as_read(page)
        page.body, page.secret, page.origin = body, page.secret if secret is None else secret, path
        page.edited = page.edited if seen == revisions.as_read(page) else timezone.now()
        indexing.derive(page)
        return Note(path, page, ["body"] if secret is None else ["body", "secret"])

    def _is_same(self, page: Page, body: str, secret: str | None) -> bool:
        if body == page.body and secret in (None, page.secret):
            return True
        return (body, secret) == layout.parted(self._exporter.text_of(page))

    @cached_property
    def _exporter(self) -> Exporter:
        return Exporter(self.viewer)


def place_of(path: str) -> tuple[str, str]:
    """Its folder and its name. A canvas keeps its ending, as links to it do."""
    return posixpath.split(path[: -len(".md")] if path.lower().endswith(".md") else path)


def _text_of(file: File) -> tuple[str, str | None]:
    if file.size > LARGEST:
        raise Unfit(f"it is over {TEXT_LENGTH:,} characters. Split it")
    try:
        text = normalize_newlines(file.read().decode("utf-8-sig"))
    except UnicodeDecodeError:
        raise Unfit("it is not saved as UTF-8. Save it again in that encoding") from None
    if file.path.lower().endswith(CANVAS):
        try:
            text = normalize_newlines(canvases.as_markdown(text))
        except (msgspec.DecodeError, RecursionError):
            raise Unfit("it is not a canvas, or it is damaged") from None
    if "\0" in text:
        raise Unfit("it is not text")
    body, secret = layout.parted(text)
    try:
        insist_fits(body)
        insist_fits(secret or "")
    except Refusal as refusal:
        raise Unfit(str(refusal).replace("That", "it", 1).removesuffix(".")) from None
    return body, secret
