"""Pages at the table. What is shown there never has the RM's part, even on the RM's screen."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from campaigns import responses
from campaigns.access import acting, member_view, rm_view
from campaigns.viewer import Viewer
from journal import markup, pages
from journal.forms import SearchForm
from journal.links import Links
from journal.models import Page
from journal.views.pages import owned

OFFERED = 30


@rm_view
@require_safe
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    query = SearchForm(request.GET).value("q")
    newest = Page.objects.visible_to(viewer).order_by("-edited")
    found = pages.search(viewer, newest, query) if query else newest.defer("body", "secret")
    return responses.dialog(
        request,
        viewer,
        None,
        "Show a page",
        template="journal/handouts.html",
        pages=found[:OFFERED],
        query=query,
    )


@member_view
@require_POST
def show(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page = owned(viewer, key)
    with acting(request, viewer) as action:
        pages.show(action, page)
    return responses.done(request, viewer, back=page.get_absolute_url())


@member_view
@require_safe
def handout(request: HttpRequest, viewer: Viewer, key: str, glimpse: bool = False) -> HttpResponse:
    """The log outlives a page, so one that is gone or hidden again is no error here."""
    page = Page.objects.visible_to(viewer).filter(key=key).first()
    return responses.dialog(
        request,
        viewer,
        None,
        page.title if page else "Put away",
        template="journal/handout.html#text" if glimpse else "journal/handout.html",
        page=page,
        body=markup.render(page.body, Links(viewer)) if page else "",
    )
