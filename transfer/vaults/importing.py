"""A vault into a campaign's journal: all of it, or nothing.

It is planned first, while the journal is still open to others. One transaction then writes it,
and that does not hold the campaign's lock, so the table plays on.
"""

from contextlib import suppress
from functools import partial
from itertools import islice
from pathlib import Path

import msgspec

from campaigns.models import Audience
from common.heavy import scratch
from common.heavy.child import report as progress
from journal import images, locking, pages
from journal.links import incoming
from journal.links.finding import held_id
from rules.refusal import Refusal
from transfer.shared.pages import Targets, create, revise
from transfer.shared.seats import seated_rm
from transfer.vaults import files
from transfer.vaults.files import MB, Vault
from transfer.vaults.layout import Sidecar
from transfer.vaults.models import Version
from transfer.vaults.pictures import Shrinker
from transfer.vaults.planning import Choices, ImportPlan, Step
from transfer.vaults.report import ImportReport

BATCH = 25
LARGEST_SIDECAR = 20 * MB
NO_CHOICES = Choices()


def import_journal(
    rm_id: int, path: Path, name: str = "", choices: Choices = NO_CHOICES, *, preview: bool = False
) -> ImportReport:
    """Import a zip, folder or page. A `preview` changes nothing. Run it as a heavy job."""
    viewer = seated_rm(rm_id)
    known = set(viewer.campaign.pages.values_list("origin", flat=True))
    known.update(Version.objects.filter(campaign=viewer.campaign).values_list("path", flat=True))
    with files.opened(path, name, known) as vault, scratch.folder() as place:
        sidecar = _sidecar_of(vault)
        shrinker = Shrinker(place, sidecar.pictures, preview=preview)
        planned = partial(ImportPlan, vault, sidecar, choices, shrinker)
        plan = planned(viewer)
        if preview:
            return plan.report
        try:
            with locking.exclusively(viewer.campaign):
                if (now := seated_rm(rm_id)).campaign.edition != viewer.campaign.edition:
                    # Someone wrote in the journal meanwhile, and their work is merged too.
                    plan = planned(now)
                _write(plan)
        except BaseException:
            plan.pictures.discard()
            raise
    return plan.report


def _sidecar_of(vault: Vault) -> Sidecar:
    if vault.sidecar is None:
        return Sidecar()
    with suppress(msgspec.DecodeError, UnicodeDecodeError):
        if vault.sidecar.size <= LARGEST_SIDECAR:
            return msgspec.json.decode(vault.sidecar.read(), type=Sidecar)
    raise Refusal(f"{vault.sidecar.path} is damaged. Take it out, and the pages will still import.")


def _write(plan: ImportPlan) -> None:
    campaign, done = plan.viewer.campaign, 0
    plan.pictures.store()
    # New pages first, since the changed ones may link to them.
    for is_new in (True, False):
        steps = (step for step in plan.steps() if bool(step.page) == is_new)
        while batch := list(islice(steps, BATCH)):
            progress("Writing pages", (done := done + len(batch)) / plan.length)
            (_create if is_new else _revise)(plan, batch)
            Version.objects.bulk_create(step.update.version for step in batch if step.update)
    incoming.settle(campaign, *(each.path for each in plan.pictures.found if each.file))
    if plan.report.pictures or plan.report.pdfs:
        images.make_room(campaign, 0)


def _create(plan: ImportPlan, steps: list[Step]) -> None:
    def targets(step: Step, folder: str) -> Targets:
        named = {(part, each.name): each for part, each in step.references}
        return {
            (part, name): held_id(name, folder, plan.linker.target(step.path, each))
            for (part, name), each in named.items()
        }

    new = [(step.page, targets(step, step.page.folder)) for step in steps if step.page]
    create(plan.viewer.member, new)


def _revise(plan: ImportPlan, steps: list[Step]) -> None:
    every = plan.viewer.campaign.pages
    for step in steps:
        if step.revives:
            pages.insist_room(plan.viewer.campaign, 1)
            every.filter(key=step.key).update(deleted=None, kept=False, audience=Audience.SECRET)
        if update := step.update:
            meanings = plan.linker.meanings(step.path, (each for _, each in step.references))
            Version.objects.filter(pk__in=update.settles).delete()
            if update.version.clash:
                update.version.links = meanings
            elif update.changes:
                revise(plan.viewer, every.get(key=step.key), update.changes, meanings)
