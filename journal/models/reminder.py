from django.db import models

from campaigns.models import Campaign, Tracked
from campaigns.models.tracked import KEY_LENGTH


class Reminder(Tracked):
    """For the RM alone. The entry that passes its time records `status`, so undo resets it."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        DUE = "due"
        DONE = "done"

    campaign = models.ForeignKey(Campaign, models.CASCADE, related_name="reminders")
    text = models.CharField(max_length=200)
    due = models.PositiveBigIntegerField(help_text="On the game clock.")
    page = models.CharField(max_length=KEY_LENGTH, blank=True, help_text="Its key.")
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)

    undoable_fields = ("void", "status")

    class Meta(Tracked.Meta):
        ordering = ["due", "id"]

    def __str__(self) -> str:
        return self.text
