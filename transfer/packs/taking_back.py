"""Taking an import back, while nothing that it brought has been used or changed."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.db.models import Q

from campaigns.locking import locked
from campaigns.refusals import find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import locking
from rules.refusal import Refusal
from rules.words import listed
from transfer.packs import importing, kinds, usage
from transfer.packs.kinds.base import Change, Files, Kind
from transfer.packs.kinds.scenes import Scenes
from transfer.packs.models import Arrival, Delivery
from transfer.packs.planning import stored_piece
from transfer.shared.seats import seated_rm

MOST_NAMED = 6
PLAYED = ("data", "status")  # The fields of tracked rows that play changes.


def take_back(rm_id: int, key: str) -> str:
    """Restore what it replaced, and remove what it added. Run it as a heavy job."""
    files = Files()
    with files.discarded_on_failure(), locking.exclusively(seated_rm(rm_id).campaign):
        rm = seated_rm(rm_id)
        delivery = find(Delivery.objects.filter(campaign=rm.campaign), key=key)
        arrivals = Arrival.objects.filter(campaign=rm.campaign, delivery=key)
        written = {each.target: each for each in arrivals.exclude(written="")}
        every = kinds.of(rm, files).values()
        # Whatever the RM has deleted since is simply not found.
        now = {kind: list(kind.read(_keys(kind, written.values()))) for kind in every}
        pieces = {piece.key: piece for each in now.values() for piece in each}
        changed = (p for key, p in pieces.items() if p.fingerprint != written[key].written)
        _refuse_for(changed, "changed since")
        _insist_latest(delivery, written)
        said = f"The pack {delivery.title} is taken back."
        restorations = {kind: _restorations(kind, now[kind], written) for kind in every}
        if restorations := {kind: changes for kind, changes in restorations.items() if changes}:
            with importing.writing(rm, restorations) as action:
                importing.note(action, f"What the pack {delivery.title} replaced is restored.")
        added = {key for key in pieces if not written[key].replaced}
        with locked(rm) as sender:
            used = _used(sender, delivery, added)
            _refuse_for((piece for key, piece in pieces.items() if key in used), "in use")
            action = Action(sender)
            for kind in every:
                if keys := added & {piece.key for piece in now[kind]}:
                    kind.remove(action, keys)
            importing.note(action, said)
            action.save()
        arrivals.delete()
        delivery.delete()
    return said


def _keys(kind: Kind[Any], arrivals: Iterable[Arrival]) -> list[str]:
    return [each.target for each in arrivals if each.kind == kind.slug]


def _insist_latest(delivery: Delivery, written: Iterable[str]) -> None:
    campaign = delivery.campaign_id
    later = Delivery.objects.filter(campaign=campaign, pk__gt=delivery.pk)
    resting = Arrival.objects.filter(campaign=campaign, target__in=written).values("delivery")
    if newer := later.filter(key__in=resting).first():
        name = f"{newer.title} {newer.version}".strip()
        raise Refusal(f"A later import, {name}, rests on it. Take that back first.")


def _restorations(
    kind: Kind[Any], pieces: Sequence[Any], written: dict[str, Arrival]
) -> list[Change[Any]]:
    changes = []
    for piece in (piece for piece in pieces if written[piece.key].replaced):
        before = stored_piece(kind, written[piece.key].replaced | {"key": piece.key})
        if before and isinstance(kind, Scenes) and before.file != piece.file:
            before = before if kind.finds_deleted_picture(before) else None
        if before is None:
            raise Refusal(f"It cannot be taken back, since what {piece.name} replaced is gone.")
        changes.append(Change(before, piece))
    return changes


def _used(rm: Viewer, delivery: Delivery, keys: set[str]) -> set[str]:
    """Those that have been shown or played, and those that anything else relies on."""
    marks = [f"{key}:{field}" for key in keys for field in PLAYED]
    since = rm.campaign.entries.filter(number__gt=delivery.entry, undoable=True).standing()
    touching = since.filter(Q(affects__overlap=marks) | Q(cast__overlap=list(keys)), about=None)
    used = usage.needed(rm, keys)
    for affects, cast in touching.values_list("affects", "cast"):
        used.update(cast, (mark.partition(":")[0] for mark in affects))
    used.update(key for kind in kinds.of(rm).values() for key in kind.shown(keys))
    return used & keys


def _refuse_for(pieces: Iterable[Any], state: str) -> None:
    if names := [piece.name or "a picture" for piece in pieces]:
        named = names if len(names) <= MOST_NAMED else [*names[:MOST_NAMED], "others"]
        raise Refusal(f"It can no longer be taken back. These are {state}: {listed(named)}.")
