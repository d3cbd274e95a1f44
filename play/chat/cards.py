"""The log's card for a chat message."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from campaigns import snapshots
from campaigns.log.cards import DRAWN_AS, Card
from campaigns.log.events import EntryKind, Said, Span
from campaigns.log.wording import has_words
from campaigns.models import Audience, Entry, Member
from campaigns.viewer import Viewer
from play.chat import talk
from play.chat.spans import linker

# A placeholder for each span while the rest is rendered as Markdown, which treats it as a letter.
HELD = "\ue000"

markdown = MarkdownIt("zero", {"breaks": True, "linkify": True}).enable(
    ["emphasis", "strikethrough", "backticks", "escape", "newline", "linkify"]
)
assert markdown.linkify
markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})


class MessageCard(Card, kw_only=True):
    template = "play/message.jinja"
    is_slight = False
    event: Said
    speaker: str
    reader: str  # The recipient of whispered dice. Other whispers name theirs in the title.
    text: str  # Blank for dice whose title says all.
    spans: tuple[Span, ...]
    leading: list[int]  # The indexes of the link spans that the viewer can follow.
    edited: bool
    editable: bool
    whisper_back: str  # The audience that a reply starts with.
    hailed: bool  # The viewer is mentioned or answered.

    @classmethod
    def draws(cls, entry: Entry) -> bool:
        """Dice with no text and no recipient get an ordinary roll's card."""
        if not isinstance(said := entry.happened, Said):
            return False
        addressed = bool(said.to or said.whisper or said.answers)
        return entry.kind == EntryKind.CHAT or addressed or has_words(entry)

    @classmethod
    def particulars(cls, viewer: Viewer, entry: Entry, sequels: Sequence[Entry]) -> dict[str, Any]:
        latest = talk.latest(entry, sequels)
        said, roll = talk.said_in(latest), next(entry.report.rolls, None)
        is_public, to = entry.audience == Audience.PUBLIC, _whispered_to(viewer, entry)
        return {
            "speaker": roll.name if roll else entry.report.title,
            "reader": talk.reader(viewer.campaign, to) if roll and not is_public else "",
            "text": talk.text_of(latest),
            "spans": said.spans,
            "leading": _leading(viewer, talk.text_of(latest), said.spans),
            "edited": latest is not entry,
            "editable": talk.may_correct(viewer, entry),
            "whisper_back": "" if is_public else _whisper_back(viewer, entry, to),
            "hailed": viewer.member.key in said.hails,
        }

    @property
    def heading(self) -> str:
        return talk.addressed(self.speaker, self.reader)

    @property
    def is_sentence(self) -> bool:
        """Whether the text is complete in itself, with any dice's totals inline."""
        return self.kind == EntryKind.CHAT or any(span.kind == "roll" for span in self.spans)

    @property
    def summary(self) -> str:
        if not self.is_sentence:
            return super().summary
        return self.text if self.event.manner == "deed" else f"{self.heading}: {self.text}"

    @property
    def initial(self) -> str:
        return self.speaker.upper().removeprefix("THE ")[:1]

    @property
    def words(self) -> SafeString:
        edges = [0, *(edge for span in self.spans for edge in (span.start, span.stop)), None]
        between = (self.text[a:b] for a, b in zip(edges[::2], edges[1::2], strict=True))
        html = markdown.renderInline(HELD.join(each.replace(HELD, "") for each in between))
        first, *rest = html.split(HELD)
        drawn = iter(self._drawn())
        return SafeString(first + "".join(next(drawn, "") + each for each in rest))

    def _drawn(self) -> Iterable[str]:
        for number, span in enumerate(self.spans):
            words = self.text[span.start : span.stop]
            if number in self.leading:
                url = reverse("message-link", args=[self.campaign_id, self.key, number])
                yield format_html('<a href="{}" data-dialog>{}</a>', url, words)
            elif span.kind == "link":
                yield escape(words)
            else:
                yield format_html('<b class="{}">{}</b>', f"said-{span.kind}", words)


def _leading(viewer: Viewer, text: str, spans: Sequence[Span]) -> list[int]:
    links = {n: (text[s.start : s.stop], s.target) for n, s in enumerate(spans) if s.kind == "link"}
    places = linker().follow(viewer, [*links.values()])
    return [number for number, place in zip(links, places, strict=True) if place]


def _whisper_back(viewer: Viewer, entry: Entry, to: Member | None) -> str:
    """The composer's `to` value that replies to the other party of a whisper."""
    other = to if entry.author_id == viewer.member.pk else entry.author
    if other and other != viewer.member and (viewer.is_rm or not other.is_rm):
        return other.key
    return Audience.SECRET if viewer.is_rm else Audience.PRIVATE


def _whispered_to(viewer: Viewer, entry: Entry) -> Member | None:
    if not (key := talk.said_in(entry).to):
        return None
    return next((seat for seat in snapshots.SEATS.of(viewer.campaign) if seat.key == key), None)


DRAWN_AS.update(dict.fromkeys(talk.SPOKEN, MessageCard))
