from django import forms
from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_safe

from campaigns import responses
from campaigns.access import member_view
from campaigns.viewer import Viewer
from common.forms import Form
from journal.search import results
from journal.search.sources import SOURCES, open_to

OF_EACH, OF_ONE, LATEST = 5, 40, 8


class QueryForm(Form):
    q = forms.CharField(max_length=200, required=False)
    only = forms.ChoiceField(choices=[(slug, slug) for slug in SOURCES], required=False)


@member_view
@require_safe
def search(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    form = QueryForm(request.GET)
    form.is_valid()
    query, only = form.cleaned_data.get("q", ""), form.cleaned_data.get("only", "")
    sources = open_to(viewer)
    if "q" in form.errors:
        groups = []
    elif not query:
        groups = results.latest(viewer, LATEST)
    else:
        slugs = [slug for slug in sources if only in ("", slug)]
        groups = results.find(viewer, query, slugs, OF_ONE if only else OF_EACH)
    is_typing = request.headers.get("HX-Target") == "found"
    template = "search/search.html#found" if is_typing else "search/search.html"
    context = {"query": query, "only": only, "sources": sources, "groups": groups}
    return responses.dialog(request, viewer, form, "Search", "", template, **context)
