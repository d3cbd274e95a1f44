"""The RM's changes to the campaign itself: its settings, house rules, archiving and deleting."""

from typing import Annotated, Any

from django import forms
from msgspec import Meta, ValidationError, convert, structs

from campaigns.commands import Command
from campaigns.log.events import EntryKind
from campaigns.models import Campaign
from campaigns.refusals import FieldRefusal, Invalid
from campaigns.writing import Action
from common.record_forms import differences, spelled
from rules.names import fold
from rules.report import Line, Report


class ChangeSettings(Command, tag="campaign.change_settings"):
    """A setting that is None stays as it is."""

    name: Annotated[str, Meta(max_length=80, pattern=r"\S")] | None = None
    players_edit_numbers: bool | None = None
    typed_dice: bool | None = None
    hide_creature_dice: bool | None = None

    def run(self, action: Action) -> None:
        campaign, lines = action.campaign, []
        for name, field in forms.fields_for_model(Campaign, OPTIONS).items():
            if (value := getattr(self, name)) not in (None, was := getattr(campaign, name)):
                lines.append(f"{field.label}: {spelled(field, was)} → {spelled(field, value)}")
                setattr(campaign, name, value)
        if lines:
            campaign.save(update_fields=OPTIONS)
            action.note(EntryKind.SETTINGS, f"{action.member.name} changes the settings", *lines)


OPTIONS = ChangeSettings.__struct_fields__


class SetHouseRules(Command, tag="campaign.set_house_rules"):
    rules: dict[str, Any]  # Those that are left out go back to their defaults.

    def run(self, action: Action) -> None:
        campaign = action.campaign
        try:
            house = convert(self.rules, action.system.house_rules)
        except ValidationError as error:
            raise Invalid(str(error)) from None
        if lines := differences(campaign.house, house):
            usual = structs.asdict(type(house)())
            campaign.house_rules = {k: v for k, v in structs.asdict(house).items() if v != usual[k]}
            action.change(campaign)
            title = f"{action.member.name} changes the house rules"
            action.log(EntryKind.SETTINGS, Report(title, parts=tuple(map(Line, lines))))


class ArchiveCampaign(Command, tag="campaign.archive"):
    restore: bool = False

    while_archived = True

    def run(self, action: Action) -> None:
        if action.campaign.archived == self.restore:
            action.campaign.archived = not self.restore
            action.campaign.save(update_fields=["archived"])
            news = "back in play" if self.restore else "archived"
            action.note(EntryKind.SETTINGS, f"The campaign is {news}.")


class DeleteCampaign(Command, tag="campaign.delete"):
    name: Annotated[str, Meta(title="Type the campaign's name to confirm", min_length=1)]

    while_archived = True

    def run(self, action: Action) -> Campaign:
        campaign = action.campaign
        if fold(self.name) != fold(campaign.name):
            raise FieldRefusal("name", f"The name is “{campaign.name}”.")
        Campaign.objects.filter(pk=campaign.pk).delete()
        return campaign
