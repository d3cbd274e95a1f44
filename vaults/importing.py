"""A vault into a campaign's journal: all of it, or nothing.

Everything is read and checked first, and put by on disk. Only then does one transaction write it,
and that does not hold the campaign's lock, so the table plays on.
"""

import pickle
import posixpath
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import msgspec
from django.db import connection, transaction

from campaigns.models import Audience, Member
from campaigns.viewer import Viewer
from campaigns.writing import write
from heavy import scratch
from heavy.child import report as progress
from journal import images, notebook, pages, revisions
from journal.links import incoming
from journal.links.finding import Finder, held_id
from journal.links.held import with_parts
from journal.links.kinds import KINDS, Target
from journal.markdown.references import Reference, leaf
from journal.models import Link, Page, Revision
from journal.models.image import PDF
from rules.refusal import Refusal
from vaults import files, notes
from vaults.files import MB, File, Vault
from vaults.layout import Shelf, Sidecar
from vaults.notes import Note, Notes, Unfit
from vaults.pictures import EXTENSIONS, Picture, Pictures
from vaults.report import Report

BATCH = 25
LARGEST_SIDECAR = 20 * MB


def import_journal(
    rm_id: int, path: Path, name: str = "", *, replace: bool = False, preview: bool = False
) -> Report:
    """From a zip, a folder or one page. A `preview` changes nothing. This is heavy work."""
    viewer = Viewer(Member.objects.get(pk=rm_id))
    if viewer.campaign.archived:
        raise Refusal("This campaign is archived, so nothing in it can change.")
    known = set(viewer.campaign.pages.existing().values_list("origin", flat=True))
    with files.opened(path, name, known) as vault, scratch.folder() as place:
        importer = Importer(viewer, vault, place, replace=replace, preview=preview)
        importer.read()
        if not preview:
            importer.write()
    return importer.report


