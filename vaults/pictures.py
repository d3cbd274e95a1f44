"""A vault's pictures and PDFs: which are new, and storing those."""

from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

import PIL.Image
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from campaigns.models import Member, new_key
from heavy import pictures
from journal import images
from journal.models import Image
from journal.models.image import PDF, PDF_MARK, WEBP
from rules.refusal import Refusal
from vaults.files import MB, File
from vaults.notes import Unfit

EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".gif", PDF)
LARGEST, LONGEST_PATH = 50 * MB, 500


@dataclass
class Picture:
    path: str
    key: str
    checksum: str
    file: Path | None  # None if the campaign has it already.


class Pictures:
    """`ours` are the checksums of pictures that we exported, which need no second shrinking."""

    def __init__(self, rm: Member, ours: list[str], scratch: Path, *, shrink: bool) -> None:
        self.rm, self.ours, self.scratch, self.shrink = rm, set(ours), scratch, shrink
        self.stored: list[Image] = []
        self._had = list(rm.campaign.images.order_by("pk"))
        self._size = 0

    def read(self, file: File) -> Picture:
        """Raises `Unfit`."""
        if file.size > LARGEST or len(file.path) > LONGEST_PATH:
            raise Unfit(f"it is over {LARGEST // MB} MB, or its path is too long")
        content = file.read()
        checksum = sha256(content).hexdigest()
        if had := next((each for each in self._had if _is(each, file, content, checksum)), None):
            return Picture(file.path, had.key, checksum, None)
        (place := self.scratch / (key := new_key())).write_bytes(content)
        stored = _pdf(content) if _ending(file.path) == PDF else self._webp(place, checksum)
        place.write_bytes(stored)
        self._size += len(stored)
        if self._size > images.MAX_STORED:
            limit = images.MAX_STORED // MB
            raise Refusal(f"Its pictures come to over {limit} MB once shrunk. Leave some out.")
        return Picture(file.path, key, checksum, place)

    def _webp(self, place: Path, checksum: str) -> bytes:
        try:
            with pictures.opened(place, images.LONGEST_SIDE) as picture:
                if checksum in self.ours and _is_small_webp(place):
                    return place.read_bytes()
                return pictures.as_webp(picture) if self.shrink else b""
        except Refusal as refusal:
            raise Unfit(str(refusal).replace("That", "it", 1).removesuffix(".")) from None

    def store(self, new: list[Picture]) -> None:
        """One that has the path of an older picture takes its place in every page."""
        campaign = self.rm.campaign
        for picture in new:
            assert picture.file is not None
            content = picture.file.read_bytes()
            image = Image(campaign=campaign, uploader=self.rm, key=picture.key, size=len(content))
            image.path, image.checksum = picture.path, picture.checksum
            image.file.save(f"imported{_ending(picture.path)}", ContentFile(content), save=False)
            self.stored.append(image)
            for old in (each for each in self._had if each.path == picture.path):
                by_name = campaign.links.filter(target=str(old)).exclude(name=str(old))
                by_name.update(target=str(image))
                campaign.images.filter(pk=old.pk).update(path="")
        Image.objects.bulk_create(self.stored)

    def discard(self) -> None:
        for image in self.stored:
            image.file.delete(save=False)


def _ending(path: str) -> str:
    return PDF if path.lower().endswith(PDF) else WEBP


def _pdf(content: bytes) -> bytes:
    if not content.startswith(PDF_MARK) or len(content) > images.MAX_UPLOAD:
        raise Unfit(f"it is not a PDF, or it is over {images.MAX_UPLOAD // MB} MB")
    return content


def _is(image: Image, file: File, content: bytes, checksum: str) -> bool:
    """The file that it was made from, or that it was exported as."""
    if image.checksum == checksum and image.path == file.path:
        return True
    if image.size != len(content) or not default_storage.exists(str(image.file)):
        return False
    with default_storage.open(str(image.file)) as stored:
        return bool(stored.read() == content)


def _is_small_webp(path: Path) -> bool:
    with PIL.Image.open(path) as picture:
        return picture.format == "WEBP" and max(picture.size) <= images.LONGEST_SIDE
