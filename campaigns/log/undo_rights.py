"""Who may undo what. An RM may undo anything, and a player their own, until more builds on it."""

from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import or_

from django.db.models import Q, QuerySet

from campaigns import snapshots
from campaigns.log import undo
from campaigns.log.changes import CREATION, changes_by
from campaigns.log.events import Dealt, EntryKind, FightBegan
from campaigns.models import Campaign, Entry
from campaigns.viewer import Viewer
from common.sql import Lookup, given
from rules.refusal import Refusal

# What a player may undo on their own sheet, besides a deal.
OWN_KINDS = (EntryKind.EDIT, EntryKind.TRAINING, EntryKind.COUNTER)
# These cannot be undone themselves, but can take a player's Undo away or give it back.
RIGHTS_CHANGERS = (EntryKind.SETTINGS, EntryKind.UNDO)
# How many of the players' newest entries have an Undo that is kept up to date on open pages.
MOST_WATCHED = 200


def may_undo(viewer: Viewer, entry: Entry) -> bool:
    """A player may take back a deal, or what they did to a sheet that they hold without dice."""
    if viewer.is_rm or not entry.undoable:
        return entry.undoable
    return (
        entry.author_id == viewer.member.pk
        and not any(entry.report.rolls)
        and (entry.kind in OWN_KINDS or isinstance(entry.happened, Dealt))
        and viewer.keys.issuperset(entry.cast)
    )


def chain_for(viewer: Viewer, entry: Entry) -> list[Entry]:
    """The entries that the viewer's undo would revert. A player's reverts only this one."""
    if viewer.is_rm:
        return undo.chain(entry)
    if not may_undo(viewer, entry):
        viewer.insist_rm()
    undo.insist_standing(entry)
    if overtaken(viewer, [entry]):
        referee = viewer.campaign.system.referee
        raise Refusal(f"More has happened since, so only the {referee} can undo that now.")
    return [entry]


def overtaken(viewer: Viewer, entries: Iterable[Entry]) -> dict[int, int]:
    """By id, those that a player can no longer undo, with the number of the entry that ended that.

    It takes two queries for any number of entries, and none if none of them is the player's own.
    """
    older = (each for each in entries if each.number < viewer.campaign.length)
    if viewer.is_rm or not (own := [each.pk for each in older if may_undo(viewer, each)]):
        return {}
    offers = [Offer(each) for each in Entry.objects.filter(pk__in=own).order_by("number")]
    since = viewer.campaign.entries.filter(number__gt=offers[0].entry.number).standing()
    related = reduce(or_, (offer.concerned() for offer in offers)) & Q(undoable=True)
    ended: dict[int, int] = {}
    for later in (
        since.filter(related | Q(kind=EntryKind.SETTINGS)).order_by("number").iterator(200)
    ):
        ended |= {each.entry.pk: later.number for each in offers if each.is_ended_by(later, viewer)}
        if not (offers := [each for each in offers if each.entry.pk not in ended]):
            break
    return ended


class Offer:
    """The Undo offered on a player's entry. It tells which later entries take that away."""

    def __init__(self, entry: Entry) -> None:
        self.entry, self._changes, self._set = entry, changes_by(entry), undo.UndoSet()
        self._set.add(entry)
        # A deal stands once its shop has closed, or a fight has begun.
        event = entry.happened
        self._closing = {f"{event.shop}:status"} if isinstance(event, Dealt) else set()

    def is_ended_by(self, later: Entry, viewer: Viewer) -> bool:
        if later.number <= self.entry.number:
            return False
        if later.kind == EntryKind.SETTINGS:  # It may have taken away their right to edit.
            return later.visible_to(viewer)
        if not later.undoable:
            return False
        if not self._closing.isdisjoint(later.affects):
            return True
        if later.visible_to(viewer):
            is_too_late = bool(self._closing) and isinstance(later.happened, FightBegan)
            return is_too_late or self._set.is_needed_by(later)
        # Losing the Undo would betray a secret entry. So one that only read the sheet is ignored,
        # as it would be if the player put the sheet back by hand.
        return any(ours.overlaps(theirs) for theirs in changes_by(later) for ours in self._changes)

    def concerned(self) -> Q:
        """A filter for every later entry that could end the offer, and few others."""
        entry = self.entry
        found = Q(reads__overlap=[entry.key, *entry.affects]) | Q(about=entry)
        if self._closing:
            found |= Q(affects__overlap=list(self._closing)) | Q(event__type="fightbegan")
        for key, path in {(change.key, change.path[:2]) for change in self._changes}:
            found |= Q(changes__contains=[{"key": key, "path": () if path == CREATION else path}])
        return found


def newest_offers(campaign: Campaign) -> list[Offer]:
    """The entries that players have lately made and might undo, whether or not they still can."""
    entries = _offered.all(campaign=campaign.pk, length=campaign.length)
    snapshots.add_authors(campaign, entries)
    return [Offer(entry) for entry in entries]


@Lookup
def _offered() -> QuerySet[Entry]:
    kinds = Q(kind__in=OWN_KINDS) | Q(kind=EntryKind.MONEY, event__type="dealt")
    log = Entry.objects.filter(campaign=snapshots.CAMPAIGN, number__lte=given("length"))
    found = log.standing().filter(kinds, undoable=True, author__is_rm=False)
    return found.order_by("-number")[:MOST_WATCHED]


class Watch:
    """Tells one player's open page which cards have lost their Undo, or have it back.

    It remembers their offers, so that most news needs no query.
    """

    def __init__(self) -> None:
        self._offers: list[Offer] | None = None

    def forget(self) -> None:
        self._offers = None

    def changed(
        self,
        viewer: Viewer,
        news: Sequence[Entry],
        earlier: Sequence[Entry],
        load: Callable[[], list[Offer]],
    ) -> list[Entry]:
        """`earlier` has the entries that the `news` is about. `load` gives `newest_offers`."""
        if viewer.is_rm or not any(each.undoable or each.kind in RIGHTS_CHANGERS for each in news):
            return []
        cancelled = {each.about_id for each in news if each.kind == EntryKind.UNDO}
        undone = [each for each in earlier if each.pk in cancelled]
        if self._offers is None or undone or any(may_undo(viewer, each) for each in news):
            self._offers = [each for each in load() if may_undo(viewer, each.entry)]
        first = news[0].number
        touched = [
            offer.entry
            for offer in self._offers
            if offer.entry.number < first
            and any(offer.is_ended_by(each, viewer) for each in (*news, *undone))
        ]
        ended = overtaken(viewer, touched)
        self._offers = [offer for offer in self._offers if offer.entry.pk not in ended]
        return [entry for entry in touched if ended.get(entry.pk, first) >= first]