class Importer:
    def __init__(
        self, viewer: Viewer, vault: Vault, place: Path, *, replace: bool, preview: bool
    ) -> None:
        self.viewer, self.vault, self.spool = viewer, vault, place / "notes"
        self.sidecar, self.report = _sidecar_of(vault), Report()
        self.notes = Notes(viewer, self.sidecar.pages, replace=replace)
        self.pictures = Pictures(viewer.member, self.sidecar.pictures, place, shrink=not preview)
        self.shelf, self.finder = Shelf(), Finder(viewer)
        self.new_pictures: list[Picture] = []
        self._newest = self._newest_page()
        self._spooled = 0

    def read(self) -> None:
        for path in sorted(self.vault.passed_over):
            self.report.skipped.add(f"{path}: it is a program's own, and not notes.")
        # In the order in which they were exported, since the oldest of one name comes first.
        order = {path: number for number, path in enumerate(self.sidecar.pages)}
        every = sorted(self.vault.files, key=lambda file: order.get(file.path, len(order)))
        names: set[str] = set()
        with self.spool.open("wb") as spool:
            for number, file in enumerate(every):
                _tell("Reading the vault", number, len(every))
                if note := self._take(file):
                    pickle.dump(note, spool)
                    self._spooled += 1
                    names.update(each.target for _, each in _references(note))
        if not (self._spooled or any(file.path.lower().endswith(EXTENSIONS) for file in every)):
            why = "".join(f" {line}" for line in self.report.skipped.listed[-3:])
            raise Refusal(f"That has no page that can be imported.{why}")
        pages.insist_room(self.viewer.campaign, self.report.new.total)
        self.finder.load_names(names)
        for note in self._spooled_notes():
            named = {each.name: each for _, each in _references(note)}
            for each in named.values():
                if not (each.target.startswith("#") or self._target(note, each)):
                    self.report.dead_ends.add(f"{note.path} → {each.target}")

    def write(self) -> None:
        try:
            with transaction.atomic():
                self._insist_alone()
                size = sum(each.file.stat().st_size for each in self.new_pictures if each.file)
                images.make_room(self.viewer.campaign, size)
                self.pictures.store(self.new_pictures)
                # Changes last, since whoever edits one of those pages meanwhile has to wait.
                new = (note for note in self._spooled_notes() if note.page.pk is None)
                done = 0
                while batch := list(islice(new, BATCH)):
                    progress("Writing pages", (done := done + len(batch)) / self._spooled)
                    Page.objects.bulk_create(note.page for note in batch)
                    self._record(batch)
                for note in self._spooled_notes():
                    if note.page.pk and note.parts:
                        self._update(note)
                incoming.settle(self.viewer.campaign, *(each.path for each in self.new_pictures))
        except BaseException:
            self.pictures.discard()
            raise
        with write(self.viewer.member) as action:
            notebook.changed(action.campaign)
        self.report.is_done = True

    def _take(self, file: File) -> Note | None:
        try:
            if not file.path.isprintable():
                raise Unfit("its name has characters that cannot be shown")
            if file.path.lower().endswith(notes.EXTENSIONS):
                return self._take_note(self.notes.read(file))
            if not file.path.lower().endswith(EXTENSIONS):
                raise Unfit(
                    "only Markdown, canvases, PDFs, and JPEG, PNG, WebP and GIF pictures come in"
                )
            self._take_picture(self.pictures.read(file))
        except Unfit as why:
            self.report.skipped.add(f"{file.path}: {why}.")
        return None

    def _take_note(self, note: Note) -> Note:
        page = note.page
        folder, name = notes.place_of(note.path)
        self.shelf.add(Target(KINDS["page"], page.key, name, folder, page.aliases))
        if page.pk is None:
            self.report.new.add(note.path)
        elif not note.parts:
            self.report.unchanged += 1
        else:
            read = "" if page.audience == Audience.SECRET else ", which players can read"
            self.report.changed.add(f"{posixpath.join(page.folder, page.title)}{read}")
        if note.has_twin:
            self.report.twins.add(note.path)
        return note

    def _take_picture(self, picture: Picture) -> None:
        folder, name = posixpath.split(picture.path)
        self.shelf.add(Target(KINDS["image"], picture.key, name, folder))
        if picture.file:
            self.new_pictures.append(picture)
            if picture.path.lower().endswith(PDF):
                self.report.pdfs += 1
            else:
                self.report.pictures += 1

    def _target(self, note: Note, reference: Reference) -> Target | None:
        """A link means a file of its own vault before anything else of that name."""
        found = self.shelf.find(reference.target, posixpath.dirname(note.path))
        return found or self.finder.find(reference.target, note.page.folder)

    def _update(self, note: Note) -> None:
        page, campaign = note.page, self.viewer.campaign
        stored = campaign.pages.select_for_update(no_key=True).get(pk=page.pk)
        revisions.begin(stored)
        if stored.aliases != page.aliases:
            incoming.settle(campaign, *stored.aliases)
        seen = revisions.as_read(stored)
        for name in ("origin", "edited", "aside_writers", *note.parts):
            setattr(stored, name, getattr(page, name))
        stored.save()
        campaign.links.filter(source=page.key, part__in=note.linking).delete()
        Link.objects.bulk_create(self._links(note))
        revisions.record(stored, self.viewer.member, quiet=seen == revisions.as_read(stored))

    def _record(self, new: list[Note]) -> None:
        links, first = [], []
        for note in new:
            held: dict[str, dict[str, str]] = {}
            for link in (own := self._links(note)):
                if link.target and link.part != Link.VEILED:
                    held.setdefault(link.part, {})[link.name] = link.target
            links += own
            first.append(revisions.snapshot(note.page, self.viewer.member, held))
        Link.objects.bulk_create(links, 1000)
        Revision.objects.bulk_create(first)

    def _links(self, note: Note) -> list[Link]:
        named = {
            (part, each.name): each for part, each in _references(note) if part in note.linking
        }
        return [
            Link(
                campaign=self.viewer.campaign,
                source=note.page.key,
                part=part,
                name=name,
                leaf=leaf(name),
                target=held_id(name, note.page.folder, self._target(note, reference)),
                folder=note.page.folder,
                writer=self.viewer.member.key,
            )
            for (part, name), reference in named.items()
        ]

    def _spooled_notes(self) -> Iterator[Note]:
        with self.spool.open("rb") as spool:
            for _ in range(self._spooled):
                yield pickle.load(spool)

    def _insist_alone(self) -> None:
        """A second press of the button must not bring every page twice."""
        with connection.cursor() as cursor:
            name = f"vault {self.viewer.campaign.pk}"
            cursor.execute("SELECT pg_try_advisory_xact_lock(hashtext(%s))", [name])
            if not cursor.fetchone()[0] or self._newest != self._newest_page():
                raise Refusal("Another import came first. Look at the journal before trying again.")

    def _newest_page(self) -> int | None:
        imported = self.viewer.campaign.pages.exclude(origin="")
        return imported.order_by("pk").values_list("pk", flat=True).last()


def _sidecar_of(vault: Vault) -> Sidecar:
    if vault.sidecar is None:
        return Sidecar()
    try:
        if vault.sidecar.size <= LARGEST_SIDECAR:
            return msgspec.json.decode(vault.sidecar.read(), type=Sidecar)
    except (msgspec.DecodeError, UnicodeDecodeError):
        pass
    raise Refusal(f"{vault.sidecar.path} is damaged. Take it out, and the pages will still import.")


def _references(note: Note) -> Iterator[tuple[str, Reference]]:
    for part in Link.Part.values:
        yield from with_parts(getattr(note.page, part), part, unveiled=True)


def _tell(doing: str, done: int, total: int) -> None:
    if done % BATCH == 0:
        progress(doing, done / total)
