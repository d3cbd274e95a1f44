from typing import Any

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from campaigns import notify, options
from campaigns.access import acting, member_view, rm_view
from campaigns.models import Campaign
from campaigns.options import OPTIONS
from campaigns.responses import dialog, go, page, undoable
from campaigns.viewer import Viewer
from common.forms import Form, MergingForm, posted
from common.record_forms import RecordForm, spelled
from rules.names import fold


class SettingsForm(MergingForm):
    def __init__(self, campaign: Campaign, data: Any) -> None:
        super().__init__(data, initial=forms.model_to_dict(campaign, OPTIONS))
        self.fields |= forms.fields_for_model(Campaign, OPTIONS)


class DeleteForm(Form):
    name = forms.CharField(label="Type the campaign's name to confirm")


@member_view
def settings(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    form = SettingsForm(campaign, posted(request))
    if request.method == "POST":
        viewer.insist_rm()
    elif not viewer.is_rm:
        shown = [(field, spelled(field.field, field.initial)) for field in form]
        return page(request, viewer, "campaigns/settings_read.html", options=shown)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            options.change(action, form.changes)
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
            with acting(request, viewer) as action:
                options.adopt(action, form.record if preset is None else preset)
            notice = "These house rules apply from the next roll."
            return undoable(request, action, notice, back=request.path)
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
    with acting(request, viewer, even_archived=True) as action:
        options.set_archived(action, archived="restore" not in request.POST)
    return redirect("settings", viewer.campaign.pk)


@rm_view
def delete(request: HttpRequest, viewer: Viewer) -> HttpResponse:
    campaign = viewer.campaign
    form = DeleteForm(posted(request))
    if form.is_valid():
        if fold(form.cleaned_data["name"]) == fold(campaign.name):
            notify.campaign_changed(campaign.pk)
            campaign.delete()
            messages.success(request, f"{campaign.name} has been deleted.")
            return go(request, reverse("home"))
        form.add_error("name", f"The name is “{campaign.name}”.")
    lead = "Its characters, history and journal go too, for everyone. This cannot be undone."
    return dialog(
        request, viewer, form, f"Delete {campaign.name}?", "Delete", lead=lead, danger=True
    )
