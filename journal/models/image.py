from contextlib import suppress
from uuid import uuid4

from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, Member, new_key
from campaigns.models.tracked import KEY_LENGTH

WEBP, PDF, PDF_MARK = ".webp", ".pdf", b"%PDF-"


def ending_for(name: str) -> str:
    """The extension that a file of this name is stored under."""
    return PDF if name.lower().endswith(PDF) else WEBP


def image_path(image: "Image", filename: str) -> str:
    return f"images/{uuid4().hex}{ending_for(filename)}"


class Image(models.Model):
    """WebP, or a vault's PDF. Text refers to one as `![words](image:KEY)`, a portrait by key."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="images")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    file = models.FileField(upload_to=image_path)
    size = models.PositiveIntegerField(help_text="In bytes.")
    uploader = models.ForeignKey(Member, models.CASCADE, related_name="images")
    uploaded = models.DateTimeField(default=timezone.now)
    path = models.CharField(max_length=500, blank=True, help_text="In the vault that it came from.")
    checksum = models.CharField(max_length=64, blank=True, help_text="Of the file that it was.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="image_key")]

    def __str__(self) -> str:
        return f"image:{self.key}"

    def read(self) -> bytes:
        """Empty if the file is missing from the disk."""
        with suppress(FileNotFoundError), self.file.open("rb") as file:
            return bytes(file.read())
        return b""

    @property
    def ending(self) -> str:
        return ending_for(str(self.file))
