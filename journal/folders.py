"""The commands on folders. A folder has no row: it is a path that pages have in common."""

from typing import Annotated

from django.db.models import Max, Value
from django.db.models.functions import Concat, Length, Substr
from django.utils import timezone
from msgspec import Meta

from campaigns.commands import Command
from campaigns.models import Audience
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import locking, pages, revisions, search_terms
from journal.links import incoming
from journal.models import Page
from journal.models.page import FOLDER_LENGTH, PageQuerySet
from journal.properties import queries
from rules.refusal import Refusal

Path = Annotated[str, Meta(max_length=FOLDER_LENGTH)]


def tidied(path: str) -> str:
    names = (" ".join(name.split()) for name in path.replace("\\", "/").split("/"))
    return "/".join(name for name in names if name.strip("."))


def _inside(viewer: Viewer, folder: str) -> PageQuerySet:
    """No folder means no pages, so that a lost field cannot reveal or delete the journal."""
    every = Page.objects.visible_to(viewer).listed()
    return every.in_folder(folder) if folder else every.none()


class RevealFolder(Command, tag="folder.reveal"):
    """Make the folder's hidden pages public, without logging. Private pages stay private."""

    folder: Path

    def affected(self, viewer: Viewer) -> PageQuerySet:
        return _inside(viewer, self.folder).filter(audience=Audience.SECRET)

    def run(self, action: Action) -> list[Page]:
        hidden = self.affected(action.viewer)
        revealed = pages.update(action, hidden, audience=Audience.PUBLIC, edited=timezone.now())
        revisions.open_to_all([page.pk for page in revealed])
        return revealed


class HideFolder(Command, tag="folder.hide"):
    """Hide the RM's public pages in the folder. Players' pages stay as they are."""

    folder: Path

    def affected(self, viewer: Viewer) -> PageQuerySet:
        return _inside(viewer, self.folder).filter(audience=Audience.PUBLIC, author__is_rm=True)

    def run(self, action: Action) -> list[Page]:
        return pages.update(action, self.affected(action.viewer), audience=Audience.SECRET)


class DeleteFolder(Command, tag="folder.delete"):
    folder: Path

    def run(self, action: Action) -> list[Page]:
        return pages.delete(action, _inside(action.viewer, self.folder))


class RenameFolder(Command, tag="folder.rename"):
    """Subfolders move with it. If the new path exists, the two folders are merged."""

    folder: Path
    path: Path

    def run(self, action: Action) -> list[Page]:
        inside = _inside(action.viewer, self.folder)
        path, length = tidied(self.path), len(self.folder)
        locking.insist_free(action.campaign)
        longest = inside.aggregate(longest=Max(Length("folder"), default=0))["longest"]
        if longest - length + len(path) > FOLDER_LENGTH:
            raise Refusal(f"That would make a path of over {FOLDER_LENGTH} characters.")
        incoming.settle(action.campaign, *inside.values_list("title", flat=True))
        is_known = inside.filter(audience=Audience.PUBLIC).exists()
        rest = Substr("folder", length + (1 if path else 2))
        moved = pages.update(action, inside, folder=Concat(Value(path), rest))
        incoming.follow_move(action.campaign, [page.key for page in moved])
        if moved:
            self._bring_tables(action, path, is_known=is_known)
        return moved

    def _bring_tables(self, action: Action, path: str, *, is_known: bool) -> None:
        """The new name goes into text that players read only if they can see the folder too."""
        asking = Page.objects.visible_to(action.viewer).select_related("author")
        words = next(search_terms.attempts(f"from {self.folder}"))
        for page in asking.filter(search_terms.Has("secret_terms", words)).iterator(50):
            may_name = is_known or page.audience == Audience.SECRET
            texts = {"secret": page.secret} | ({"body": page.body} if may_name else {})
            moved = {
                n: queries.following_folder(text, self.folder, path) for n, text in texts.items()
            }
            if changes := {name: text for name, text in moved.items() if text != texts[name]}:
                pages.store(action.viewer, page, changes, meanings={})
