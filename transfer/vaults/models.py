from typing import Self

from django.db import models
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Campaign, new_key
from campaigns.models.tracked import KEY_LENGTH
from journal.models import Page
from transfer.shared.text import Text


class VersionQuerySet(models.QuerySet["Version"]):
    def clashes(self, campaign: Campaign) -> Self:
        """The clashes that the RM has yet to settle."""
        pages = Page.objects.existing().filter(campaign=campaign).values("key")
        settled = ["", Version.Clash.DECLINED]
        return self.filter(campaign=campaign, page__in=pages).exclude(clash__in=settled)


class Version(models.Model):
    """A page's file, as it was at one import or export."""

    class Clash(models.TextChoices):
        LINES = "lines", "The same lines were changed in the file and here."
        BASE = "base", "The file differs, and it is not known which version it grew from."
        HIDDEN = "hidden", "The file would show text that is hidden here, or was taken out."
        STRANGER = "stranger", "Players can read the page, and the file may be a different note."
        LENGTH = "length", "The changes on both sides are too long for one page."
        DECLINED = "declined", "It was a different note, which the RM did not want."

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+", db_index=False)
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    # No foreign key, since the file of a page that was deleted here must still be recognised.
    page = models.CharField(max_length=KEY_LENGTH, help_text="Its key.")
    path = models.CharField(max_length=700)
    at = models.DateTimeField(default=timezone.now)
    exported = models.BooleanField(default=False)
    body = models.TextField(blank=True)
    secret = models.TextField(blank=True)
    checksum = models.CharField(max_length=64, blank=True)
    grew_from = models.CharField(max_length=64, blank=True, help_text="That version's checksum.")
    clash = models.CharField(
        max_length=10, choices=Clash, blank=True, help_text="Why it has not been merged yet."
    )
    links = models.JSONField(default=dict, help_text="Of a clash: what each name meant.")

    objects = VersionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["campaign", "page"], name="version_page")]

    def __str__(self) -> str:
        return self.path

    def get_absolute_url(self) -> str:
        return reverse("clash", args=[self.campaign_id, self.key])

    @classmethod
    def of(cls, page: Page, path: str, text: Text, **more: object) -> Self:
        return cls(
            campaign_id=page.campaign_id,
            page=page.key,
            path=path,
            body=text.body,
            secret=text.secret or "",
            checksum=text.checksum,
            **more,
        )

    @property
    def text(self) -> Text:
        return Text(self.body, self.secret or None)
