"""A folder is only a path that its pages have in common. These are the RM's to do."""

from django.db.models import Max, Value
from django.db.models.functions import Concat, Length, Substr

from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import locking
from journal.links import incoming
from journal.models import Page
from journal.models.page import FOLDER_LENGTH, PageQuerySet
from rules.refusal import Refusal


def inside(viewer: Viewer, folder: str) -> PageQuerySet:
    """The whole journal is no folder, so that a lost field cannot reveal or delete it."""
    pages = Page.objects.visible_to(viewer).listed()
    return pages.in_folder(folder) if folder else pages.none()


def rename(action: Action, folder: str, path: str) -> None:
    """With the folders inside it. It joins one that has that path already."""
    pages, campaign = inside(action.viewer, folder), action.campaign
    locking.begin_edit(campaign)
    longest = pages.aggregate(longest=Max(Length("folder"), default=0))["longest"]
    if longest - len(folder) + len(path) > FOLDER_LENGTH:
        raise Refusal(f"That would make a path of over {FOLDER_LENGTH} characters.")
    incoming.settle(campaign, *pages.values_list("title", flat=True))
    keys = list(pages.values_list("key", flat=True))
    pages.update(folder=Concat(Value(path), Substr("folder", len(folder) + (1 if path else 2))))
    incoming.follow_move(campaign, keys)
