from typing import Self

from django.db import models

from campaigns.models import Campaign
from campaigns.models.tracked import KEY_LENGTH
from journal.markdown.references import LEAF_LENGTH, leaf


class Link(models.Model):
    """The target of one name in one text. Texts stay as typed, so a rename rewrites none."""

    class Part(models.TextChoices):
        BODY = "body"
        SECRET = "secret"

    # The `part` of a link that appears only inside the body's asides.
    VEILED = "veiled"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="links", db_index=False)
    source = models.CharField(max_length=KEY_LENGTH, help_text="The key of a page or a night.")
    part = models.CharField(
        max_length=10, choices=[*Part.choices, (VEILED, "Veiled")], default=Part.BODY
    )
    name = models.TextField(help_text="Folded.")
    leaf = models.CharField(max_length=LEAF_LENGTH, blank=True)
    target = models.CharField(
        max_length=40, blank=True, help_text="As `kind:key`. While blank, it goes by its name."
    )
    # Where it was written and by whom, which decide how a name with no target resolves.
    folder = models.TextField(blank=True)
    writer = models.CharField(max_length=KEY_LENGTH, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["campaign", "source"], name="link_source"),
            models.Index(fields=["campaign", "target"], name="link_target"),
            models.Index(fields=["campaign", "leaf"], name="link_leaf"),
        ]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def of(
        cls, campaign: Campaign, source: str, folder: str, part: str, name: str, to: str, by: str
    ) -> Self:
        """An unsaved link `to` a target's id, written `by` the member with that key."""
        place = {"campaign": campaign, "source": source, "folder": folder, "part": part}
        return cls(**place, name=name, leaf=leaf(name), target=to, writer=by)
