from django.db import models
from django.utils import timezone


class Receipt(models.Model):
    """The answer to a POST, kept so that sending it again changes nothing."""

    digest = models.CharField(max_length=40, primary_key=True)
    at = models.DateTimeField(default=timezone.now)
    status = models.PositiveSmallIntegerField(null=True, help_text="Null while it is worked on.")
    headers = models.JSONField(default=dict)
    body = models.BinaryField(default=bytes)
