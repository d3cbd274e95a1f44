"""Chat, whispers and free dice."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Annotated

from django.db.models import Q, QuerySet
from msgspec import Meta, structs

from campaigns.commands import Command, Key
from campaigns.log.events import BLOWS, ROLLS, EntryKind, Event, Said
from campaigns.models import Audience, Campaign, Entry, Member
from campaigns.models.entry import EntryQuerySet
from campaigns.refusals import ModelT, NotFound
from campaigns.viewer import Viewer
from campaigns.writing import Action
from characters.models import Character
from play.access import present
from play.chat.slash_commands import SPEAKER_LENGTH, Message, understand
from play.chat.spans import Marked, mark
from play.forms import MESSAGE_LENGTH
from rules.names import fold
from rules.notation.detection import in_sentence
from rules.notation.formula import Request, roll
from rules.refusal import Refusal
from rules.report import Line, Report

SPOKEN = (EntryKind.CHAT, EntryKind.DICE)
# The filters above the log.
STRANDS = {
    "story": Q(kind__in=[EntryKind.HANDOUT, EntryKind.NARRATION, EntryKind.NIGHT])
    | Q(event__manner__in=["speech", "deed"]),
    "rolls": Q(kind__in=[*ROLLS, *BLOWS, EntryKind.HAZARD, EntryKind.REVEAL]),
}
NO_READER = "Whoever this was for can no longer be whispered to. Choose who sees it."
NO_VOICE = "That character is no longer yours. Choose who speaks."
NO_QUOTE = "The message that this answers has gone. Drop the quote."

Text = Annotated[str, Meta(max_length=MESSAGE_LENGTH, pattern=r"\S")]


class Say(Command, tag="chat.say"):
    """Roll `text` if it is dice, and otherwise say it. A slash command in it is obeyed."""

    for_players = True
    text: Text
    to: Key = ""  # Blank for everyone, "private", "secret", or the key of a member to whisper to.
    voice: Key = ""  # The character who speaks.
    speaker: Annotated[str, Meta(max_length=SPEAKER_LENGTH)] = ""  # Any name. Only for an RM.
    reply: Key = ""  # The entry that it replies to.

    def run(self, action: Action) -> Entry:
        return send(action, *self.read(action.viewer))

    def read(self, viewer: Viewer) -> tuple[Message, Entry | None]:
        """The parsed message, and the entry that it replies to. The preview uses this too."""
        campaign, to, character, answering = viewer.campaign, None, None, None
        if self.speaker:
            viewer.insist_rm()
        if self.to not in ("", Audience.PRIVATE, Audience.SECRET):
            to = _chosen(campaign.members.present(), self.to, NO_READER)
        if self.voice:
            character = _chosen(campaign.characters.held_by(viewer), self.voice, NO_VOICE)
        if self.reply:
            answering = _chosen(quotable(viewer), self.reply, NO_QUOTE)
        audience = Audience.PRIVATE if to else self.to or Audience.PUBLIC
        typed = Message(self.text.strip(), audience, to, self.speaker, character=character)
        return prepare(viewer, typed, answering), answering


def _chosen(rows: QuerySet[ModelT], key: str, reason: str) -> ModelT:
    """Like `find`, but its refusal is shown beside the message box, which keeps its text."""
    if (row := rows.filter(key=key).first()) is None:
        raise Refusal(reason, NotFound.code)
    return row


def send(
    action: Action, message: Message, answering: Entry | None, held: Mapping[str, str] | None = None
) -> Entry:
    """Log what `prepare` has read. Links whose words are in `held` keep those targets."""
    name, audience = message.speaker or action.member.name, message.audience
    readers = [member.key for member in (action.member, message.to) if member]
    if message.dice:
        report, said = _rolled(action, message, message.dice, answering)
        return action.log(EntryKind.DICE, report, said, audience=audience, readers=readers)
    if action.context.typed_dice:
        raise Refusal("Physical dice need a roll to go with them, such as 2d6.")
    if audience != Audience.PUBLIC:
        # A blind message makes no sense, so its author may read it too.
        audience = Audience.PRIVATE
        name = addressed(name, reader(action.campaign, message.to))
    marked = mark(action.viewer, message.text, held=held)
    report = Report(name, parts=(Line(marked.text),))
    said = _said(action, message, marked, answering)
    return action.log(
        EntryKind.CHAT, report, said, audience=audience, readers=readers, undoable=False
    )


def reader(campaign: Campaign, to: Member | None) -> str:
    return to.name if to else f"the {campaign.system.referee}"


def addressed(speaker: str, reader: str) -> str:
    return f"{speaker}, to {reader}" if reader else speaker


def prepare(viewer: Viewer, typed: Message, answering: Entry | None = None) -> Message:
    """Parse the message and find its speaker. This raises any refusal that sending would."""
    if typed.character:
        typed = typed._replace(speaker=typed.character.name)
    message = understand(viewer, typed)
    if answering and message.audience == Audience.PUBLIC != answering.audience:
        raise Refusal("That answers a whisper. Choose whom to whisper to, or drop the quote.")
    if message.speaker and not message.character and viewer.is_rm:
        named = (each for each in voices(viewer) if fold(each.name) == fold(message.speaker))
        if character := next(named, None):
            return message._replace(speaker=character.name, character=character)
    return message


def voices(viewer: Viewer) -> list[Character]:
    """The NPCs and the creatures in the fight, as whom an RM can speak with their portraits."""
    return [each for each in present(viewer) if each.kind != Character.Kind.PLAYER]


def quotable(viewer: Viewer) -> EntryQuerySet:
    entries = Entry.objects.visible_to(viewer).standing().unwithdrawn().select_related("author")
    return entries.filter(kind__in=SPOKEN)


def may_correct(viewer: Viewer, entry: Entry) -> bool:
    return entry.kind == EntryKind.CHAT and entry.author_id == viewer.member.pk


def latest(message: Entry, sequels: Iterable[Entry]) -> Entry:
    """The message's latest correction, or else the message. `sequels` are oldest first."""
    return [message, *(each for each in sequels if each.kind == EntryKind.CORRECTION)][-1]


