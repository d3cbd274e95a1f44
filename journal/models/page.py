from typing import Any, Literal, Self

from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.contrib.postgres.search import SearchVectorField
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaigns.models import Audience, Campaign, Member, new_key
from campaigns.models.tracked import KEY_LENGTH
from campaigns.viewer import Viewer
from journal import indexing

TEXT_LENGTH, TITLE_LENGTH, FOLDER_LENGTH = 150_000, 200, 400
INDEXED = ("terms", "author_terms", "secret_terms", "words", "secret_words")
Part = Literal["body", "secret"]


class PageQuerySet(models.QuerySet["Page"]):
    def existing(self) -> Self:
        return self.filter(Q(deleted=None) | Q(kept=True))

    def visible_to(self, viewer: Viewer) -> Self:
        """A player may read these, except for their `secret` and other people's asides."""
        return (self.existing() if viewer.is_rm else self.filter(deleted=None)).open_to(viewer)

    def binned_for(self, viewer: Viewer) -> Self:
        """The deleted pages that the viewer can restore."""
        pages = self.exclude(deleted=None).open_to(viewer)
        return pages.filter(kept=False) if viewer.is_rm else pages.filter(author=viewer.member)

    def in_folder(self, folder: str) -> Self:
        """The pages in the folder or its subfolders."""
        inside = Q(folder=folder) | Q(folder__startswith=f"{folder}/")
        return self.filter(inside) if folder else self

    def listed(self) -> Self:
        """Defer the long columns, for lists."""
        return self.defer("body", "secret", "fields", "secret_fields", *INDEXED)

    def open_to(self, viewer: Viewer) -> Self:
        pages = self.filter(campaign=viewer.campaign).defer(*INDEXED)
        if viewer.is_rm:
            return pages
        chosen = Q(readers__contains=[viewer.member.key]) | Q(author=viewer.member)
        return pages.filter(Q(audience=Audience.PUBLIC) | (Q(audience=Audience.PRIVATE) & chosen))


class Page(models.Model):
    """Titles may repeat: refusing one would tell a player that a hidden page has it."""

    class Kind(models.TextChoices):
        NOTE = "note"
        PLACE = "place"
        PERSON = "person"
        FACTION = "faction"
        QUEST = "quest"

    class State(models.TextChoices):
        OPEN = "open"
        DONE = "done"
        FAILED = "failed"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="pages")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    title = models.CharField(max_length=TITLE_LENGTH)
    folder = models.CharField(max_length=FOLDER_LENGTH, blank=True, help_text="As `Places/North`.")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.NOTE)
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)  # Of a quest.
    body = models.TextField(blank=True, max_length=TEXT_LENGTH, help_text="Markdown.")
    secret = models.TextField(blank=True, max_length=TEXT_LENGTH, help_text="The RM's part.")
    audience = models.CharField(max_length=10, choices=Audience, default=Audience.SECRET)
    # The keys of the members who may read it while it is private.
    readers = ArrayField(models.CharField(max_length=KEY_LENGTH), default=list, blank=True)
    shared = models.BooleanField(default=False, help_text="Whoever can read it may edit its text.")
    author = models.ForeignKey(Member, models.CASCADE, related_name="pages")
    # Who wrote each aside that its author did not. See `journal.asides`.
    aside_writers = models.JSONField(default=dict, blank=True)
    # Editing the RM's part or an aside alone does not move this, since players see it.
    edited = models.DateTimeField(default=timezone.now)
    deleted = models.DateTimeField(null=True, blank=True)
    kept = models.BooleanField(default=False, help_text="Deleted by a player, but the RM's still.")
    pinned = models.BooleanField(default=False, help_text="Among the RM's tools at the table.")
    day = models.IntegerField(null=True, blank=True, help_text="Its date, on the game clock.")
    origin = models.CharField(max_length=700, blank=True, help_text="Its file in a vault.")
    character = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="Its NPC's key.")

    # The remaining columns are derived. See `journal.indexing`.
    order = models.TextField(default="", db_collation="C")
    leaves = ArrayField(models.TextField(), default=list)
    aliases = ArrayField(models.TextField(), default=list)  # Every alias. Only the RM sees these.
    tags = ArrayField(models.TextField(), default=list)
    secret_tags = ArrayField(models.TextField(), default=list)
    opening = models.TextField(default="")
    secret_opening = models.TextField(default="")
    words = models.TextField(default="")
    secret_words = models.TextField(default="")
    terms = SearchVectorField(default="")
    secret_terms = SearchVectorField(default="")
    # From the front matter that its author wrote.
    author_aliases = ArrayField(models.TextField(), default=list)
    author_tags = ArrayField(models.TextField(), default=list)
    author_terms = SearchVectorField(default="")
    # The front matter of each part, by folded name. Players see only what a `Property` reveals.
    fields = models.JSONField(default=dict)
    secret_fields = models.JSONField(default=dict)
    steps = models.PositiveIntegerField(default=0)
    steps_done = models.PositiveIntegerField(default=0)
    reader = models.PositiveSmallIntegerField(default=0, help_text="The version that read it.")

    objects = PageQuerySet.as_manager()

    class Meta:
        ordering = ["order", "id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="page_key")]
        indexes = [
            GinIndex(fields=[field], name=f"page_{field}", fastupdate=False)
            for field in ("leaves", "terms", "secret_terms")
        ]

    def __str__(self) -> str:
        return self.title

    def save(self, *args: Any, **kwargs: Any) -> None:
        if kwargs.get("update_fields") is None:
            indexing.derive(self)
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("page", args=[self.campaign_id, self.key])

    @property
    def is_private_to_its_writer(self) -> bool:
        return self.audience == Audience.PRIVATE and not self.readers

    def is_anothers_private_page(self, viewer: Viewer) -> bool:
        return self.is_private_to_its_writer and self.author_id != viewer.member.pk

    def is_owned_by(self, viewer: Viewer) -> bool:
        """Its owners choose its readers, show it and delete it."""
        return viewer.is_rm or self.author_id == viewer.member.pk

    def is_editable_by(self, viewer: Viewer) -> bool:
        return self.shared or self.is_owned_by(viewer)
