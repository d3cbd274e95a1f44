"""Playing a game night, from its beginning to its recap."""

from typing import Annotated, Any

from django.utils import timezone
from msgspec import Meta, Struct, structs

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind, NightEnded
from campaigns.refusals import find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters import outcomes
from journal import counters, edit_merging
from journal.links import Links
from nights import planning
from nights.models import RECAP_LENGTH, Night
from nights.schedule import LEEWAY, Schedule
from play.counters.refilling import refill_sheets
from rules.outcome import Outcome
from rules.refusal import Refusal
from rules.report import Report

Title = Annotated[str, Meta(max_length=100)]


class Recap(Struct):
    title: Title = ""
    recap: str = ""


class BeginNight(Command, tag="night.begin"):
    def run(self, action: Action) -> Night:
        schedule = Schedule(action.campaign)
        if schedule.running:
            raise Refusal(f"Night {schedule.running.number} has begun already.")
        if schedule.last:
            action.read(schedule.last, "ended")
        night = schedule.next
        if night is None or night.starts > schedule.now + LEEWAY:
            # This is an extra night, so the planned one keeps its date and comes after it.
            action.add(night := Night())
        for series in schedule.series:
            planning.extend(action, series[-1])
        night.number, night.began = schedule.next_number, schedule.now
        night.first_entry = action.campaign.length + 1
        action.change(night)
        outcome: Outcome[Any] = Outcome(f"Night {night.number} begins.")
        rows = refill_sheets(action, outcome, "night")
        counters.refill(action, outcome, "night")
        outcomes.record(action, EntryKind.NIGHT, outcome, [], others=rows)
        return night


class EndNight(Command, tag="night.end"):
    key: Key
    title: Title = ""
    recap: str = ""
    present: list[Key] = []  # Members. The rest will be shown what they missed.

    def run(self, action: Action) -> None:
        night = find(action.campaign.nights.begun(), key=self.key)
        if night.ended:
            raise Refusal(f"Night {night.number} has ended already. Its own page has its recap.")
        edit_merging.insist_fits(self.recap, RECAP_LENGTH)
        night.title, night.recap = self.title, self.recap
        night.caught_up = sorted({action.member.key, *self.present} & {*action.seats.values()})
        night.save(update_fields=["title", "recap", "caught_up"])
        Links(action.viewer, night.key).keep(self.recap)
        night.ended, night.last_entry = timezone.now(), action.campaign.length + 1
        action.read(night, "began")
        action.change(night)
        action.log(EntryKind.NIGHT, Report(f"Night {night.number} ends."), NightEnded(night.key))


class EditRecap(Command, tag="night.edit_recap"):
    """Only what differs from `seen` changes, so two RMs' edits both hold."""

    key: Key
    seen: Recap
    typed: Recap

    def run(self, action: Action) -> Night:
        night = find(action.campaign.nights.exclude(ended=None), key=self.key)
        links, stored = Links(action.viewer, night.key), as_edited(action.viewer, night)
        seen, typed = structs.asdict(self.seen), structs.asdict(self.typed)
        changes = edit_merging.changes(seen, typed, stored, {"recap": links}, RECAP_LENGTH)
        Night.objects.filter(pk=night.pk).update(**changes)
        if "recap" in changes:
            links.keep(changes["recap"])
        return night


class CatchUp(Command, tag="night.catch_up"):
    """Record that the member has read the recap of a night that they missed."""

    key: Key

    for_players = while_archived = True

    def run(self, action: Action) -> Night:
        night = find(action.campaign.nights.begun(), key=self.key)
        if night.ended and action.member.key not in night.caught_up:
            night.caught_up.append(action.member.key)
            night.save(update_fields=["caught_up"])
        return night


def as_edited(viewer: Viewer, night: Night) -> dict[str, str]:
    return {"title": night.title, "recap": Links(viewer, night.key).editable(night.recap).strip()}


def who_acted(night: Night) -> list[str]:
    entries = night.campaign.entries.filter(night.span)
    return list(entries.values_list("author__key", flat=True).distinct())
