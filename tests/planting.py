"""Writing entries and rows that no command would, such as those of an older version."""

from contextlib import contextmanager

from campaigns.locking import locked
from campaigns.viewer import Viewer
from campaigns.writing import Action


@contextmanager
def write(member, dice=None):
    with locked(Viewer(member)) as viewer:
        action = Action(viewer, dice)
        yield action
        action.save()
