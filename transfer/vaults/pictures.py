"""A vault's pictures and PDFs: which are new, and storing those. One that fails is skipped."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from django.core.files.base import ContentFile

from campaigns.models import Audience, Member, new_key
from common.heavy import jobs, pictures, queues
from common.heavy.child import report as progress
from journal import images
from journal.models import Image, Link
from journal.models.image import PDF, PDF_MARK, ending_for
from transfer.vaults.files import MB, File, Unfit, Unreadable, Vault
from transfer.vaults.report import Finding, ImportReport

EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".gif", PDF)
LARGEST, LONGEST_PATH = 50 * MB, 500
# A larger one may be held whole while it is decoded, and so use up the import's memory.
MOST_PIXELS_IN_PLACE = 20_000_000


@dataclass
class Picture:
    path: str
    key: str
    checksum: str
    file: Path | None = None  # None if the campaign has it already.
    has_moved: bool = False


def is_picture(file: File) -> bool:
    return file.path.isprintable() and file.path.lower().endswith(EXTENSIONS)


class Shrinker:
    """Converts each picture once, into the `scratch` folder. A preview makes empty files.

    `ours` are the checksums of pictures that we exported, which need no second shrinking.
    """

    def __init__(self, scratch: Path, ours: list[str], *, preview: bool) -> None:
        self.scratch, self.ours, self.preview = scratch, set(ours), preview
        self._failed: dict[Path, Unfit] = {}

    def stored_form(self, content: bytes, checksum: str, ending: str) -> Path:
        """Raises `Unfit`."""
        place = self.scratch / f"{checksum}{ending}"
        if not place.exists():
            place.write_bytes(content)
            try:
                place.write_bytes(_pdf(content) if ending == PDF else self._webp(place, checksum))
            except Unfit as why:
                self._failed[place] = why
        if place in self._failed:
            raise self._failed[place]
        return place

    def _webp(self, place: Path, checksum: str) -> bytes:
        try:
            pixels = pictures.pixels_in(place)
            if checksum in self.ours and images.is_shrunk(place):
                return place.read_bytes()
            if self.preview:
                return b""
            if pixels <= MOST_PIXELS_IN_PLACE:
                with pictures.opened(place, images.LONGEST_SIDE) as picture:
                    return pictures.as_webp(picture)
            return jobs.run_apart(queues.PICTURES, pictures.shrunk, place, images.LONGEST_SIDE)
        except pictures.NotAPicture:
            raise Unfit("it is not a JPEG, PNG, WebP or GIF picture, or it is damaged") from None
        except pictures.TooManyPixels:
            raise Unfit(f"it is over {pictures.MAX_PIXELS // 10**6} megapixels") from None
        except (jobs.TooHeavy, queues.Busy):
            raise Unfit("the server could not shrink it. Make it smaller") from None


class PictureImport:
    def __init__(
        self, rm: Member, shrinker: Shrinker, report: ImportReport, leave_out: Collection[str]
    ) -> None:
        self.rm, self.shrinker, self.report, self.leave_out = rm, shrinker, report, leave_out
        self.found: list[Picture] = []
        self._stored: list[Image] = []
        self._room = images.room(rm.campaign)
        self._embedded: set[str] = set()
        self._at: dict[str, Image] = {}
        self._made_from: dict[str, list[Image]] = defaultdict(list)
        self._of_size: dict[int, list[Image]] = defaultdict(list)
        for image in rm.campaign.images.order_by("pk"):
            self._at[image.path] = image
            self._made_from[image.checksum].append(image)
            self._of_size[image.size].append(image)

    def take_from(self, vault: Vault, prefix: str) -> None:
        files = list(filter(is_picture, vault.files))
        present = {prefix + file.path for file in files}
        for number, file in enumerate(files):
            progress("Reading pictures", number / len(files))
            try:
                self._take(file, prefix + file.path, present, is_loose=vault.is_loose)
            except Unfit as why:
                self.report.skip(file.path, why)
            except Unreadable:
                self.report.skip(file.path, "it is damaged, or has a password")

    def take_embedded(self, note: File, file: File) -> None:
        if file.path not in self._embedded:
            self._embedded.add(file.path)
            try:
                self._take(file, file.path, (), is_loose=True)
            except Unfit as why:
                self.report.skip(f"A picture in {note.path}", why)

    def store(self) -> None:
        """Save the new pictures. One at an older picture's path replaces it in every page."""
        campaign = self.rm.campaign
        for picture in self.found:
            if picture.has_moved:
                campaign.images.filter(key=picture.key).update(path=picture.path)
            if not picture.file:
                continue
            content = picture.file.read_bytes()
            image = Image(campaign=campaign, uploader=self.rm, key=picture.key, size=len(content))
            image.path, image.checksum = picture.path, picture.checksum
            image.file.save(f"imported{ending_for(picture.path)}", ContentFile(content), save=False)
            self._stored.append(image)
            if old := self._at.get(picture.path):
                by_name = campaign.links.filter(target=str(old)).exclude(name=str(old))
                by_name.update(target=str(image))
                campaign.images.filter(pk=old.pk, path=picture.path).update(path="")
        Image.objects.bulk_create(self._stored)

    def discard(self) -> None:
        for image in self._stored:
            image.file.delete(save=False)

    def _take(self, file: File, path: str, present: Collection[str], *, is_loose: bool) -> None:
        if file.size > LARGEST or len(path) > LONGEST_PATH:
            raise Unfit(f"it is over {LARGEST // MB} MB, or its path is too long")
        content = file.read()
        checksum, old = sha256(content).hexdigest(), self._at.get(path)
        alike, same_size = self._made_from[checksum], self._of_size[len(content)]
        if old and (file.path in self.leave_out or any(e.path in ("", path) for e in alike)):
            # It may be an older picture at this path, which an old copy of the vault still has.
            self.found.append(Picture(path, old.key, checksum))
        elif moved := next((each for each in alike if each.path not in present), None):
            self.found.append(Picture(path, moved.key, checksum, has_moved=not is_loose))
            self.report.has_work |= not is_loose
        elif exported := next((e for e in same_size if content and e.read() == content), None):
            self.found.append(Picture(path, exported.key, checksum))
        else:
            self._take_new(Picture(path, new_key(), checksum), content)
            if old:
                remarks = ("Players can see the old one.",) * self._is_shown(old)
                self.report.redrawn.add(Finding(path, file.path, remarks))

    def _take_new(self, picture: Picture, content: bytes) -> None:
        ending = ending_for(picture.path)
        picture.file = self.shrinker.stored_form(content, picture.checksum, ending)
        if (size := picture.file.stat().st_size) > self._room:
            raise Unfit(f"the campaign's pictures have reached {images.MAX_STORED // MB} MB")
        self._room -= size
        self.found.append(picture)
        self.report.has_work = True
        self.report.pdfs += ending == PDF
        self.report.pictures += ending != PDF

    def _is_shown(self, image: Image) -> bool:
        campaign = self.rm.campaign
        showing = campaign.links.filter(target=str(image), part=Link.Part.BODY).values("source")
        known = campaign.pages.filter(deleted=None).exclude(audience=Audience.SECRET)
        return known.filter(key__in=showing).exists()


def _pdf(content: bytes) -> bytes:
    if not content.startswith(PDF_MARK) or len(content) > images.MAX_UPLOAD:
        raise Unfit(f"it is not a PDF, or it is over {images.MAX_UPLOAD // MB} MB")
    return content
