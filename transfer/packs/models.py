from django.db import models
from django.utils import timezone

from campaigns.models import Campaign, new_key
from campaigns.models.tracked import KEY_LENGTH
from transfer.packs.pieces import About


class Described(models.Model):
    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    title = models.CharField(max_length=80)
    author = models.CharField(max_length=80, blank=True)
    licence = models.CharField(max_length=200, blank=True)
    version = models.CharField(max_length=20, blank=True)

    class Meta:
        abstract = True
        ordering = ["-id"]
        constraints = [models.UniqueConstraint(fields=["campaign", "key"], name="%(class)s_key")]

    def __str__(self) -> str:
        return self.title

    @property
    def about(self) -> About:
        return About(**{name: getattr(self, name) for name in About.__struct_fields__})


class Recipe(Described):
    """What the RM chose for a pack, kept so that its next version is one tap."""

    chosen = models.JSONField(default=list, help_text="Keys, and groups such as `all:pages`.")
    linked = models.BooleanField(default=False, help_text="With the pages that they link to.")


class Delivery(Described):
    """One import of a pack."""

    at = models.DateTimeField(default=timezone.now)
    entry = models.PositiveIntegerField(help_text="The log's length once it had been written.")
    summary = models.CharField(max_length=400)


class Arrival(models.Model):
    """What one import did with one piece. A piece's latest is the base for its next version."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="+")
    delivery = models.CharField(max_length=KEY_LENGTH, help_text="Its key.")
    kind = models.SlugField(max_length=20, db_index=False)
    source = models.CharField(max_length=KEY_LENGTH, help_text="Its key in the pack.")
    target = models.CharField(max_length=KEY_LENGTH, help_text="Its key here.")
    offered = models.JSONField(help_text="The piece, as the pack had it.")
    unrelated = models.BooleanField(default=False, help_text="The RM kept a namesake instead.")
    written = models.CharField(max_length=64, blank=True, help_text="Its fingerprint, if stored.")
    replaced = models.JSONField(default=dict, help_text="The piece that was here before, if any.")

    def __str__(self) -> str:
        return f"{self.kind} {self.source}"
