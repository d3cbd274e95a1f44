"""Looking up a page among those that someone may read, edit or own."""

from campaigns.refusals import Forbidden, find
from campaigns.viewer import Viewer
from journal.models import Page


def visible(viewer: Viewer, key: str) -> Page:
    return find(Page.objects.visible_to(viewer).select_related("author"), key=key)


def owned(viewer: Viewer, key: str) -> Page:
    page = visible(viewer, key)
    if not page.is_owned_by(viewer):
        raise Forbidden(f"Only its writer or the {viewer.campaign.system.referee} can.")
    return page


def editable(viewer: Viewer, key: str) -> Page:
    page = visible(viewer, key)
    if not page.is_editable_by(viewer):
        raise Forbidden("This page's writer has not opened it to editing.")
    return page


def text_of(viewer: Viewer, page: Page, part: str) -> str:
    if part == "secret":
        viewer.insist_rm()
    return str(getattr(page, part))
