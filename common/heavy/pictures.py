"""Decoding pictures, with libvips, which reads them in strips. Run these in the pictures' queue."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyvips

from common.heavy.child import report
from rules.refusal import Refusal

MAX_PIXELS = 64_000_000
LOADERS = ("Jpeg", "Png", "Webp", "Nsgif")

pyvips.cache_set_max(0)
pyvips.operation_block_set("VipsForeignLoad", True)
for _loader in LOADERS:
    pyvips.operation_block_set(f"VipsForeignLoad{_loader}", False)


class NotAPicture(Refusal):
    def __init__(self) -> None:
        super().__init__("That is not a JPEG, PNG, WebP or GIF picture, or it is damaged.")


class TooManyPixels(Refusal):
    def __init__(self) -> None:
        limit = MAX_PIXELS // 10**6
        super().__init__(f"That picture is over {limit} megapixels. Make it smaller first.")


def pixels_in(path: Path) -> int:
    """Reads only the header, which is quick. Refuses a picture with too many pixels."""
    path.open("rb").close()  # libvips has one error for a disk that fails and for a bad picture.
    try:
        header = _header(path)
    except pyvips.Error:
        raise NotAPicture from None
    if (pixels := int(header.width * header.height)) > MAX_PIXELS:
        raise TooManyPixels
    return pixels


@contextmanager
def opened(path: Path, side: int) -> Iterator[pyvips.Image]:
    """Upright, in sRGB, and at most `side` pixels either way. Read it once, from the top down.

    Nothing is decoded until its pixels are asked for, so ask inside the block.
    """
    pixels_in(path)
    try:
        yield _decoding(path, side)
    except pyvips.Error:
        if _decodes(path, side):
            raise  # The picture is sound, so the fault was in the block.
        raise NotAPicture from None


def shrunk(path: Path, side: int) -> bytes:
    report("Preparing the picture")
    with opened(path, side) as picture:
        return as_webp(picture)


def square(path: Path, side: int) -> bytes:
    report("Preparing the picture")
    with opened(path, 6 * side) as picture:
        edge = min(picture.width, picture.height)
        # Faces are usually above the middle.
        left, top = (picture.width - edge) // 2, (picture.height - edge) // 4
        return as_webp(picture.crop(left, top, edge, edge).thumbnail_image(side))


def as_webp(picture: pyvips.Image) -> bytes:
    """Encodes only the pixels, which drops metadata such as a location or a script."""
    return bytes(picture.webpsave_buffer(Q=85, effort=2, keep="none"))


def _header(path: Path) -> pyvips.Image:
    return pyvips.Image.new_from_source(_source(path), "")


def _decoding(path: Path, side: int) -> pyvips.Image:
    managed = {"output_profile": "srgb"} if _header(path).get_typeof("icc-profile-data") else {}
    picture = pyvips.Image.thumbnail_source(
        _source(path), side, size="down", option_string="fail_on=truncated", **managed
    )
    return picture.colourspace("srgb")


def _decodes(path: Path, side: int) -> bool:
    try:
        _decoding(path, side).avg()
    except pyvips.Error:
        return False
    return True


def _source(path: Path) -> pyvips.Source:
    """Given a name, libvips would read brackets in it as options."""
    return pyvips.Source.new_from_file(str(path))