def text_of(entry: Entry) -> str:
    return "".join(part.text for part in entry.report.parts if isinstance(part, Line))


def said_in(entry: Entry) -> Said:
    return entry.happened if isinstance(entry.happened, Said) else Said()


def amend(
    action: Action,
    kind: EntryKind,
    report: Report,
    entry: Entry,
    event: Event,
    result: Report | None = None,
) -> None:
    """Log a correction or a withdrawal, for those who could read the entry."""
    action.log(
        kind,
        report,
        event,
        audience=entry.audience,
        readers=entry.readers,
        about=entry,
        result=result,
        undoable=False,
    )


def _rolled(
    action: Action, message: Message, dice: Request, answering: Entry | None
) -> tuple[Report, Said]:
    """Roll the dice. The entry's text is the sentence around them, or else their labels."""
    viewer, name = action.viewer, message.speaker or action.member.name
    is_sentence = _is_sentence(message)
    shown = dice if is_sentence else _as_read(viewer, dice)
    report = roll(shown, action.context.own_dice, name).report()
    if is_sentence:
        thrown = zip(dice.throws, report.rolls, strict=True)
        marked = mark(viewer, message.text, (t.verdict(r.numbers["total"]) for t, r in thrown))
    else:
        labels = dict.fromkeys([*(throw.label for throw in dice.throws), dice.label])
        marked = mark(viewer, "; ".join(filter(None, labels)))
    if marked.spans:  # A plain label is told in full by the title.
        report = structs.replace(report, parts=(*report.parts, Line(marked.text)))
    if not marked.text:  # Bare dice are no part of the story, whoever rolls them.
        message = message._replace(speaker="", character=None)
    told = bool(marked.text or message.whispered or message.to or answering)
    said = _said(action, message, marked, answering)
    return report, structs.replace(said, whisper=told and message.audience != Audience.PUBLIC)


def _is_sentence(message: Message) -> bool:
    with suppress(Refusal):
        return message.dice == in_sentence(message.text)
    return False


def _as_read(viewer: Viewer, dice: Request) -> Request:
    """Replace each link in a label by its text, since the linked page's name may be secret."""
    throws = (throw._replace(label=mark(viewer, throw.label).text) for throw in dice.throws)
    return Request(tuple(throws), mark(viewer, dice.label).text)


def _said(action: Action, message: Message, marked: Marked, answering: Entry | None) -> Said:
    hails = marked.hails | ({answering.author.key} if answering else set())
    character = message.character
    return Said(
        to=message.to.key if message.to else None,
        manner="deed" if message.deed else "speech" if message.speaker else "",
        name=message.speaker,
        speaker=character.key if character else None,
        portrait=(character.portrait or None) if character else None,
        spans=marked.spans,
        hails=tuple(sorted(hails - {action.member.key})),
        answers=answering.key if answering else None,
    )
