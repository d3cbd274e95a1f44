"""The links that lead to one thing."""

from collections.abc import Iterable
from typing import NamedTuple

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import OuterRef, Q, QuerySet, Subquery

from campaigns.models import Campaign
from campaigns.viewer import Viewer
from common import sql
from journal import locking
from journal.links.finding import Finder, held_id
from journal.links.targets import Pictures
from journal.markdown.references import leaf
from journal.models import Link, Page
from journal.models.page import PageQuerySet
from journal.properties import revealed
from rules.names import fold

SETTLE = """
    UPDATE journal_link link SET target = settled.target
    FROM unnest(%s::bigint[], %s::text[]) settled (id, target) WHERE link.id = settled.id
    RETURNING link.id
"""


class Unresolved(NamedTuple):
    """Links that go by the same name, from the same folder and writer."""

    name: str
    folder: str
    writer: str
    ids: list[int]


def pages_linking(viewer: Viewer, target_id: str) -> PageQuerySet:
    """The pages that link to the target from a part that the viewer may read."""
    finder, pages = Finder(viewer), Page.objects.visible_to(viewer).listed()
    if not (target := finder.get(target_id)):
        return pages.none()
    links = viewer.campaign.links.all()
    if not viewer.is_rm:
        links = links.filter(revealed.links(viewer.campaign))
    leading, names = Q(target=target.id), [target.name, *target.aliases]
    loose = _loose(links.exclude(leading), finder, names)
    found = (each for each in loose if finder.find(each.name, each.folder) == target)
    leading |= Q(pk__in=[pk for each in found for pk in each.ids])
    return pages.filter(key__in=links.filter(leading).values("source")).exclude(key=target.key)


def settle(campaign: Campaign, *names: str) -> None:
    """Before a rename, store the target's key in links that were written before it existed."""
    if not (links := campaign.links.filter(leaf__in={leaf(name) for name in names})).exists():
        return
    locking.insist_free(campaign)
    members = list(campaign.members.present())
    finders = {member.key: Finder(Viewer(member)) for member in members}
    rm = next(finders[member.key] for member in members if member.is_rm)
    loose, settled = _loose(links, rm, names), dict[int, str]()
    for finder in {rm, *(finders.get(each.writer, rm) for each in loose)}:
        finder.load_names(each.name for each in loose)
    for name, folder, writer, ids in loose:
        # Prefer a target that the writer can see. A hidden one may be revealed later.
        seen = finders.get(writer, rm).find(name, folder)
        target = seen or rm.find(name, folder)
        if target and (seen or not isinstance(target.kind, Pictures)):
            settled |= dict.fromkeys(ids, held_id(name, folder, target))
    if settled:
        sql.fetch(SETTLE, [list(settled), list(settled.values())])


def claim(campaign: Campaign, name: str, target_id: str) -> None:
    """Point the unresolved links with this name at the thing that is about to take it."""
    settle(campaign, name)
    campaign.links.filter(leaf=leaf(name), name=fold(name), target="").update(target=target_id)


def follow_move(campaign: Campaign, keys: Iterable[str]) -> None:
    """Update the folder of moved pages' links, since unresolved names depend on it."""
    folder = campaign.pages.filter(key=OuterRef("source")).values("folder")
    campaign.links.filter(source__in=keys, target="").update(folder=Subquery(folder))


def _loose(links: QuerySet[Link], finder: Finder, names: Iterable[str]) -> list[Unresolved]:
    rows = links.filter(leaf__in={leaf(name) for name in names})
    held = set(rows.exclude(target="").values_list("target", flat=True).distinct())
    finder.load_ids(held)
    rows = rows.filter(target__in=["", *filter(finder.is_gone, held)])
    groups = rows.values_list("name", "folder", "writer").annotate(ids=ArrayAgg("pk"))
    return [Unresolved(*each) for each in groups]
