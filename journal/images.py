"""Uploaded pictures: checking, shrinking and storing them, and who may see one."""

import re
from datetime import timedelta
from pathlib import Path
from typing import IO
from urllib.parse import unquote

import PIL.Image
from django.core.files.base import ContentFile
from django.db.models import Q, QuerySet, Sum
from django.db.models.fields.json import KT
from django.utils import timezone

from campaigns.commands import Command, Key
from campaigns.game import CREATURE
from campaigns.models import Campaign, Member
from campaigns.models.tracked import KEY_LENGTH
from campaigns.refusals import find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.access import held
from characters.models import Character, Item
from common.heavy import jobs, pictures, queues, scratch
from journal import locking
from journal.markdown import source
from journal.models import Image, Link, Page, Revision
from play.chat import talk
from play.table import TableState
from rules.refusal import Refusal
from scenes.visibility import shows_portrait

IMAGE = re.compile(rf"image:([a-z0-9]{{{KEY_LENGTH}}})")
MB = 2**20
MAX_UPLOAD = 15 * MB
# Low enough that a campaign's archive can still be imported.
MAX_STORED = 150 * MB
LONGEST_SIDE = 2400
PORTRAIT_SIDE = 400
# An unused picture is kept this long, since it may be in a page that is not saved yet.
GRACE = timedelta(days=2)


class AddPicture(Command, tag="picture.add"):
    webp: bytes

    for_players = is_internal = True

    def run(self, action: Action) -> Image:
        return store(action.member, self.webp)


class SetPortrait(Command, tag="character.set_portrait"):
    key: Key
    webp: bytes | None  # None removes it.

    for_players = is_internal = True

    def run(self, action: Action) -> Character:
        character = held(action.viewer, self.key)
        character.portrait = store(action.member, self.webp).key if self.webp else ""
        character.save(update_fields=["portrait"])
        return character


class SetCreaturePicture(Command, tag="creature.set_picture"):
    """Its copies follow, except any that has been given a portrait of its own."""

    item: Key
    webp: bytes | None  # None removes it.

    is_internal = True

    def run(self, action: Action) -> None:
        campaign = action.campaign
        item = find(campaign.items.all(), kind=CREATURE, key=self.item)
        old, new = (
            item.data.get("picture", ""),
            store(action.member, self.webp).key if self.webp else "",
        )
        item.data = item.data | {"picture": new}
        item.save(update_fields=["data"])
        fights = (each.fight for each in campaign.encounters.unfinished())
        copies = [k for f in fights for k, c in f.combatants.items() if c.creature == item.thing]
        sharing = Q(key__in=copies)
        # NPCs and companions that were made from it follow too, unless it is another creature's.
        if old and not campaign.items.filter(kind=CREATURE, data__picture=old).exists():
            sharing |= Q(portrait=old)
        campaign.characters.filter(sharing, portrait__in=["", old]).update(portrait=new)


def shrunk(upload: IO[bytes], *, portrait: bool = False) -> bytes:
    """As WebP. This is heavy work, so call it outside any transaction."""
    draw, side = (pictures.square, PORTRAIT_SIDE) if portrait else (pictures.shrunk, LONGEST_SIDE)
    try:
        with scratch.on_disk(upload) as path:
            return jobs.run(queues.PICTURES, draw, path, side)
    except jobs.TooHeavy as refusal:
        raise Refusal(f"{refusal} Make the picture smaller, or save it as a plain JPEG.") from None


def is_shrunk(file: IO[bytes] | Path) -> bool:
    """Whether it is a WebP picture that is small enough to store as it is."""
    try:
        with PIL.Image.open(file, formats=["WEBP"]) as picture:
            return max(picture.size) <= LONGEST_SIDE
    except (OSError, PIL.Image.DecompressionBombError):
        return False


def store(member: Member, webp: bytes) -> Image:
    make_room(member.campaign, len(webp))
    file = ContentFile(webp, name="upload.webp")
    return member.campaign.images.create(file=file, size=len(webp), uploader=member)


