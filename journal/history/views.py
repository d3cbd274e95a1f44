"""The history's pages: the filtered log, its exports, one entry, and the players' luck."""

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone
from django.views.decorators.http import require_safe

from accounts.links import absolute
from campaigns.access import member_view
from campaigns.log.cards import cards
from campaigns.log.paging import LogSpan
from campaigns.models import Entry
from campaigns.responses import page
from campaigns.viewer import Viewer
from characters.models import Item
from characters.spreadsheets.writing import CONTENT_TYPE
from common.downloads import download
from common.time_zones import zone_of
from journal.history import charts, exports
from journal.history.filters import FilterForm, readable
from journal.history.luck import SIDES, luck_of_all
from rules.refusal import Refusal

NEIGHBOURS = 3
FORMATS = {"csv": (exports.as_csv, CONTENT_TYPE), "json": (exports.as_json, "application/json")}


@member_view
@require_safe
def history(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form, found = FilterForm(viewer, request.GET, zone_of(request)), LogSpan([], "")
    if form.is_valid():
        found = form.page(request.GET.get("before", ""))
    skills = Item.objects.visible_to(viewer).filter(kind="skill").values_list("name", flat=True)
    context = {"form": form, "history": found, "skills": skills}
    with timezone.override(form.zone):
        return page(request, viewer, "history/history.html", **context)


@member_view
@require_safe
def export(request: HttpRequest, viewer: Viewer, extension: str) -> HttpResponseBase:
    if extension not in FORMATS:
        raise Http404
    form = FilterForm(viewer, request.GET, zone_of(request))
    if not form.is_valid():
        raise Refusal(" ".join(f"{each.label}: {each.errors[0]}" for each in form if each.errors))
    write, content_type = FORMATS[extension]
    chunks = write(viewer, form.entries(), form.zone)
    return download(request, chunks, f"{viewer.campaign.name} history", extension, content_type)


@member_view
@require_safe
def entry(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    visible = Entry.objects.visible_to(viewer).select_related("author").defer("changes")
    shown = get_object_or_404(visible, key=key)
    others = readable(viewer).select_related("author").defer("changes").order_by("number")
    related = list(others.filter(Q(pk=shown.about_id) | Q(about=shown)))
    others = others.exclude(pk__in=[each.pk for each in related])
    around = {
        "Linked to it": related,
        "Just before": list(others.filter(number__lt=shown.number).reverse()[:NEIGHBOURS])[::-1],
        "Just after": list(others.filter(number__gt=shown.number)[:NEIGHBOURS]),
    }
    nights = viewer.campaign.nights.filter(first_entry__lte=shown.number)
    return page(
        request,
        viewer,
        "history/entry.html",
        card=cards(viewer, [shown])[0],
        link=absolute(request, request.path),
        night=nights.exclude(last_entry__lt=shown.number).first(),
        around={title: cards(viewer, entries) for title, entries in around.items()},
    )


@member_view
@require_safe
def luck(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    nights = list(viewer.campaign.nights.begun().defer("recap").reverse())
    night = next((each for each in nights if each.key == request.GET.get("night")), None)
    lucks = luck_of_all(viewer, night.span if night else Q())
    rolled = {sides: sum(each.faces[sides].total() for each in lucks) for sides in SIDES}
    dice = [sides for sides in SIDES if rolled[sides]]
    commonest = max(dice, key=rolled.__getitem__, default=0)
    sides = next((each for each in dice if str(each) == request.GET.get("die")), commonest)
    rollers = [each for each in lucks if each.faces[sides]]
    return page(
        request,
        viewer,
        "history/luck.html",
        nights=nights,
        night=night,
        gauges=[(each, charts.on_gauge(each.deviations)) for each in lucks if each.tries],
        usual=charts.usual_band(),
        dice=dice,
        sides=sides,
        fair_mean=(sides + 1) / 2,
        histograms=[charts.histogram(each.name, sides, each.faces[sides]) for each in rollers],
        typed=sum(each.typed for each in lucks),
    )
