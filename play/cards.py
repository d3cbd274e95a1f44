"""How the log draws what people say."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.urls import reverse
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString
from markdown_it import MarkdownIt

from campaigns.cards import DRAWN_AS, Card
from campaigns.events import Kind, Said, Span
from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from play import marking, talk

# Stands for a span while the rest is read as Markdown, which takes it for a letter.
HELD = "\ue000"

markdown = MarkdownIt("zero", {"breaks": True, "linkify": True}).enable(
    ["emphasis", "strikethrough", "backticks", "escape", "newline", "linkify"]
)
assert markdown.linkify
markdown.linkify.set({"fuzzy_link": False, "fuzzy_email": False})


class MessageCard(Card, kw_only=True):
    template = "play/message.jinja"
    event: Said
    speaker: str
    text: str
    spans: tuple[Span, ...]
    leading: list[int]  # The spans that are links which lead somewhere for the viewer.
    edited: bool
    editable: bool
    whisper_back: str  # The audience that a reply starts with.
    hailed: bool  # The viewer is mentioned or answered.

    @classmethod
    def draws(cls, entry: Entry) -> bool:
        """Dice outside a sentence are a roll like any other."""
        said = entry.happened
        return isinstance(said, Said) and (entry.kind == Kind.CHAT or bool(said.spans))

    @classmethod
    def particulars(cls, viewer: Viewer, entry: Entry, sequels: Sequence[Entry]) -> dict[str, Any]:
        latest = talk.latest(entry, sequels)
        said, roll = talk.said_in(latest), next(entry.report.rolls, None)
        return {
            "speaker": roll.name if roll else entry.report.title,
            "text": talk.text_of(latest),
            "spans": said.spans,
            "leading": _leading(viewer, talk.text_of(latest), said.spans),
            "edited": latest is not entry,
            "editable": talk.may_correct(viewer, entry),
            "whisper_back": _whisper_back(viewer, entry),
            "hailed": viewer.member.key in said.hails,
        }

    @property
    def summary(self) -> str:
        return self.text if self.event.manner == "deed" else f"{self.speaker}: {self.text}"

    @property
    def is_slight(self) -> bool:
        return False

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
    places = marking.Registry.linker.follow(viewer, [*links.values()])
    return [number for number, place in zip(links, places, strict=True) if place]


def _whisper_back(viewer: Viewer, entry: Entry) -> str:
    if entry.audience == Audience.PUBLIC:
        return ""
    if entry.author_id != viewer.member.pk:
        return Audience.PRIVATE if entry.author.is_rm else entry.author.key
    return talk.said_in(entry).to or Audience.PRIVATE


DRAWN_AS.update(dict.fromkeys(talk.SPOKEN, MessageCard))
