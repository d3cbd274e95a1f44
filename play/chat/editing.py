"""Editing a message. What is typed is read just as it would be on sending."""

from contextlib import suppress

from campaigns.commands import Command, Key
from campaigns.log.events import EntryKind, Said
from campaigns.models import Entry
from campaigns.refusals import Forbidden, find
from campaigns.viewer import Viewer
from campaigns.writing import Action
from play.chat import spans, talk
from play.chat.slash_commands import Message
from play.chat.withdrawing import withdraw
from rules.refusal import Refusal
from rules.report import Line, Report


def as_typed(viewer: Viewer, message: Entry) -> str:
    """The text to put in the edit form, which would send the message unchanged."""
    latest = talk.latest(message, message.sequels.order_by("number"))
    text = spans.as_typed(talk.text_of(latest), talk.said_in(latest).spans)
    sent = _as_sent(message, text)
    with suppress(Refusal):
        read = talk.prepare(viewer, sent)
        if read.text == text and not read.dice:
            return text
    return f"/say {text}"


def editable(viewer: Viewer, key: str) -> Entry:
    message = find(talk.quotable(viewer), key=key)
    if not talk.may_correct(viewer, message):
        raise Forbidden("Only your own messages can be edited, and never a roll.")
    return message


class EditMessage(Command, tag="chat.edit"):
    """An entry's readers and speaker are fixed, so changing either sends a new one instead."""

    for_players = True
    message: Key
    text: talk.Text

    def run(self, action: Action) -> None:
        message = editable(action.viewer, self.message)
        sent = _as_sent(message, self.text.strip())
        edited = talk.prepare(action.viewer, sent)
        if edited.dice:
            raise Refusal(
                "Dice cannot be added to a message. Roll them in a new one, or put /say first to "
                "say this as it is."
            )
        latest = talk.latest(message, message.sequels.order_by("number"))
        was, said = talk.text_of(latest), talk.said_in(latest)
        held = {was[span.start : span.stop]: span.target for span in said.spans}
        if _envelope(edited) != _envelope(talk.prepare(action.viewer, sent._replace(text="…"))):
            answered = talk.quotable(action.viewer).filter(key=talk.said_in(message).answers)
            withdraw(action, message)
            talk.send(action, edited, answered.first(), held)
            return
        marked = spans.mark(action.viewer, edited.text, held=held)
        if (marked.text, marked.spans) != (was, said.spans):
            hails = tuple(sorted(marked.hails - {action.member.key} | set(said.hails)))
            report = Report(f"{message.report.title} (edited)", parts=(Line(marked.text),))
            talk.amend(
                action, EntryKind.CORRECTION, report, message, Said(spans=marked.spans, hails=hails)
            )


def _as_sent(message: Entry, text: str) -> Message:
    """`text`, with the recipient and the speaker that the message was sent with."""
    said, campaign = talk.said_in(message), message.campaign
    to = campaign.members.filter(key=said.to).first() if said.to else None
    character = campaign.characters.filter(key=said.speaker).first() if said.speaker else None
    deed = said.manner == "deed"
    return Message(text, message.audience, to, said.name, character=character, deed=deed)


def _envelope(message: Message) -> tuple[object, ...]:
    return message.audience, message.to, message.speaker, message.deed
