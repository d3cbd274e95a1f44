from django.db import models

from campaigns.models import Tracked

RULES_LENGTH = 20_000


class WrittenRules(Tracked):
    """The house rules that no setting covers, in Markdown. A campaign has one row at most."""

    campaign = models.ForeignKey("campaigns.Campaign", models.CASCADE, related_name="written_rules")
    text = models.TextField(blank=True, max_length=RULES_LENGTH)

    undoable_fields = ("text",)

    class Meta(Tracked.Meta):
        verbose_name_plural = "written rules"

    def __str__(self) -> str:
        return f"Written rules {self.key}"
