"""The links that lead to one thing."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from django.db.models import OuterRef, Q, QuerySet, Subquery

from campaigns.models import Campaign
from campaigns.viewer import Viewer
from journal import locking
from journal.links.finding import Finder, held_id
from journal.links.targets import Pictures
from journal.markdown.references import leaf
from journal.models import Link, Page
from journal.models.page import PageQuerySet
from rules.names import fold


def pages_linking(viewer: Viewer, target_id: str) -> PageQuerySet:
    """The pages that link to the target from a part that the viewer may read."""
    finder, pages = Finder(viewer), Page.objects.visible_to(viewer).listed()
    if not (target := finder.get(target_id)):
        return pages.none()
    links = viewer.campaign.links.all()
    if not viewer.is_rm:
        links = links.filter(part=Link.Part.BODY)
    leading, names = Q(target=target.id), [target.name, *target.aliases]
    for same, name, folder, _ in _loose(links.exclude(leading), finder, names):
        if finder.find(name, folder) == target:
            leading |= same
    return pages.filter(key__in=links.filter(leading).values("source")).exclude(key=target.key)


def settle(campaign: Campaign, *names: str) -> None:
    """Before a rename, store the target's key in links that were written before it existed."""
    if not (links := campaign.links.filter(leaf__in={leaf(name) for name in names})).exists():
        return
    locking.insist_free(campaign)
    members = list(campaign.members.present())
    finders = {member.key: Finder(Viewer(member)) for member in members}
    rm = next(finders[member.key] for member in members if member.is_rm)
    settled = defaultdict(list)
    for same, name, folder, writer in _loose(links, rm, names):
        # Prefer a target that the writer can see. A hidden one may be revealed later.
        seen = finders.get(writer, rm).find(name, folder)
        target = seen or rm.find(name, folder)
        if target and (seen or not isinstance(target.kind, Pictures)):
            settled[held_id(name, folder, target)].append(same)
    for target_id, conditions in settled.items():
        links.filter(Q(*conditions, _connector=Q.OR)).update(target=target_id)


def claim(campaign: Campaign, name: str, target_id: str) -> None:
    """Point the unresolved links with this name at the thing that is about to take it."""
    settle(campaign, name)
    campaign.links.filter(leaf=leaf(name), name=fold(name), target="").update(target=target_id)


def follow_move(campaign: Campaign, keys: Iterable[str]) -> None:
    """Update the folder of moved pages' links, since unresolved names depend on it."""
    folder = campaign.pages.filter(key=OuterRef("source")).values("folder")
    campaign.links.filter(source__in=keys, target="").update(folder=Subquery(folder))


def _loose(
    links: QuerySet[Link], finder: Finder, names: Iterable[str]
) -> Iterator[tuple[Q, str, str, str]]:
    """The unresolved links, grouped by name, folder and writer."""
    fields = ("name", "folder", "writer", "target")
    rows = links.filter(leaf__in={leaf(name) for name in names})
    held = set(rows.exclude(target="").values_list("target", flat=True).distinct())
    finder.load_ids(held)
    rows = rows.filter(target__in=["", *filter(finder.is_gone, held)])
    for row in rows.values_list(*fields).distinct():
        yield Q(*zip(fields, row, strict=True)), row[0], row[1], row[2]
