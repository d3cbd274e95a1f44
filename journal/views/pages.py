from django.core.exceptions import PermissionDenied
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe

from campaigns import responses
from campaigns.access import acting, member_view
from campaigns.forms import posted
from campaigns.models import Audience
from campaigns.viewer import Viewer
from characters.models import Character
from journal import markup, pages
from journal.forms import PageForm, PreviewForm, SearchForm
from journal.links import Links
from journal.models import Page

PER_PAGE = 48


def visible(viewer: Viewer, key: str) -> Page:
    return get_object_or_404(Page.objects.visible_to(viewer), key=key)


def owned(viewer: Viewer, key: str) -> Page:
    page = visible(viewer, key)
    if not page.is_owned_by(viewer):
        raise PermissionDenied(f"Only its writer or the {viewer.campaign.system.referee} can.")
    return page


@member_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = SearchForm(request.GET)
    query, kind = form.value("q"), form.value("kind")
    wanted = Page.objects.visible_to(viewer).filter(kind__in=[kind] if kind else Page.Kind.values)
    found = pages.search(viewer, wanted, query) if query else wanted
    listed = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    return responses.page(
        request,
        viewer,
        "journal/index.html",
        listed=listed,
        rows=[(page, pages.excerpt(viewer, page, query)) for page in listed],
        query=query,
        kind=kind,
        kinds=Page.Kind.choices,
    )


@member_view
@require_safe
def read(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page, links = visible(viewer, key), Links(viewer)
    is_owner = page.is_owned_by(viewer)
    return responses.page(
        request,
        viewer,
        "journal/page.html",
        page=page,
        body=markup.render(page.body, links),
        secret=markup.render(page.secret, links) if viewer.is_rm else "",
        back_links=[other for other in links.pages_naming(page.title) if other != page],
        readers=viewer.campaign.members.present().filter(key__in=page.readers if is_owner else []),
        is_owner=is_owner,
        is_editor=page.is_editable_by(viewer),
    )


@member_view
def edit(request: HttpRequest, viewer: Viewer, key: str = "") -> HttpResponse:
    if key:
        page = visible(viewer, key)
        if not page.is_editable_by(viewer):
            raise PermissionDenied("This page's writer has not opened it to editing.")
    else:
        audience = Audience.SECRET if viewer.is_rm else Audience.PUBLIC
        page = Page(audience=audience, shared=not viewer.is_rm)
    form = PageForm(viewer, page, posted(request))
    if not (key or form.is_bound):
        form.initial["title"] = request.GET.get("title", "")
    if form.is_valid():
        with acting(request, viewer, form) as action:
            pages.save(action, page, form.edits())
            return responses.go(request, page.get_absolute_url())
    return responses.page(
        request,
        viewer,
        "journal/edit.html#form" if "HX-Request" in request.headers else "journal/edit.html",
        form=form,
        page=page,
        names=sorted(target.name for target in form.links.targets.values()),
    )


@member_view
@require_POST
def preview(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = PreviewForm(request.POST)
    if not form.is_valid():
        return responses.problem(request, viewer, form, "Preview")
    return HttpResponse(markup.render(form.cleaned_data["text"], Links(viewer)))


@member_view
def delete(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page = owned(viewer, key)
    if request.method == "POST":
        with acting(request, viewer):
            pages.delete(viewer, page)
        return responses.go(request, reverse("journal", args=[viewer.campaign.pk]))
    lead = "It goes for everyone, and this cannot be undone."
    return responses.dialog(
        request, viewer, None, f"Delete “{page.title}”?", "Delete", lead=lead, danger=True
    )


@member_view
@require_safe
def profile(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Where a link to a character leads, since not everyone may open its sheet."""
    known = viewer.campaign.characters.known_to(viewer).exclude(kind=Character.Kind.CREATURE)
    character = get_object_or_404(known, key=key)
    return responses.page(
        request,
        viewer,
        "journal/profile.html",
        character=character,
        held=character.is_held_by(viewer),
        back_links=Links(viewer).pages_naming(character.name),
    )
