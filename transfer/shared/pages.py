"""Writing imported pages."""

from collections.abc import Mapping, Sequence

from campaigns.models import Member
from campaigns.viewer import Viewer
from journal import pages, revisions
from journal.models import Link, Page, Revision

Targets = Mapping[tuple[str, str], str]  # Where each link leads, by its part and its name.


def create(rm: Member, new: Sequence[tuple[Page, Targets]]) -> None:
    """A bulk version of `journal.pages.store`, for pages that have been indexed."""
    Page.objects.bulk_create(page for page, _ in new)
    links, first = [], []
    for page, targets in new:
        own = [
            Link.of(rm.campaign, page.key, page.folder, part, name, target, rm.key)
            for (part, name), target in targets.items()
        ]
        links += own
        first.append(revisions.snapshot(page, rm, own))
    Link.objects.bulk_create(links, 1000)
    Revision.objects.bulk_create(first)


def revise(rm: Viewer, page: Page, changes: dict[str, str], meanings: dict[str, str]) -> None:
    """Save the changes. Players' links ignore `meanings`, or they could guess hidden names."""
    players = rm.campaign.members.filter(is_rm=False).values("key")
    theirs = rm.campaign.links.filter(source=page.key, writer__in=players)
    names = set(theirs.values_list("name", flat=True))
    pages.store(rm, page, changes, meanings={n: to for n, to in meanings.items() if n not in names})
