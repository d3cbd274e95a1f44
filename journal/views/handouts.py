"""Pages at the table. What is shown there never has the RM's part, even on the RM's screen."""

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe
from django_htmx.http import reswap, retarget

from campaigns import responses
from campaigns.access import member_view, rm_view
from campaigns.command_views import send
from campaigns.viewer import Viewer
from journal import browsing, pages
from journal.access import owned
from journal.cards import PUT_AWAY
from journal.forms import SearchForm
from journal.links import Links
from journal.models import Page
from journal.properties.reading import Reader
from journal.rendering import Rendering

OFFERED = 30


@rm_view
@require_safe
def choose(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    query = SearchForm(request.GET).value("q")
    newest = Page.objects.visible_to(viewer).listed().select_related("author").order_by("-edited")
    found = (browsing.search(viewer, newest, query)[0] if query else newest)[:OFFERED]
    title, template = "Show a page", "journal/handouts.html"
    return responses.dialog(request, viewer, None, title, "", template, pages=found, query=query)


@member_view
def show(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """Another's private page is opened to everyone only on a second, `confirmed` request."""
    page, confirmed = owned(viewer, key), "confirmed" in request.POST
    if request.method == "POST" and (confirmed or not page.is_anothers_private_page(viewer)):
        card = send(request, viewer, pages.ShowPage(key, confirmed)).value
        undo = reverse("withdraw", args=[viewer.campaign.pk, card.key])
        notice = f"“{page.title}” is shown."
        return responses.done(request, viewer, notice, page.get_absolute_url(), undo=undo)
    title, template = f"Show “{page.title}”?", "journal/show.html"
    response = responses.dialog(request, viewer, None, title, template=template, page=page)
    return reswap(retarget(response, "#dialog-body"), "innerHTML")


@member_view
@require_safe
def handout(request: HttpRequest, viewer: Viewer, key: str, glimpse: bool = False) -> HttpResponse:
    """The log outlives a page, so one that is gone or hidden again is no error here."""
    title, body, properties = PUT_AWAY, "", []
    if page := Page.objects.visible_to(viewer).filter(key=key).first():
        links = Links(viewer, page.key, folder=page.folder)
        title, body = page.title, Rendering(page.body, links, page, shown=True).html()
        reader = Viewer.onlooker(viewer.campaign) if viewer.is_rm else viewer
        properties = Reader(reader).cells_of(page)
    template = "journal/handout.html#text" if glimpse else "journal/handout.html"
    return responses.dialog(
        request, viewer, None, title, template=template, page=page, body=body, properties=properties
    )
