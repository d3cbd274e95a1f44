"""Writing, deleting and showing the journal's pages."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import Any

from django.db.models import Q
from django.utils import timezone

from campaigns.log.events import EntryKind, Shown
from campaigns.models import Audience, Campaign, Entry
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import asides, images, locking, notebook, revisions
from journal.links import Links, incoming
from journal.links.finding import Finder
from journal.markdown import steps
from journal.models import Link, Page, Revision
from journal.models.page import PageQuerySet
from journal.signals import purging
from rules.refusal import Refusal
from rules.report import Report

MAX_PAGES = 10_000
KEPT_IN_BIN = timedelta(days=30)


def save(
    action: Action,
    page: Page,
    changes: Mapping[str, Any],
    restoring: Revision | None = None,
) -> Page:
    """Nothing is logged, since the log would tell of pages that are hidden.

    A name in its text means what it would if typed today.
    """
    locking.begin_edit(action.campaign)
    if page.pk is None:
        insist_room(action.campaign, 1)
    earlier = [each.body for each in (page, restoring) if each]
    images.insist_seen(action.viewer, changes.get("body", page.body), *earlier)
    return store(action.viewer, page, changes, restoring)


def store(
    viewer: Viewer,
    page: Page,
    changes: Mapping[str, Any],
    restoring: Revision | None = None,
    meanings: Mapping[str, str] | None = None,
) -> Page:
    """For a caller who has locked the journal.

    With `meanings`, a name leads to the target given there, or else where it led before.
    """
    campaign, is_new = viewer.campaign, page.pk is None
    if is_new:
        page.campaign, page.author = campaign, viewer.member
    else:
        revisions.begin(page)
    body = changes.get("body", page.body)
    asides.note_writer(viewer, page, body)
    moves = any(
        changes.get(name, (was := getattr(page, name))) != was for name in ("title", "folder")
    )
    if moves and not is_new:
        incoming.settle(campaign, page.title)
    seen = revisions.as_read(page)
    for name, value in changes.items():
        setattr(page, name, value)
    is_quiet = not is_new and seen == revisions.as_read(page)
    if not is_quiet or changes.keys() - {"body", "secret"}:
        page.edited = timezone.now()
    page.save()
    if moves and not is_new:
        incoming.follow_move(campaign, [page.key])
    finder = Finder(viewer)
    for part in Link.Part.values:
        if part in changes or (is_new and getattr(page, part)):
            links = Links(viewer, page.key, part, page.folder, finder=finder)
            links.held |= restoring.links.get(part, {}) if restoring else {}
            links.keep(
                getattr(page, part), None if meanings is None else {**links.held, **meanings}
            )
    if is_new or changes.keys() & {"title", "body", "secret"}:
        revisions.record(page, viewer.member, quiet=is_quiet)
    revisions.open_latest(page)
    return page


def insist_room(campaign: Campaign, more: int) -> None:
    if campaign.pages.existing().count() + more > MAX_PAGES:
        raise Refusal(f"A journal holds {MAX_PAGES:,} pages at most. Delete some first.")


def restore(action: Action, page: Page, revision: Revision) -> None:
    """As far as they could by typing: a player brings back nothing that they cannot read."""
    viewer, changes = action.viewer, {"title": revision.title}
    for part in revisions.parts_for(viewer):
        text = asides.stripped(viewer, page, getattr(revision, part))
        changes[part] = revisions.links_of(viewer, revision, part).respelled(text)
    changes["body"] = asides.restored(viewer, page, changes["body"])
    save(action, page, changes, revision)


def tick(action: Action, page: Page, part: str, number: int, words: str, *, done: bool) -> None:
    """The step of a task list that has this `number` and these `words`."""
    viewer = action.viewer
    text = steps.ticked(getattr(page, part), number, words, done=done, unveiled=viewer.is_rm)
    if text != getattr(page, part):
        links = Links(viewer, page.key, part, page.folder)
        text = links.respelled(asides.stripped(viewer, page, text))
        save(action, page, {part: asides.restored(viewer, page, text)})


def delete(action: Action, pages: PageQuerySet) -> None:
    """A player who deletes their page leaves the RM's part of it, unaware that it had one."""
    now, campaign = timezone.now(), action.campaign
    locking.begin_edit(campaign)
    pages.update(deleted=now, kept=False if action.viewer.is_rm else ~Q(secret=""))
    expired = campaign.pages.filter(deleted__lt=now - KEPT_IN_BIN, kept=False)
    purging.send(Page, campaign=campaign, pages=expired)
    campaign.links.filter(source__in=expired.values("key")).delete()
    expired.only("pk").delete()


def deleted_with(viewer: Viewer, page: Page) -> PageQuerySet:
    """It, and the rest of its folder if they went together."""
    return Page.objects.binned_for(viewer).filter(deleted=page.deleted)


def undelete(action: Action, pages: PageQuerySet) -> None:
    locking.begin_edit(action.campaign)
    insist_room(action.campaign, pages.exclude(deleted=None).filter(kept=False).count())
    pages.update(deleted=None, kept=False)


def pin(action: Action, page: Page, *, pinned: bool) -> None:
    locking.begin_edit(action.campaign)
    others = action.campaign.pages.existing().filter(pinned=True).exclude(pk=page.pk)
    if pinned and others.count() >= notebook.MOST_PINNED:
        raise Refusal(f"{notebook.MOST_PINNED} pages can be pinned at once. Unpin one first.")
    page.pinned = pinned
    page.save(update_fields=["pinned"])


def reveal(action: Action, pages: Iterable[Page]) -> None:
    """To everyone, without a word in the log."""
    locking.begin_edit(action.campaign)
    ids = [page.pk for page in pages]
    action.campaign.pages.filter(pk__in=ids).update(audience=Audience.PUBLIC, edited=timezone.now())
    revisions.open_to_all(ids)


def hide(action: Action, pages: PageQuerySet) -> None:
    locking.begin_edit(action.campaign)
    pages.update(audience=Audience.SECRET)


def show(action: Action, page: Page) -> Entry:
    """To its readers. A page that has none is opened to everyone."""
    if page.deleted:
        raise Refusal(f"{page.author} deleted that page. Bring it back first.")
    was: Any = ""
    if page.audience == Audience.SECRET or page.is_private_to_its_writer:
        was = str(page.audience)
        save(action, page, {"audience": Audience.PUBLIC})
    notebook.changed(action.campaign)
    return action.log(
        EntryKind.HANDOUT,
        Report(page.title),
        Shown(page.key, was),
        audience=page.audience,
        readers=[*page.readers, page.author.key],
        undoable=False,
    )


def take_back(action: Action, shown: Shown) -> None:
    """A page that was opened by being shown is closed again."""
    page = action.campaign.pages.filter(key=shown.page, audience=Audience.PUBLIC).first()
    if page and shown.was:
        save(action, page, {"audience": shown.was})
