"""A campaign's news in Discord's Markdown, as a player with no character would know it."""

import html
import re
from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple

from django.urls import reverse
from django.utils.html import strip_tags

from campaigns.log.cards import Card, cards
from campaigns.log.events import (
    BLOWS,
    ROLLS,
    EntryKind,
    NightEnded,
    NightPlanned,
    NightsProposed,
    Said,
)
from campaigns.log.wording import dice_alone
from campaigns.models import Audience, Entry, Member
from campaigns.models.entry import EntryQuerySet
from campaigns.viewer import Viewer
from characters.models import Character
from journal import markup
from journal.links import Links
from nights import recaps
from nights.schedule import Schedule
from notices import reading, waiting
from notices.models import Topic, Webhook
from play import calls
from play.chat.cards import MessageCard
from play.table import TableState
from rules.report import Heading, Line

LONGEST_TEXT = 1500  # Which leaves room in a post for a title and a link.
SPECIAL = re.compile(r"[\\*_~`|<>\[\]#@]|:(?=\S)|^[-+]|(?<=\d)\.(?=\s)", re.MULTILINE)
ANNOUNCED = (
    EntryKind.NIGHT,
    EntryKind.UNDO,
    EntryKind.CHAT,
    EntryKind.REVEAL,
    EntryKind.RULING,
    EntryKind.HAZARD,
    *ROLLS,
    *BLOWS,
)


class NightReminder(NamedTuple):
    key: str
    text: str
    seen: bool = False  # The player has already seen it at the table.
    not_before: datetime | None = None  # The player is at the table until then.


def literal(text: str, most: int = LONGEST_TEXT) -> str:
    """What Discord shows as exactly this text, or as much of it as fits."""
    lines = (" ".join(line.split()) for line in text.splitlines())
    plain = whole = "\n".join(filter(None, lines))
    while True:
        escaped = SPECIAL.sub(r"\\\g<0>", plain).replace("@", "@\N{ZERO WIDTH SPACE}")
        if length(escaped) <= most:
            return escaped if plain == whole else f"{escaped}…"
        plain = plain[: len(plain) * most // length(escaped)]


def length(text: str) -> int:
    """In UTF-16 units, the strictest count, in which an emoji is two."""
    return len(text.encode("utf-16-le")) // 2


class Announcer:
    def __init__(self, webhook: Webhook) -> None:
        self.webhook, self.campaign = webhook, webhook.campaign
        self.anyone = Viewer(Member(pk=0, campaign=self.campaign), characters={})

    def of_entries(self, entries: EntryQuerySet) -> Iterator[tuple[Entry, str]]:
        public = entries.visible_to(self.anyone).standing().filter(kind__in=ANNOUNCED)
        found = list(public.select_related("author", "about").order_by("number"))
        for entry, card in zip(found, cards(self.anyone, found), strict=True):
            if self._topic(entry) in self.webhook.topics:
                yield entry, self._line(entry, card)

    def reminders(self, schedule: Schedule) -> Iterator[NightReminder]:
        if Topic.NIGHTS in self.webhook.topics:
            for night in waiting.soon(schedule):
                text = f"Game night is {_moment(night.starts, 'R')}, on {_moment(night.starts)}."
                yield NightReminder(waiting.reminder_key(night), f"{text} {self._link('nights')}")
        if Topic.TURNS in self.webhook.topics:
            yield from self._players_awaited(TableState(self.campaign))

    def _topic(self, entry: Entry) -> Topic | None:
        if entry.kind == EntryKind.UNDO:
            # A date that was posted must be corrected if it no longer holds.
            undone = entry.about
            if undone and undone.kind == EntryKind.NIGHT and undone.number <= self.webhook.number:
                return self._topic(undone)
            return None
        if entry.kind != EntryKind.NIGHT:
            spoken = entry.kind == EntryKind.CHAT or (
                MessageCard.draws(entry) and Topic.CHAT in self.webhook.topics
            )
            return Topic.CHAT if spoken else Topic.ROLLS
        if isinstance(entry.happened, NightsProposed):
            return Topic.POLLS
        return Topic.RECAPS if isinstance(entry.happened, NightEnded) else Topic.NIGHTS

    def _line(self, entry: Entry, card: Card) -> str:
        title = literal(card.report.title, 200)
        match (entry.about if entry.kind == EntryKind.UNDO and entry.about else entry).happened:
            case NightPlanned(date=date, lead=lead):
                undone = "Undone: " if entry.kind == EntryKind.UNDO else ""
                return f"{undone}{literal(lead)} {_moment(date)}. {self._link('nights')}"
            case NightsProposed() if entry.kind == EntryKind.NIGHT:
                return f"{title} Say when you can play: {self._link('nights')}"
            case NightEnded(night=key) if entry.kind == EntryKind.NIGHT:
                return self._recap(key)
            case Said(spans=spans) if spans and Topic.CHAT not in self.webhook.topics:
                if roll := next(card.report.rolls, None):
                    report = dice_alone(card.report, roll.name)
                    return literal(f"{report.title}: {report.verdict}")
        if isinstance(card, MessageCard):
            said = f"**{literal(card.speaker, 200)}**: {literal(card.text)}"
            return said if card.is_sentence else literal(card.summary)
        told = (
            ": ".join(filter(None, [part.text, getattr(part, "verdict", "")]))
            for part in card.report.parts
            if isinstance(part, Heading | Line)
        )
        return literal(" · ".join([card.summary, *told]))

    def _recap(self, key: str) -> str:
        night = self.campaign.nights.get(key=key)
        page = markup.render(recaps.as_read_by(self.anyone, night), Links(self.anyone, key))
        words = literal(html.unescape(strip_tags(page.replace("<li>", "• "))))
        parts = [f"**{literal(str(night), 200)}**", words, self._link("night", key)]
        return "\n".join(filter(None, parts))

    def _players_awaited(self, table: TableState) -> Iterator[NightReminder]:
        awaited: list[tuple[str, Character, str]] = []
        lineup = table.lineup
        if lineup and (key := lineup.current(table.able)) and not lineup.is_hidden(key):
            turn = f"{lineup.encounter.key} {lineup.fight.round} {key}"
            awaited.append((turn, lineup.characters[key], "it is your turn"))
        party = {character.pk: character for character in table.party_and_companions}
        for call in table.calls:
            about, character = calls.particulars(call), party.get(call.character_id)
            if character and about.ready and about.audience == Audience.PUBLIC:
                awaited.append((f"call {call.key}", character, f"roll {calls.ask_of(call).title}"))
        seated = self.campaign.members.present().select_related("bookmark")
        players = {member.pk: member for member in seated} if awaited else {}
        for key, character, what in awaited:
            if player := players.get(character.borrower_id or character.player_id or 0):
                text = literal(f"{character.name} ({player.name}), {what}.")
                bookmark = reading.bookmark_of(player)
                until = bookmark.looking_until if bookmark.is_looking else None
                seen = reading.has_seen_all(player)
                yield NightReminder(key, f"{text} {self._link('table')}", seen, until)

    def _link(self, name: str, *args: str) -> str:
        return f"<{self.webhook.home}{reverse(name, args=[self.campaign.pk, *args])}>"


def _moment(moment: datetime, style: str = "F") -> str:
    """Discord shows this in each reader's own zone."""
    return f"<t:{moment.timestamp():.0f}:{style}>"
