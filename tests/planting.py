"""Writing entries and rows that no command would, such as those of an older version."""

from contextlib import contextmanager

from django.db import transaction

from campaigns.viewer import Viewer
from campaigns.writing import Action, locked


@contextmanager
def write(member, dice=None):
    with transaction.atomic():
        action = Action(locked(Viewer(member)), dice)
        yield action
        action.save()
