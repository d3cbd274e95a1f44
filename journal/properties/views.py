"""Defining properties, filling them in, and seeing them as a table."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.views.decorators.http import require_safe

from campaigns import responses
from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.refusals import find
from campaigns.viewer import Viewer
from characters.access import held
from common.forms import posted, removing
from journal import access, browsing
from journal.markdown.fields import LONGEST_NAME
from journal.markdown.references import LINK
from journal.models import Page, Property
from journal.properties import queries
from journal.properties.definitions import RemoveProperty
from journal.properties.forms import PropertyForm, SheetForm, TableForm, ValuesForm
from journal.properties.people import ChooseSheet, StartPersonsPage
from journal.properties.reading import FLAGS, Reader, label_of, number_in
from journal.properties.setting import SetProperties
from journal.properties.tables import Table
from rules.names import fold

PER_PAGE, MOST_FOUND, SAMPLE = 100, 60, 20


@rm_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    reader = Reader(viewer)
    usage = reader.usage(Page.objects.visible_to(viewer))
    others = Counter(
        {field: usage[field] for field in sorted(usage) if field not in reader.defined}
    )
    return responses.page(
        request,
        viewer,
        "journal/properties/index.html",
        defined=[(each, usage[field]) for field, each in reader.defined.items()],
        found=[(label_of(field), field, pages) for field, pages in others.most_common(MOST_FOUND)],
    )


@rm_view
def define(request: HttpRequest, viewer: Viewer, key: str = "") -> HttpResponse:
    back = reverse("properties", args=[viewer.campaign.pk])
    if key:
        row = find(viewer.campaign.properties.all(), key=key)
    else:
        row = _as_found(viewer, request.GET.get("field", "")[:LONGEST_NAME])
    if key and removing(request):
        send(request, viewer, RemoveProperty(key))
        return responses.go(request, back)
    initial = {"name": row.name, "kind": row.kind, "public": row.public}
    form = PropertyForm(posted(request), initial=initial | {"options": "\n".join(row.options)})
    if form.is_valid() and submit(request, viewer, form, form.command(key)):
        return responses.go(request, back)
    title = row.name if key else "A new property"
    lead = f"In front matter it is “{row.field}”. Removing it only hides its values." if key else ""
    return responses.dialog(request, viewer, form, title, "Save", lead=lead, removable=bool(key))


def _as_found(viewer: Viewer, field: str) -> Property:
    """A new property for a field of front matter, of the kind that its values look like."""
    row = Property(name=label_of(field), field=field)
    if not field.isprintable():
        return Property()
    having = Page.objects.visible_to(viewer).filter(fields__has_key=field)
    found = having.values_list("fields", flat=True)[:SAMPLE]
    if texts := [text for fields in found for text in fields[field]["values"]]:
        if all(LINK.fullmatch(text) for text in texts):
            row.kind = Property.Kind.LINK
        elif all(number_in(text) is not None for text in texts):
            row.kind = Property.Kind.NUMBER
        elif all(fold(text) in FLAGS for text in texts):
            row.kind = Property.Kind.FLAG
    return row


@member_view
def fill_in(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page = access.owned(viewer, key)
    form = ValuesForm(viewer, page, posted(request))
    if form.is_valid() and submit(request, viewer, form, SetProperties(key, form.settings())):
        return responses.go(request, page.get_absolute_url())
    title, template = f"Properties of “{page}”", "journal/properties/values.html"
    return responses.dialog(request, viewer, form, title, "Save" * bool(form.fields), template)


@rm_view
def choose_sheet(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    page = access.visible(viewer, key)
    form = SheetForm(viewer, page, posted(request))
    if form.is_valid() and submit(request, viewer, form, ChooseSheet(key, **form.cleaned_data)):
        return responses.go(request, page.get_absolute_url())
    lead = "The page and the sheet then lead to each other. Players are told nothing of an NPC."
    return responses.dialog(request, viewer, form, f"Who is “{page}”?", "Save", lead=lead)


@member_view
def their_page(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The way from a sheet beside the log to its page. Posting starts that page."""
    if request.method != "POST":
        template = "journal/properties/parts.html#their_page"
        return responses.page(request, viewer, template, character=held(viewer, key))
    page = send(request, viewer, StartPersonsPage(key)).value
    return responses.go(request, page.get_absolute_url())


@member_view
@require_safe
def table(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = TableForm(request.GET)
    asked, query = form.asked(), form.query()
    found = Table(viewer, query)
    listed: Any = Paginator(found.rows(), PER_PAGE).get_page(request.GET.get("page"))
    return responses.page(
        request,
        viewer,
        "journal/properties/table.html",
        table=found,
        listed=listed,
        lines=found.lines(listed),
        asked=asked,
        kind=dict(Page.Kind.choices).get(asked["kind"], ""),
        tests=TableForm.TESTS,
        trail=browsing.trail(asked["folder"]),
        block_of_code=queries.written(query),
    )
