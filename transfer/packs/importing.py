"""A pack into a campaign: all of it, or nothing.

Pages and files are written under the journal's lock alone, so the table plays on. The campaign's
lock is taken for the rest, which is quick.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import structs

from campaigns.locking import locked
from campaigns.log.changes import as_json
from campaigns.log.events import EntryKind
from campaigns.models import Audience, Member
from campaigns.viewer import Viewer
from campaigns.writing import Action
from journal import locking
from transfer.packs import report
from transfer.packs.kinds.base import Change, Files, Kind
from transfer.packs.models import Arrival, Delivery
from transfer.packs.pieces import Pack
from transfer.packs.planning import Plan, Step
from transfer.packs.report import PackReport
from transfer.shared.seats import seated_rm

Changes = Mapping[Kind[Any], list[Change[Any]]]


def preview(rm_id: int, pack: Pack, choices: Mapping[str, str]) -> PackReport:
    return report.of(Plan(seated_rm(rm_id), pack, choices, Files()))


def import_pack(rm_id: int, pack: Pack, choices: Mapping[str, str]) -> PackReport:
    """Run it as a heavy job."""
    files = Files()
    with files.discarded_on_failure(), locking.exclusively(seated_rm(rm_id).campaign):
        plan = Plan(seated_rm(rm_id), pack, choices, files)
        said, changes = report.of(plan), list(plan.changes())
        if not (arrivals := list(_arrivals(plan, changes))):
            return said
        about = structs.asdict(pack.about) | {"summary": said.summary[:400]}
        delivery = Delivery(campaign=plan.rm.campaign, **about)
        for arrival in arrivals:
            arrival.delivery = delivery.key
        Arrival.objects.bulk_create(arrivals, 200)
        with writing(plan.rm, _by_kind(changes)) as action:
            note(action, f"The pack {pack.about.title} is imported.", said.summary)
        delivery.entry = action.campaign.length
        delivery.save()
    return said


def start_with(rm: Member, pack: Pack) -> None:
    """Stock a campaign that is being made, and so has nothing to ask about or to take back."""
    plan = Plan(Viewer(rm), pack, {}, Files())
    with writing(plan.rm, _by_kind(list(plan.changes()))):
        pass


@contextmanager
def writing(rm: Viewer, changes: Changes) -> Iterator[Action]:
    """Store the changes. The block runs under the campaign's lock, and logs them."""
    for kind, each in changes.items():
        kind.prepare(each)
    with locked(rm) as sender:
        sender.insist_rm()
        action = Action(sender)
        for kind, each in changes.items():
            kind.write(action, each)
        yield action
        action.save()


def note(action: Action, title: str, *lines: str) -> None:
    action.note(EntryKind.CATALOGUE, title, *lines, audience=Audience.SECRET)


def _by_kind(changes: list[tuple[Step, Change[Any]]]) -> Changes:
    grouped = defaultdict(list)
    for step, change in changes:
        grouped[step.kind].append(change)
    return grouped


def _arrivals(plan: Plan, changes: list[tuple[Step, Change[Any]]]) -> Iterator[Arrival]:
    """One for each piece, unless it would only repeat that piece's last."""
    written = {step.offered.key: change for step, change in changes}
    # An older version that is declined must not become the base for the next.
    for step in (s for s in plan.steps if s.key and (s.writes or not s.is_outdated)):
        change, offered, last = written.get(step.offered.key), as_json(step.offered), step.last
        if change or not last or (last.offered, last.target) != (offered, step.key):
            yield Arrival(
                campaign=plan.rm.campaign,
                kind=step.kind.slug,
                source=step.offered.key,
                target=step.key,
                offered=offered,
                unrelated=step.is_unrelated,
                written=change.piece.fingerprint if change else "",
                replaced=as_json(change.was) if change and change.was else {},
            )
