"""The files that an import could not merge."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from campaigns import responses
from campaigns.access import rm_view
from campaigns.command_views import submit
from campaigns.models import Audience
from campaigns.viewer import Viewer
from common.forms import Form, verb
from transfer.vaults import clashes, updates
from transfer.vaults.forms import ClashForm
from transfer.vaults.models import Version
from transfer.vaults.report import Difference
from transfer.vaults.text import Text


@rm_view
@require_safe
def index(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    waiting = Version.objects.clashes(viewer.campaign).defer("body", "secret", "links")
    waiting = waiting.order_by("path", "-pk")
    return responses.page(request, viewer, "vaults/clashes.html", clashes=waiting)


@rm_view
def settle(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    clash = get_object_or_404(Version, campaign=viewer.campaign, key=key)
    waiting = Version.objects.clashes(viewer.campaign)
    if not waiting.filter(pk=clash.pk).exists():
        messages.success(request, "That clash has been settled.")
        return redirect("clashes", viewer.campaign.pk)
    page, choice = clashes.page_of(clash), verb(request)
    now, merge = updates.text_of(page), clashes.merged(clash, page)
    referee = viewer.campaign.system.referee
    form = ClashForm(merge, referee, request.POST if choice == "merge" else None)
    sent = form if form.is_bound else Form(request.POST)
    if choice and sent.is_valid():
        by_hand = Text(**form.cleaned_data) if form.is_bound else None
        rewrite = clashes.RewritePage(key, request.POST.get("seen", ""), by_hand)
        keeping = {"page": clashes.KeepPage(key), "both": clashes.KeepBoth(key)}
        if settled := submit(request, viewer, sent, keeping.get(choice, rewrite)):
            page = settled.value
            messages.success(request, f"{clash.path} is settled.")
            return redirect("clashes", viewer.campaign.pk) if waiting.exists() else redirect(page)
    return responses.page(
        request,
        viewer,
        "vaults/clash.html",
        clash=clash,
        page=page,
        later=waiting.filter(path=clash.path, pk__gt=clash.pk).order_by("pk").last(),
        seen=now.checksum,
        difference=Difference.between(
            now, merge.text, has_readers=page.audience != Audience.SECRET
        ),
        merging=form,
        form=sent if choice else None,
    )
