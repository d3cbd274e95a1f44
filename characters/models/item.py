from django.db import models
from django.db.models.functions import Lower

from campaigns.models import Campaign, Tracked
from campaigns.viewer import Viewer
from common.ordering import InOrder
from rules.names import fold
from rules.refusal import Refusal


class ItemManager(models.Manager["Item"]):
    def get_queryset(self) -> models.QuerySet["Item"]:
        return super().get_queryset().filter(void=False)

    def visible_to(self, viewer: Viewer) -> models.QuerySet["Item"]:
        items = self.filter(campaign=viewer.campaign)
        if viewer.is_rm:
            return items
        return items.filter(secret=False).exclude(data__contains={"seen_by": "rm"})


class Item(Tracked):
    """Something in a campaign's catalogue: a skill, a race, a weapon, a creature."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="items")
    kind = models.SlugField(max_length=20, db_index=False)
    name = models.CharField(max_length=60)
    data = models.JSONField(help_text="The record of this kind, which `catalogue` reads.")
    secret = models.BooleanField(default=False)
    starter = models.BooleanField(default=False, help_text="Ours, and not edited since.")

    objects = ItemManager()
    undoable_fields = ("void",)

    class Meta(Tracked.Meta):
        ordering = [InOrder("name")]
        constraints = [
            *Tracked.Meta.constraints,
            models.UniqueConstraint(
                "campaign", "kind", Lower("name"), name="item_name", condition=models.Q(void=False)
            ),
        ]

    def __str__(self) -> str:
        return self.name

    def insist_possible(self) -> None:
        if self.void:
            return
        for other in self.campaign.items.filter(kind=self.kind).exclude(pk=self.pk):
            if fold(other.name) == fold(self.name) or other.thing == self.thing:
                raise Refusal(f"The catalogue has {other.name} in its place. Remove that first.")

    @property
    def thing(self) -> str:
        return str(self.data["key"])