def make_room(campaign: Campaign, size: int) -> None:
    """Delete unused pictures. Those from a vault or in a revision go only if space is short."""
    locking.insist_free(campaign)
    unused = _unused(campaign)
    revisions = Revision.objects.filter(page__campaign=campaign)
    for image in unused.filter(path=""):
        showing = Q(body__contains=str(image)) | Q(secret__contains=str(image))
        if not revisions.filter(showing).exists():
            image.delete()
    if _size(campaign.images.all()) + size > MAX_STORED:
        unused.delete()
    if _size(campaign.images.all()) + size > MAX_STORED:
        raise Refusal(
            f"This campaign's pictures have reached {MAX_STORED // MB} MB. "
            "Take some out of its pages first."
        )


def room(campaign: Campaign) -> int:
    """The bytes that would be free after `make_room`."""
    return MAX_STORED - _size(campaign.images.all()) + _size(_unused(campaign))


def may_see(viewer: Viewer, image: Image) -> bool:
    """True if the viewer can see a page, portrait, message, recap or house rule that shows it."""
    campaign = viewer.campaign
    if viewer.is_rm or image.uploader_id == viewer.member.pk:
        return True
    links, pages = campaign.links.filter(part=Link.Part.BODY), Page.objects.visible_to(viewer)
    showing = links.filter(target=str(image)).values("source")
    # A link that spells out the key may have no stored target. Links in asides do not count.
    naming = links.filter(name=str(image)).values("source")
    if (
        pages.filter(Q(key__in=showing) | Q(key__in=naming, body__contains=str(image))).exists()
        or campaign.characters.known_to(viewer).filter(portrait=image.key).exists()
        or talk.quotable(viewer).filter(event__portrait=image.key).exists()
        or campaign.nights.filter(key__in=naming, recap__contains=str(image)).exists()
        or campaign.written_rules.filter(
            Q(key__in=showing) | Q(key__in=naming, text__contains=str(image))
        ).exists()
    ):
        return True
    lineup = TableState(campaign).lineup
    fighting = lineup.seen_by(viewer) if lineup else []
    return any(c.portrait == image.key for c in fighting) or shows_portrait(viewer, image.key)


def insist_seen(viewer: Viewer, text: str, *earlier: str) -> None:
    """Refuse to add a picture that the viewer cannot see, since saving would reveal it."""
    added = _written(text).difference(*map(_written, earlier))
    added |= _shown(text).difference(*map(_shown, earlier))
    images = viewer.campaign.images.filter(key__in=added)
    if missing := added - {image.key for image in images if may_see(viewer, image)}:
        raise Refusal(f"There is no picture “image:{min(missing)}”. Take it out, or add it again.")


def _written(text: str) -> set[str]:
    return set(IMAGE.findall(unquote(text)))


def _shown(text: str) -> set[str]:
    """The keys of the pictures outside its asides, however their addresses are spelled."""
    return set(IMAGE.findall(" ".join(each.target for each in source.references(text))))


def _size(images: QuerySet[Image]) -> int:
    return int(images.aggregate(total=Sum("size", default=0))["total"])


def _unused(campaign: Campaign) -> QuerySet[Image]:
    used = set(campaign.characters.exclude(portrait="").values_list("portrait", flat=True))
    # A creature that was removed keeps its picture, since that can be undone.
    creatures = Item._base_manager.filter(campaign=campaign, kind=CREATURE)
    used.update(filter(None, creatures.values_list(KT("data__picture"), flat=True)))
    spoken = campaign.entries.filter(kind__in=talk.SPOKEN, event__has_key="portrait")
    used.update(spoken.values_list("event__portrait", flat=True).distinct())
    texts = (campaign.pages, "body"), (campaign.pages, "secret"), (campaign.nights, "recap")
    for rows, field in (*texts, (campaign.written_rules, "text")):
        for text in rows.filter(**{f"{field}__contains": "image:"}).values_list(field, flat=True):
            used.update(IMAGE.findall(text))
    held = campaign.links.filter(target__startswith="image:").values_list("target", flat=True)
    used.update(target.removeprefix("image:") for target in held)
    return campaign.images.filter(uploaded__lt=timezone.now() - GRACE).exclude(key__in=used)
