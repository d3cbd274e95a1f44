from typing import Annotated

from django.db import models
from msgspec import Meta

from campaigns.models import Campaign, new_key
from campaigns.models.tracked import KEY_LENGTH
from journal.markdown.fields import LONGEST_NAME

MOST_PROPERTIES, MOST_CHOICES = 100, 30
Options = Annotated[
    list[Annotated[str, Meta(max_length=LONGEST_NAME)]], Meta(max_length=MOST_CHOICES)
]


class Property(models.Model):
    """Says how to show one field of front matter, and to whom. The values stay in the pages."""

    class Kind(models.TextChoices):
        TEXT = "text"
        NUMBER = "number"
        CHOICE = "choice"
        FLAG = "flag", "Yes or no"
        LINK = "link"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="properties")
    key = models.CharField(max_length=KEY_LENGTH, default=new_key)
    name = models.CharField(max_length=LONGEST_NAME)
    # It outlasts a change of `name`, so that no page, table or vault has to be rewritten.
    field = models.CharField(max_length=LONGEST_NAME, help_text="Its name in front matter, folded.")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.TEXT)
    options = models.JSONField(default=list, blank=True, help_text="Of a choice, in their order.")
    public = models.BooleanField(default=False, help_text="Whoever reads a page sees its value.")

    class Meta:
        ordering = ["id"]
        verbose_name_plural = "properties"
        constraints = [
            models.UniqueConstraint(fields=["campaign", "key"], name="property_key"),
            models.UniqueConstraint(fields=["campaign", "field"], name="property_field"),
        ]

    def __str__(self) -> str:
        return self.name
