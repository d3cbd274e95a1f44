"""Uploaded pictures: checking, shrinking and storing them, and who may see one."""

from datetime import timedelta
from io import BytesIO
from typing import IO

import PIL.Image
from django.core.files.base import ContentFile
from django.db.models import Sum
from django.utils import timezone
from PIL import ImageOps

from campaigns.models import Campaign, Member
from campaigns.viewer import Viewer
from journal.markup import IMAGE
from journal.models import Image, Page
from play.table import Table
from rules.refusal import Refusal

MB = 2**20
FORMATS = ("JPEG", "PNG", "WEBP", "GIF")
MAX_UPLOAD = 15 * MB
MAX_PIXELS = 64_000_000
# Low enough that a campaign's archive can still be imported.
MAX_STORED = 150 * MB
LONGEST_SIDE = 2400
PORTRAIT_SIDE = 400
# An unused picture is kept this long, since it may be in a page that is not saved yet.
GRACE = timedelta(days=2)


def shrunk(upload: IO[bytes], *, portrait: bool = False) -> bytes:
    """Drawn afresh as WebP, so nothing but its pixels is kept: no location, and no script."""
    too_large = f"That picture is over {MAX_PIXELS // 10**6} megapixels. Make it smaller first."
    try:
        with PIL.Image.open(upload, formats=FORMATS) as opened:
            if opened.width * opened.height > MAX_PIXELS:
                raise Refusal(too_large)
            opened.draft(None, (LONGEST_SIDE, LONGEST_SIDE))
            ImageOps.exif_transpose(opened, in_place=True)
            # Pillow would clip a scanner's 16-bit greys to white.
            picture = opened.point(lambda grey: grey / 256) if opened.mode == "I;16" else opened
            picture = picture.convert("RGBA" if opened.has_transparency_data else "RGB")
    except PIL.Image.DecompressionBombError:
        raise Refusal(too_large) from None
    except (OSError, ValueError, SyntaxError):
        raise Refusal("That is not a JPEG, PNG, WebP or GIF picture, or it is damaged.") from None
    if portrait:
        # Faces are usually above the middle.
        picture = ImageOps.fit(picture, (PORTRAIT_SIDE, PORTRAIT_SIDE), centering=(0.5, 0.25))
    picture.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    picture.save(webp := BytesIO(), "WEBP", quality=85, method=2)
    return webp.getvalue()


def store(member: Member, webp: bytes) -> Image:
    campaign = member.campaign
    _sweep(campaign)
    if campaign.images.aggregate(total=Sum("size", default=0))["total"] + len(webp) > MAX_STORED:
        raise Refusal(
            f"This campaign's pictures have reached {MAX_STORED // MB} MB. "
            "Take some out of its pages first."
        )
    file = ContentFile(webp, name="upload.webp")
    return campaign.images.create(file=file, size=len(webp), uploader=member)


def may_see(viewer: Viewer, image: Image) -> bool:
    """Whoever can see something that shows it."""
    campaign = viewer.campaign
    if viewer.is_rm or image.uploader_id == viewer.member.pk:
        return True
    if (
        campaign.characters.known_to(viewer).filter(portrait=image.key).exists()
        or Page.objects.visible_to(viewer).filter(body__contains=str(image)).exists()
        or campaign.nights.filter(recap__contains=str(image)).exists()
    ):
        return True
    lineup = Table(campaign).lineup
    return lineup is not None and any(c.portrait == image.key for c in lineup.seen_by(viewer))


def insist_seen(viewer: Viewer, text: str, was: str) -> None:
    """Or a player could open a hidden picture by naming it in a page of their own."""
    added = set(IMAGE.findall(text)) - set(IMAGE.findall(was))
    images = viewer.campaign.images.filter(key__in=added)
    if missing := added - {image.key for image in images if may_see(viewer, image)}:
        raise Refusal(f"There is no picture “image:{min(missing)}”. Take it out, or add it again.")


def _sweep(campaign: Campaign) -> None:
    used = set(campaign.characters.exclude(portrait="").values_list("portrait", flat=True))
    for rows, field in (
        (campaign.pages, "body"),
        (campaign.pages, "secret"),
        (campaign.nights, "recap"),
    ):
        for text in rows.filter(**{f"{field}__contains": "image:"}).values_list(field, flat=True):
            used.update(IMAGE.findall(text))
    campaign.images.filter(uploaded__lt=timezone.now() - GRACE).exclude(key__in=used).delete()
