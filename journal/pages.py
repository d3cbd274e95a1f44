"""Writing, deleting and showing the journal's pages."""

from collections.abc import Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind, Shown
from campaigns.models import Audience, Campaign, Entry
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import access, asides, images, locking, quests, revisions, table_cache
from journal.links import Links, incoming
from journal.links.finding import Finder
from journal.models import Link, Page, Revision
from journal.models.page import PageQuerySet
from journal.properties import revealed
from journal.signals import purging
from rules.refusal import Refusal
from rules.report import Report

MAX_PAGES, MOST_PINNED = 10_000, 20
KEPT_IN_BIN = timedelta(days=30)


def save(
    action: Action,
    page: Page,
    changes: Mapping[str, Any],
    restoring: Revision | None = None,
    meanings: dict[str, str] | None = None,
) -> Page:
    """Check and save changes. Nothing is logged for players, since that would reveal hidden pages.

    Links in the text are resolved by today's names, or with `meanings` as `store` does it.
    """
    locking.begin_edit(action.campaign)
    if page.pk is None:
        insist_room(action.campaign, 1)
    earlier = [each.body for each in (page, restoring) if each]
    images.insist_seen(action.viewer, changes.get("body", page.body), *earlier)
    before = quests.Progress.of(page) if page.pk and quests.is_public_quest(page) else None
    store(action.viewer, page, changes, restoring, meanings)
    if before and quests.is_public_quest(page):
        quests.note_progress(action, page, before)
    return page


def store(
    viewer: Viewer,
    page: Page,
    changes: Mapping[str, Any],
    restoring: Revision | None = None,
    meanings: dict[str, str] | None = None,
) -> Page:
    """Save a page with its links and a revision. The caller has locked the journal.

    With `meanings`, a name leads to the target given there, or else where it led before.
    """
    campaign, is_new = viewer.campaign, page.pk is None
    if is_new:
        page.campaign, page.author = campaign, viewer.member
    body = changes.get("body", page.body)
    asides.note_writer(viewer, page, body)
    place = changes.get("title", page.title), changes.get("folder", page.folder)
    if moves := not is_new and place != (page.title, page.folder):
        incoming.settle(campaign, page.title)
    seen = revisions.as_read(page)
    for name, value in changes.items():
        setattr(page, name, value)
    is_quiet = not is_new and seen == revisions.as_read(page)
    if not is_quiet or changes.keys() - {"body", "secret"}:
        page.edited = timezone.now()
    fields = page.fields
    page.save()
    if is_quiet and page.fields != fields:
        _note_properties(campaign, page, fields)
    if moves:
        incoming.follow_move(campaign, [page.key])
    finder = Finder(viewer)
    for part in Link.Part.values:
        if part in changes or (is_new and getattr(page, part)):
            links = Links(viewer, page.key, part, page.folder, finder=finder)
            links.held |= restoring.links.get(part, {}) if restoring else {}
            links.keep(getattr(page, part), None if meanings is None else links.held | meanings)
    if is_new or changes.keys() & {"title", "body", "secret"}:
        revisions.record(page, viewer.member, quiet=is_quiet)
    revisions.open_latest(page)
    return page


def _note_properties(campaign: Campaign, page: Page, before: dict[str, Any]) -> None:
    """A change to front matter counts as an edit only if readers can see it."""
    if revealed.values(campaign, before) != revealed.values(campaign, page.fields):
        page.edited = timezone.now()
        page.save(update_fields=["edited"])


def insist_room(campaign: Campaign, more: int) -> None:
    if campaign.pages.existing().count() + more > MAX_PAGES:
        raise Refusal(f"A journal holds {MAX_PAGES:,} pages at most. Delete some first.")


class DeletePage(Command, tag="page.delete"):
    key: Key

    for_players = True

    def run(self, action: Action) -> list[Page]:
        return delete(action, Page.objects.filter(pk=access.owned(action.viewer, self.key).pk))


def update(action: Action, pages: PageQuerySet, **values: Any) -> list[Page]:
    """Set fields that no revision records, and return the pages."""
    locking.begin_edit(action.campaign)
    changed = list(pages.only("key"))
    pages.update(**values)
    return changed


def delete(action: Action, pages: PageQuerySet) -> list[Page]:
    """Move pages to the bin. If a player's page has an RM's part, the RM keeps it, unseen."""
    now, campaign = timezone.now(), action.campaign
    gone = update(action, pages, deleted=now, kept=False if action.viewer.is_rm else ~Q(secret=""))
    expired = campaign.pages.filter(deleted__lt=now - KEPT_IN_BIN, kept=False)
    purging.send(Page, campaign=campaign, pages=expired)
    campaign.links.filter(source__in=expired.values("key")).delete()
    expired.only("pk").delete()
    return gone


def deleted_with(viewer: Viewer, page: Page) -> PageQuerySet:
    """The page, and any others that were deleted at the same moment."""
    return Page.objects.binned_for(viewer).filter(deleted=page.deleted)


class UndeletePage(Command, tag="page.undelete"):
    key: Key
    all: bool = False  # With the pages that were deleted with it.

    for_players = True

    def run(self, action: Action) -> list[Page]:
        viewer = action.viewer
        binned = Page.objects.binned_for(viewer).filter(key=self.key).first()
        page = binned or access.owned(viewer, self.key)
        pages = deleted_with(viewer, page) if self.all else Page.objects.filter(pk=page.pk)
        insist_room(action.campaign, pages.exclude(deleted=None).filter(kept=False).count())
        return update(action, pages, deleted=None, kept=False)


class PinPage(Command, tag="page.pin"):
    key: Key
    unpin: bool = False

    def run(self, action: Action) -> list[Page]:
        page = access.visible(action.viewer, self.key)
        others = action.campaign.pages.existing().filter(pinned=True).exclude(pk=page.pk)
        if not self.unpin and others.count() >= MOST_PINNED:
            raise Refusal(f"{MOST_PINNED} pages can be pinned at once. Unpin one first.")
        return update(action, Page.objects.filter(pk=page.pk), pinned=not self.unpin)


class ShowPage(Command, tag="page.show"):
    """Show a page to its readers. A page that has none is made public."""

    key: Key
    confirmed: bool = False  # Needed to make someone else's private page public.

    for_players = True

    def run(self, action: Action) -> Entry:
        page = access.owned(action.viewer, self.key)
        was: Any = ""
        if page.deleted:
            raise Refusal(f"{page.author} deleted that page. Bring it back first.")
        if page.is_anothers_private_page(action.viewer) and not self.confirmed:
            raise Refusal(f"That page is private to {page.author}.", "unconfirmed")
        if page.audience == Audience.SECRET or page.is_private_to_its_writer:
            was = str(page.audience)
            save(action, page, {"audience": Audience.PUBLIC})
        table_cache.changed(action.campaign)
        return action.log(
            EntryKind.HANDOUT,
            Report(page.title),
            Shown(page.key, was),
            audience=page.audience,
            readers=[*page.readers, page.author.key],
            undoable=False,
        )
