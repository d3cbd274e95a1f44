"""Reading the journal."""

from collections import Counter
from itertools import groupby
from operator import attrgetter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from campaigns import responses
from campaigns.access import member_view
from campaigns.viewer import Viewer
from journal import browsing, counters, pages, revisions
from journal.access import visible
from journal.forms import SearchForm
from journal.interactive_rendering import Rollable
from journal.links import Links, incoming
from journal.links.finding import Finder
from journal.links.targets import Characters, Pages
from journal.models import Page
from journal.properties import people, revealed
from journal.properties.reading import Reader
from rules.names import fold

PER_PAGE, RECENT, MOST_TAGS, MOST_BACK_LINKS = 48, 6, 30, 40


@member_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, every = SearchForm(request.GET), Page.objects.visible_to(viewer).listed()
    query, kind, folder = form.value("q"), form.value("kind"), form.value("folder")
    tag, linking = fold(form.value("tag")), form.value("linking")
    found = incoming.pages_linking(viewer, linking) if linking else every.in_folder(folder)
    found = found.filter(kind=kind) if kind else found
    found = browsing.tagged(viewer, found, tag) if tag else found
    found, sought = browsing.search(viewer, found, query) if query else (found, None)
    if kind == Page.Kind.QUEST and not query:
        found = found.order_by("-state", "order")
    browses = not (query or kind or tag or linking)
    folders = browsing.folders_in(every, folder) if browses else []
    here = found.filter(folder=folder) if browses else found
    listed = Paginator(here.select_related("author"), PER_PAGE).get_page(request.GET.get("page"))
    audiences = found.order_by().values_list("audience", flat=True).distinct()
    at_top = browses and not folder and listed.number == 1
    is_long = bool(folders) or listed.paginator.count > 2 * RECENT
    just_deleted = Page.objects.binned_for(viewer).filter(key=form.value("deleted")).first()
    return responses.page(
        request,
        viewer,
        "journal/index.html",
        listed=listed,
        rows=browsing.rows(viewer, list(listed), sought),
        query=query,
        kind=kind,
        kinds=Page.Kind.choices,
        tag=tag,
        linked=Finder(viewer).get(linking) if linking else None,
        folder=folder,
        trail=browsing.trail(folder),
        folders=folders,
        audiences=set(audiences) if viewer.is_rm and folder and browses else (),
        recent=every.order_by("-edited", "-pk")[:RECENT] if at_top and is_long else (),
        tags=browsing.tags_in(viewer, found)[:MOST_TAGS] if browses else (),
        just_deleted=just_deleted,
        number_deleted=just_deleted and pages.deleted_with(viewer, just_deleted).count(),
        has_bin=Page.objects.binned_for(viewer).exists(),
    )


@member_view
@require_safe
def deleted(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    binned = Page.objects.binned_for(viewer).listed().order_by("-deleted", "order")
    listed = Paginator(binned.select_related("author"), PER_PAGE).get_page(request.GET.get("page"))
    together = Counter(binned.values_list("deleted", flat=True))
    lots = [(list(lot), together[when]) for when, lot in groupby(listed, attrgetter("deleted"))]
    template, days = "journal/deleted.html", pages.KEPT_IN_BIN.days
    return responses.page(request, viewer, template, listed=listed, lots=lots, days=days)


@member_view
@require_safe
def read(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page = visible(viewer, key)
    is_owner = page.is_owned_by(viewer)
    return responses.page(
        request,
        viewer,
        "journal/page.html",
        **laid_out(viewer, page),
        **_back_links(viewer, f"{Pages.slug}:{page.key}"),
        trail=browsing.trail(page.folder),
        tags=browsing.tags_of(viewer, page),
        fills_in=viewer.is_rm or (is_owner and bool(revealed.public(viewer.campaign))),
        readers=viewer.campaign.members.present().filter(key__in=page.readers if is_owner else []),
    )


def laid_out(viewer: Viewer, page: Page, rendering: type[Rollable] = Rollable) -> dict[str, Any]:
    """What the template of a page's text needs."""
    finder, parts = Finder(viewer), {}
    for part in revisions.parts_for(viewer):
        links = Links(viewer, page.key, part, page.folder, finder=finder)
        parts[part] = rendering(getattr(page, part), links, page)
    return {part: each.html() for part, each in parts.items()} | {
        "page": page,
        "properties": Reader(viewer, finder).cells_of(page),
        "person": people.character_of(viewer, page),
        "dials": counters.dials_on(viewer, page.key),
        "asides": [a for each in parts.values() for a in each.own(each.document.asides)],
        "is_owner": page.is_owned_by(viewer),
        "is_editor": page.is_editable_by(viewer),
    }


@member_view
@require_safe
def profile(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Where a link to a character leads, since not everyone may open its sheet."""
    character = get_object_or_404(Characters().visible(viewer), key=key)
    context = _back_links(viewer, f"{Characters.slug}:{character.key}")
    context |= {"character": character, "held": character.is_held_by(viewer)}
    return responses.page(request, viewer, "journal/profile.html", **context)


def _back_links(viewer: Viewer, target_id: str) -> dict[str, Any]:
    found = list(incoming.pages_linking(viewer, target_id)[: MOST_BACK_LINKS + 1])
    more = target_id if len(found) > MOST_BACK_LINKS else ""
    return {"back_links": found[:MOST_BACK_LINKS], "more_linking": more}
