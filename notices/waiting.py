"""What needs a member's attention. It is derived from current state, so an undo clears it."""

from collections.abc import Iterator
from datetime import datetime, timedelta, tzinfo
from typing import NamedTuple

from django.db.models import Q
from django.urls import reverse
from django.utils import timezone

from campaigns.log.cards import cards
from campaigns.log.events import EntryKind, NightPlanned
from campaigns.models import Audience
from campaigns.viewer import Viewer
from nights.models import Answer, Night
from nights.repeating import spelled
from nights.schedule import Schedule
from notices import reading
from notices.models import Reason
from play.chat.talk import SPOKEN, said_in
from play.live.panels.prompts import PromptsPanel
from play.table import TableState

FOREWARNING = timedelta(hours=24)
MOST_MESSAGES = 20


class Wait(NamedTuple):
    reason: Reason
    key: str  # Stable while it is pending, so that it is sent only once.
    text: str
    url: str
    fully: str = ""  # For a push, if there is more to say.
    logged: bool = True  # Whoever has read all of the log knows of it.


def waits(viewer: Viewer, table: TableState, schedule: Schedule, zone: tzinfo) -> list[Wait]:
    return [*_in_play(viewer, table), *beside_play(viewer, schedule, zone)]


def beside_play(viewer: Viewer, schedule: Schedule, zone: tzinfo) -> list[Wait]:
    """The waits that the table's prompts do not show."""
    return [*_messages(viewer), *_poll(viewer, schedule), *_dates(viewer, zone)]


def briefly(found: list[Wait]) -> list[Wait]:
    """Keep only the first of several with the same text, such as one person's whispers."""
    first: dict[str, Wait] = {}
    for wait in found:
        first.setdefault(wait.text, wait)
    return list(first.values())


def reminders(viewer: Viewer, schedule: Schedule, zone: tzinfo) -> Iterator[Wait]:
    for night in soon(schedule):
        if night.answer_of(viewer.member) != Answer.NO:
            text = f"Game night is on {spelled(night.starts.astimezone(zone))}"
            yield Wait(Reason.NIGHT, reminder_key(night), text, _nights(viewer), logged=False)


def soon(schedule: Schedule) -> list[Night]:
    now = schedule.now
    return [night for night in schedule.upcoming if now < night.starts <= now + FOREWARNING]


def reminder_key(night: Night) -> str:
    """A night that is moved gets a new reminder."""
    return f"reminder {night.key} {night.starts.timestamp():.0f}"


def next_reminder(schedule: Schedule) -> datetime | None:
    ahead = (night.date - FOREWARNING for night in schedule.upcoming if night.date)
    return next((moment for moment in ahead if moment > schedule.now), None)


def _in_play(viewer: Viewer, table: TableState) -> Iterator[Wait]:
    prompts, url = PromptsPanel.of(viewer, table), viewer.campaign.get_absolute_url()
    for who, question in prompts.questions:
        yield Wait(Reason.RULING, f"{question.topic} {who.key}", f"{who.name} {question.text}", url)
    up = table.characters.get(table.current or "") if table.lineup else None
    turn, round_ = up if up and up.is_held_by(viewer) else None, f"{prompts.fight} {prompts.round}"
    if turn and not (viewer.is_rm and _has_player(table, turn.key)):
        yield Wait(Reason.TURN, f"{round_} {turn.key}", f"It is {turn.name}'s turn", url)
    elif viewer.is_rm and prompts.round and not turn:
        yield Wait(Reason.TURN, round_, f"Round {prompts.round} is over", url)
    for batch in prompts.batches:
        if batch.ready and not viewer.is_rm:
            yield Wait(Reason.ROLL, f"call {batch.key}", f"Roll {batch.title}", url)
        elif viewer.is_rm and not batch.ready:
            text = f"{batch.asked[0].name} asks to roll: {batch.title}"
            yield Wait(Reason.RULING, f"intent {batch.key}", text, url)


def _has_player(table: TableState, key: str) -> bool:
    """Whether someone other than an RM plays the character."""
    players = (member for member in table.members if member.user_id and not member.is_rm)
    return any(map(table.characters[key].is_played_by, players))


def _messages(viewer: Viewer) -> Iterator[Wait]:
    """An RM can read every whisper, but is notified only of those meant for them."""
    key = viewer.member.key
    whispered = Q(kind__in=SPOKEN, event__to=key)
    if viewer.is_rm:
        worded = Q(kind=EntryKind.CHAT) | Q(kind=EntryKind.DICE, event__whisper=True)
        whispered |= worded & Q(event__to__isnull=True) & ~Q(audience=Audience.PUBLIC)
    hailed = Q(event__hails__contains=[key])
    newly_hailed = hailed & (Q(about=None) | ~Q(about__event__contains={"hails": [key]}))
    found = reading.unread_entries(viewer).unwithdrawn().filter(whispered | newly_hailed)
    newest = found.select_related("author", "about__author").order_by("-number")[:MOST_MESSAGES]
    # A correction stands for the message that it corrects.
    messages = list(dict.fromkeys(entry.about or entry for entry in reversed(newest)))
    for entry, card in zip(messages, cards(viewer, messages) if messages else [], strict=True):
        if entry.audience != Audience.PUBLIC and said_in(entry).to in (key, None):
            reason, did = Reason.WHISPER, "whispered to you"
        else:
            named = any(span.kind == "mention" for span in said_in(entry).spans)
            replied = said_in(entry).answers and not named
            reason, did = Reason.MENTION, "replied" if replied else "mentioned you"
        url = f"{viewer.campaign.get_absolute_url()}#{card.id}"
        text, words = f"{entry.author.name} {did}", getattr(card, "text", "") or card.summary
        yield Wait(reason, entry.key, text, url, f"{text}: {words}")


def _poll(viewer: Viewer, schedule: Schedule) -> Iterator[Wait]:
    if not (times := schedule.proposed):
        return
    # Removed times are included, so that the key changes only when a time is added.
    ever = viewer.campaign.nights.filter(standing=Night.Standing.PROPOSED)
    key = f"poll {ever.values_list('key', flat=True).latest('pk')}"
    if viewer.is_rm:
        players = viewer.campaign.members.present().filter(is_rm=False, user__isnull=False)
        if players and all(time.answer_of(player) for player in players for time in times):
            text = "Everyone has answered: choose a night"
            yield Wait(Reason.POLL, key, text, _nights(viewer), logged=False)
    elif not all(time.answer_of(viewer.member) for time in times):
        yield Wait(Reason.POLL, key, "Say when you can play", _nights(viewer))


def _dates(viewer: Viewer, zone: tzinfo) -> Iterator[Wait]:
    """The last change alone, since the page of nights has the rest."""
    changes = reading.unread_entries(viewer).filter(kind=EntryKind.NIGHT, event__has_key="date")
    entry = changes.order_by("number").last()
    if entry and isinstance(news := entry.happened, NightPlanned) and news.date > timezone.now():
        text = "A night is called off" if news.off else "A night has a new date"
        fully = f"{news.lead or entry.report.title} {spelled(news.date.astimezone(zone))}"
        yield Wait(Reason.NIGHT, entry.key, text, _nights(viewer), fully)


def _nights(viewer: Viewer) -> str:
    return reverse("nights", args=[viewer.campaign.pk])
