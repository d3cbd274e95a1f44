"""The RM's changes to the campaign itself: its settings, its house rules, and archiving it."""

from collections.abc import Mapping
from typing import Any

from django import forms
from msgspec import structs

from campaigns.log.events import EntryKind
from campaigns.models import Campaign
from campaigns.writing import Action
from common.record_forms import differences, spelled
from rules.fields import Record
from rules.report import Line, Report

OPTIONS = ("name", "players_edit_numbers", "typed_dice", "hide_creature_dice")


def change(action: Action, values: Mapping[str, Any]) -> None:
    """Set some of the `OPTIONS`."""
    campaign, fields, lines = action.campaign, forms.fields_for_model(Campaign, OPTIONS), []
    for name, value in values.items():
        field, was = fields[name], getattr(campaign, name)
        lines.append(f"{field.label}: {spelled(field, was)} → {spelled(field, value)}")
        setattr(campaign, name, value)
    if lines:
        campaign.save(update_fields=list(values))
        action.note(EntryKind.SETTINGS, f"{action.member.name} changes the settings", *lines)


def adopt(action: Action, house: Record) -> None:
    campaign = action.campaign
    if lines := differences(campaign.house, house):
        defaults = structs.asdict(type(house)())
        campaign.house_rules = {k: v for k, v in structs.asdict(house).items() if v != defaults[k]}
        action.change(campaign)
        title = f"{action.member.name} changes the house rules"
        action.log(EntryKind.SETTINGS, Report(title, parts=tuple(map(Line, lines))))


def set_archived(action: Action, *, archived: bool) -> None:
    campaign = action.campaign
    if campaign.archived != archived:
        campaign.archived = archived
        campaign.save(update_fields=["archived"])
        action.note(
            EntryKind.SETTINGS, f"The campaign is {'archived' if archived else 'back in play'}."
        )
