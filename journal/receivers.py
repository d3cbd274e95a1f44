from functools import partial
from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from journal.models import Image


@receiver(post_delete, sender=Image)
def delete_file(instance: Image, **kwargs: Any) -> None:
    """Only on commit, since a rollback cannot bring a file back."""
    transaction.on_commit(partial(instance.file.delete, save=False))
