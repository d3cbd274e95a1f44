import msgspec
from django.db import models

from campaigns.log.changes import as_json
from campaigns.models import Campaign, Tracked
from campaigns.models.tracked import KEY_LENGTH
from rules.counters import Counter


class SharedCounter(Tracked):
    """A counter on a page or, with no page, on the campaign. Its holder is whoever can see it."""

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="shared_counters")
    page = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="Its key.")
    data = models.JSONField(help_text="Read and write it through `counter`.")

    undoable_fields = ("void", "data")

    class Meta(Tracked.Meta):
        ordering = ["id"]

    def __str__(self) -> str:
        return self.counter.name

    @property
    def counter(self) -> Counter:
        return msgspec.convert(self.data, Counter)

    @counter.setter
    def counter(self, counter: Counter) -> None:
        self.data = as_json(counter)
