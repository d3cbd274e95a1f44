"""Duplicating, deleting and hiding pages."""

from collections.abc import Sequence

from django.db.models import QuerySet

from campaigns.materials import Material, Were, register, tell_of_copy
from campaigns.models import Audience
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import counters, editing, pages, revisions
from journal.models import Page, SharedCounter
from journal.models.page import TITLE_LENGTH, PageQuerySet
from journal.properties import setting
from rules.names import name_for_copy

KEPT = "kept"


@register
class Pages(Material):
    slug, noun, hides, for_players = "page", "page", True, True

    def rows(self, viewer: Viewer) -> QuerySet[Page]:
        return Page.objects.visible_to(viewer).listed().select_related("author")

    def duplicate(self, action: Action, row: Page) -> Page:
        """It has what its maker could read, and nobody else can read it yet."""
        viewer = action.viewer
        # In someone else's folder, a player's copy would join its tables and be deleted with it.
        folder = row.folder if row.is_owned_by(viewer) else ""
        beside = self.rows(viewer).filter(folder=folder).values_list("title", flat=True)
        values = {
            "title": name_for_copy(row.title, beside, TITLE_LENGTH),
            "audience": Audience.SECRET if viewer.is_rm else Audience.PRIVATE,
            "folder": folder,
            **{name: getattr(row, name) for name in ("kind", "state", "day")},
            **{part: editing.shown(viewer, row, part) for part in revisions.parts_for(viewer)},
        }
        theirs = [each for each in counters.seen(viewer).values() if each.page == row.key]
        counters.insist_room(action.campaign, len(theirs))
        if not viewer.is_rm:
            draft = Page(campaign=action.campaign, author=action.member, **values)
            values |= setting.carried_over(viewer, row, draft)
        copy = pages.save(action, Page(author=action.member), values)
        if theirs:
            action.add(*(SharedCounter(page=copy.key, data=each.data) for each in theirs))
            tell_of_copy(action, row, copy)
        return copy

    def delete(self, action: Action, rows: Sequence[Page]) -> Were:
        pages.delete(action, _among(action, [row.key for row in rows]))
        return {row.key: KEPT if row.kept else "" for row in rows}

    def undelete(self, action: Action, were: Were) -> None:
        binned = _among(action, list(were)).exclude(deleted=None).filter(kept=False)
        pages.insist_room(action.campaign, binned.count())
        # One that its player had deleted goes back to being the RM's alone.
        kept = [key for key, was in were.items() if was == KEPT]
        pages.update(action, binned.exclude(key__in=kept), deleted=None)
        pages.update(action, binned, kept=True)

    def is_hideable(self, row: Page) -> bool:
        """Players keep the pages that they wrote."""
        return row.audience != Audience.SECRET and row.author.is_rm

    def hide(self, action: Action, rows: Sequence[Page]) -> Were:
        pages.update(action, _among(action, [row.key for row in rows]), audience=Audience.SECRET)
        return {row.key: row.audience for row in rows}

    def unhide(self, action: Action, were: Were) -> None:
        for audience in set(were.values()):
            theirs = _among(action, [key for key, was in were.items() if was == audience])
            back = pages.update(action, theirs.filter(audience=Audience.SECRET), audience=audience)
            if audience == Audience.PUBLIC:
                revisions.open_to_all([page.pk for page in back])


def _among(action: Action, keys: list[str]) -> PageQuerySet:
    return Page.objects.filter(campaign=action.campaign, key__in=keys)
