from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from msgspec import structs

from campaigns.access import member_view, rm_view
from campaigns.command_views import send, submit
from campaigns.models import Campaign
from campaigns.options import (
    OPTIONS,
    ArchiveCampaign,
    ChangeSettings,
    DeleteCampaign,
    SetHouseRules,
)
from campaigns.responses import dialog, go, page, undoable
from campaigns.viewer import Viewer
from common.forms import MergingForm, posted
from common.record_forms import RecordForm, spelled


class SettingsForm(MergingForm):
    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data, initial=forms.model_to_dict(campaign, OPTIONS))
        self.fields |= forms.fields_for_model(Campaign, OPTIONS)


@member_view
def settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    form = SettingsForm(campaign, posted(request))
    if request.method == "POST":
        viewer.insist_rm()
    elif not viewer.is_rm:
        shown = [(field, spelled(field.field, field.initial)) for field in form]
        return page(request, viewer, "campaigns/settings_read.html", options=shown)
    if form.is_valid() and submit(request, viewer, form, ChangeSettings(**form.changes)):
        messages.success(request, "Saved.")
        return redirect("settings", campaign.pk)
    return page(request, viewer, "campaigns/settings.html", form=form)


@member_view
def house_rules(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    system, house = viewer.campaign.system, viewer.campaign.house
    form = RecordForm(system.house_rules, instance=house)
    if request.method == "POST":
        viewer.insist_rm()
        preset = system.presets.get(request.POST.get("preset", ""))
        if preset is None:
            form = RecordForm(system.house_rules, request.POST, instance=house)
        if preset is not None or form.is_valid():
            chosen = structs.asdict(form.record if preset is None else preset)
            result = send(request, viewer, SetHouseRules(chosen))
            notice = "These house rules apply from the next roll."
            return undoable(request, result, notice, back=request.path)
    rules = [
        (field, spelled(field, getattr(house, name)), name in viewer.campaign.house_rules)
        for name, field in form.fields.items()
    ]
    return page(
        request,
        viewer,
        "campaigns/house_rules.html",
        form=form if viewer.is_rm else None,
        rules=rules,
        presets={name: preset == house for name, preset in system.presets.items()},
    )


@rm_view
@require_POST
def archive(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    send(request, viewer, ArchiveCampaign(restore="restore" in request.POST))
    return redirect("settings", viewer.campaign.pk)


@rm_view
def delete(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    form = RecordForm(DeleteCampaign, posted(request))
    if form.is_valid() and submit(request, viewer, form, form.record):
        messages.success(request, f"{campaign.name} has been deleted.")
        return go(request, reverse("home"))
    lead = "Its characters, history and journal go too, for everyone. This cannot be undone."
    return dialog(
        request, viewer, form, f"Delete {campaign.name}?", "Delete", lead=lead, danger=True
    )
