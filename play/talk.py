"""Chat, whispers and free dice."""

from collections.abc import Iterable

from django.db.models import Q
from msgspec import structs

from campaigns.events import BLOWS, ROLLS, Event, Kind, Said
from campaigns.models import Audience, Entry, Member
from campaigns.models.entry import EntryQuerySet
from campaigns.viewer import Viewer
from campaigns.writing import NOTED, Action
from characters.models import Character
from play.commands import Message, understand
from play.marking import mark
from play.signals import withdrawn
from play.table import TableState
from rules._names import fold
from rules._notation_formula import roll
from rules._notation_spotting import in_sentence
from rules.refusal import Refusal
from rules.report import Line, Report

SPOKEN = (Kind.CHAT, Kind.DICE)
# The parts of the log that can be shown alone.
STRANDS = {
    "story": Q(kind__in=[Kind.HANDOUT, Kind.NARRATION, Kind.NIGHT])
    | Q(event__manner__in=["speech", "deed"]),
    "rolls": Q(kind__in=[*ROLLS, *BLOWS, Kind.REVEAL]),
}


def say(
    action: Action,
    text: str,
    audience: str = Audience.PUBLIC,
    *,
    to: Member | None = None,
    speaker: str = "",
    character: Character | None = None,
    answering: Entry | None = None,
) -> Entry:
    """Roll `text` if it is dice, and otherwise say it. `to` makes either a whisper."""
    typed = Message(text, audience, to, speaker, character=character)
    message = prepare(action.viewer, typed, answering)
    name, to, audience = message.speaker or action.member.name, message.to, message.audience
    readers = [member.key for member in (action.member, to) if member]
    if message.dice:
        report = roll(message.dice, action.referee.own_dice, name).report()
        said = Said(to.key if to else None)
        if message.dice == in_sentence(message.text):
            line, said = _worded(action, message, answering, report.verdict.split(", "))
            report = structs.replace(report, parts=(*report.parts, line))
        return action.log(Kind.DICE, report, said, audience=audience, readers=readers)
    if action.referee.typed_dice:
        raise Refusal("Physical dice need a roll to go with them, such as 2d6.")
    if audience != Audience.PUBLIC:
        # Nobody needs their own words kept from them.
        audience = Audience.PRIVATE
        name += f", to {to.name if to else 'the ' + action.system.referee}"
    line, said = _worded(action, message, answering)
    report = Report(name, parts=(line,))
    return action.log(Kind.CHAT, report, said, audience=audience, readers=readers, undoable=False)


def prepare(viewer: Viewer, typed: Message, answering: Entry | None = None) -> Message:
    """What it means, and who speaks. It is refused here if it would be on sending."""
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
    present = TableState.of(viewer.campaign).present(viewer)
    return [each for each in present if each.kind != Character.Kind.PLAYER]


def quotable(viewer: Viewer) -> EntryQuerySet:
    entries = Entry.objects.visible_to(viewer).standing().select_related("author")
    return entries.filter(kind__in=SPOKEN)


def may_correct(viewer: Viewer, entry: Entry) -> bool:
    return entry.kind == Kind.CHAT and entry.author_id == viewer.member.pk


def correct(action: Action, message: Entry, text: str) -> None:
    """Only its words change. Who speaks and who reads stay as they were."""
    sequels = list(message.sequels.order_by("number"))
    if any(sequel.kind == Kind.WITHDRAWAL for sequel in sequels):
        raise Refusal("That message has been withdrawn.")
    if in_sentence(text):
        raise Refusal("Dice cannot be added to a message. Roll them in a new one.")
    last = latest(message, sequels)
    was, said = text_of(last), said_in(last)
    held = {was[span.start : span.stop]: span.target for span in said.spans}
    marked = mark(action.viewer, text, held=held)
    if (marked.text, marked.spans) != (was, said.spans):
        hails = tuple(sorted(marked.hails - {action.member.key} | set(said.hails)))
        report = Report(f"{message.report.title} (edited)", parts=(Line(marked.text),))
        _amend(action, Kind.CORRECTION, report, message, Said(spans=marked.spans, hails=hails))


def withdraw(action: Action, message: Entry) -> None:
    """With every correction of it."""
    sequels = list(message.sequels.all())
    if not any(sequel.kind == Kind.WITHDRAWAL for sequel in sequels):
        for entry in [*(each for each in sequels if each.kind == Kind.CORRECTION), message]:
            _amend(action, Kind.WITHDRAWAL, Report("A message was withdrawn."), entry, NOTED)
        withdrawn.send(Entry, action=action, entry=message)


def latest(message: Entry, sequels: Iterable[Entry]) -> Entry:
    """The entry that has its words as they now stand. `sequels` are oldest first."""
    return [message, *(each for each in sequels if each.kind == Kind.CORRECTION)][-1]


def text_of(entry: Entry) -> str:
    return "".join(part.text for part in entry.report.parts if isinstance(part, Line))


def said_in(entry: Entry) -> Said:
    return entry.happened if isinstance(entry.happened, Said) else Said()


def _worded(
    action: Action, message: Message, answering: Entry | None, totals: Iterable[str] = ()
) -> tuple[Line, Said]:
    text, spans, hails = mark(action.viewer, message.text, totals)
    if answering:
        hails.add(answering.author.key)
    character = message.character
    return Line(text), Said(
        to=message.to.key if message.to else None,
        manner="deed" if message.deed else "speech" if message.speaker else "",
        speaker=character.key if character else None,
        portrait=(character.portrait or None) if character else None,
        spans=spans,
        hails=tuple(sorted(hails - {action.member.key})),
        answers=answering.key if answering else None,
    )


def _amend(action: Action, kind: Kind, report: Report, message: Entry, event: Event) -> None:
    action.log(
        kind,
        report,
        event,
        audience=message.audience,
        readers=message.readers,
        about=message,
        undoable=False,
    )
