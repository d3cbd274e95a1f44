from collections.abc import Iterable
from typing import Self

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.db.models import Q
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Audience, Campaign, Member, new_key
from campaigns.models.tracked import KEY_LENGTH
from campaigns.viewer import Viewer

TEXT_LENGTH = 40_000


class PageQuerySet(models.QuerySet["Page"]):
    def visible_to(self, viewer: Viewer) -> Self:
        """A player may read all of these but for their `secret`."""
        pages = self.filter(campaign=viewer.campaign)
        if viewer.is_rm:
            return pages
        chosen = Q(readers__contains=[viewer.member.key]) | Q(author=viewer.member)
        return pages.filter(Q(audience=Audience.PUBLIC) | (Q(audience=Audience.PRIVATE) & chosen))

    def with_words(self, viewer: Viewer, words: Iterable[str]) -> Self:
        """Those with every word somewhere in the source of the parts that the viewer may read."""
        fields = ("title", "body", "secret") if viewer.is_rm else ("title", "body")
        found = (Q(*((f"{f}__icontains", word) for f in fields), _connector=Q.OR) for word in words)
        return self.filter(*found)


class Page(models.Model):
    """Titles may repeat: refusing one would tell a player that a hidden page has it."""

    class Kind(models.TextChoices):
        NOTE = "note"
        PLACE = "place"
        PERSON = "person"
        QUEST = "quest"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    title = models.CharField(max_length=100)
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.NOTE)
    body = models.TextField(blank=True, max_length=TEXT_LENGTH, help_text="Markdown.")
    secret = models.TextField(blank=True, max_length=TEXT_LENGTH, help_text="The RM's part.")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.SECRET)
    # The keys of the members who may read it while it is private.
    readers = ArrayField(models.CharField(max_length=KEY_LENGTH), default=list, blank=True)
    shared = models.BooleanField(default=False, help_text="Whoever can read it may edit its text.")
    author = models.ForeignKey(Member, models.CASCADE, related_name="pages")
    # Editing the RM's part alone does not move this, since players see it.
    edited = models.DateTimeField(default=timezone.now)

    objects = PageQuerySet.as_manager()

    class Meta:
        ordering = [Lower("title"), "id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="page_key")]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.campaign_id, self.key])

    def text_for(self, viewer: Viewer) -> str:
        return f"{self.body}\n\n{self.secret}" if viewer.is_rm else self.body

    def is_owned_by(self, viewer: Viewer) -> bool:
        """Its owners choose its readers, show it and delete it."""
        return viewer.is_rm or self.author_id == viewer.member.pk

    def is_editable_by(self, viewer: Viewer) -> bool:
        return self.shared or self.is_owned_by(viewer)
