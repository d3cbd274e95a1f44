"""A journal as a zip that opens as a vault."""

import posixpath
from hashlib import sha256
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile

from django.db import transaction
from msgspec import convert, json, structs

from campaigns.locking import lock
from campaigns.models import Campaign, Member
from campaigns.viewer import Viewer
from common.heavy.child import report
from journal.links import Links
from journal.links.finding import Finder
from journal.links.kinds import KINDS, Target
from journal.links.targets import Pages, Pictures
from journal.markdown import source
from journal.markdown.references import KINDS as PREFIXED
from journal.markdown.references import Reference
from journal.models import Link, Page
from journal.models.image import ending_for
from transfer.shared.text import Text, parted
from transfer.vaults import layout
from transfer.vaults.layout import PICTURES, SIDECAR, FileIndex, PageInfo, Sidecar
from transfer.vaults.models import Version

BATCH = 100


def export_journal(rm_id: int, file: Path) -> int:
    """Write the zip, and return the number of pages. Run it as a heavy job."""
    viewer = Viewer(Member.objects.get(pk=rm_id))
    exporter, sidecar = Exporter(viewer), Sidecar()
    keys = [target.key for target in exporter.files.values() if isinstance(target.kind, Pages)]
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        for start in range(0, len(keys), BATCH):
            report("Writing pages", start / len(keys))
            pages = Page.objects.visible_to(viewer).filter(key__in=keys[start : start + BATCH])
            versions = []
            for page in pages.order_by("pk"):
                path, written = exporter.path_of(page), str(exporter.text_of(page))
                archive.writestr(path, written)
                versions.append(Version.of(page, path, parted(written), exported=True))
                facts = convert(page, PageInfo, from_attributes=True)
                sidecar.pages[path] = structs.replace(facts, version=versions[-1].checksum)
            _remember(viewer.campaign, versions)
        for image in viewer.campaign.images.order_by("pk"):
            wanted = image.path or str(image) in exporter.shown
            if wanted and str(image) in exporter.files and (webp := image.read()):
                archive.writestr(exporter.files[str(image)].path, webp, ZIP_STORED)
                sidecar.pictures.append(sha256(webp).hexdigest())
        sidecar.pictures.sort()
        archive.writestr(SIDECAR, json.format(json.encode(sidecar)))
    return len(sidecar.pages)


@transaction.atomic
def _remember(campaign: Campaign, versions: list[Version]) -> None:
    """Save the new versions, so that an import can tell what was changed in the vault."""
    lock(campaign.pk)
    had = Version.objects.filter(campaign=campaign, page__in=[v.page for v in versions], clash="")
    known = set(had.values_list("page", "path", "checksum"))
    Version.objects.bulk_create(v for v in versions if (v.page, v.path, v.checksum) not in known)


class Exporter:
    def __init__(self, viewer: Viewer) -> None:
        self.viewer, self.finder, self.shelf = viewer, Finder(viewer), FileIndex()
        self.files: dict[str, Target] = {}  # By the id of the page or picture.
        self.shown: set[str] = set()
        pages, pictures = KINDS[Pages.slug], KINDS[Pictures.slug]
        for page in pages.targets(pages.visible(viewer)):
            self.files[page.id] = self.shelf.place(page)
        for picture in pictures.targets(pictures.visible(viewer)):
            name = posixpath.splitext(picture.name)[0] or picture.key
            named = picture._replace(name=name, folder=picture.folder if picture.name else PICTURES)
            self.files[picture.id] = self.shelf.place(named, ending_for(picture.name))

    def path_of(self, page: Page) -> str:
        return f"{self.files[f'{Pages.slug}:{page.key}'].path}.md"

    def text_of(self, page: Page) -> Text:
        return Text(*(self._part(page, part) for part in Link.Part.values))

    def _part(self, page: Page, part: str) -> str:
        text = getattr(page, part)
        links = Links(self.viewer, page.key, part, page.folder, finder=self.finder)
        links.load(source.references(text, unveiled=True))
        folder = posixpath.dirname(self.path_of(page))
        return source.relinked(text, lambda each: self._spelled(each, links, folder))

    def _spelled(self, reference: Reference, links: Links, folder: str) -> Reference:
        """Respell a link so that Obsidian, which knows only files, resolves it the same way."""
        if not (found := links.follow(reference)):
            return reference
        if not (file := self.files.get(found.target.id)):
            # The target has no file, but its name must not resolve to a page on import.
            name = self.finder.spelling(found.target, links.folder)
            is_same = self.finder.find(reference.target, links.folder) == found.target
            return reference if is_same else reference.aimed_at(name)
        self.shown.add(file.id)
        has_kind = PREFIXED.match(reference.target)
        if not has_kind and self.shelf.find(reference.target, folder) == file:
            return reference
        if reference.bar:
            name = self.shelf.spelling(file, folder)
        else:
            name = layout.relative(file.path, folder) + ".md" * isinstance(file.kind, Pages)
        return reference.aimed_at(f"{name}#{found.heading}" if found.heading else name)
