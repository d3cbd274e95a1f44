"""What a typed message means: its command, whom it is for, and whether it is dice.

The commands are those of Roll20, Foundry and Discord's bots. One that is not understood is refused,
since it may have been meant to keep the message private.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from campaigns.models import Audience, Member
from campaigns.viewer import Viewer
from characters.models import Character
from rules.names import fold, in_order
from rules.notation.detection import in_sentence, spot
from rules.notation.formula import Request
from rules.notation.parser import parse
from rules.notation.scanner import plain
from rules.refusal import Refusal
from rules.words import listed

REPEATED_ROLL = {"rr", "multiroll"}
ROLL = {"r", "roll", "pr", "publicroll"} | REPEATED_ROLL
PRIVATE_ROLL = {"gmroll", "gmr", "gr", "rmroll", "selfroll", "sr", "sroll", "proll"}
BLIND_ROLL = {"blindroll", "broll", "br", "secretroll"}
WHISPER = {"w", "whisper", "msg", "pm", "tell"}
REFEREE = {"rm", "gm", "dm"}
SAY = {"say", "ooc", "ic", "desc"}
NARRATOR = "Narrator"
EMOTE = {"me", "em", "emote"}
# Avrae's commands. Here, these rolls are made from a sheet.
OF_SHEETS = {"check", "save", "attack", "cast", "init"}
NARROWING = PRIVATE_ROLL | BLIND_ROLL | WHISPER | REFEREE
VOICING = SAY | EMOTE | {"as"}
KNOWN = ROLL | NARROWING | VOICING | OF_SHEETS

COMMAND = re.compile(r"([/\\]+ ?|[!.])([^\W\d_]+?)(?:(?=d[\d%])|(?![^\W\d_]))")
STRAY = re.compile(rf"(?<!\S)/(?:{'|'.join(sorted(NARROWING))})(?!\S)", re.IGNORECASE)
# A first word, with any stray marks before it, and any slash that came after it by mistake.
FIRST_WORD = re.compile(r"\W*(\w+)( ?[/\\])?(.*)")
COMMENT = re.compile(r"%%.+%%|<!--", re.DOTALL)
QUOTED = re.compile(r'["“\[](.+?)["”\]][:,]?(.*)', re.DOTALL)
MOST_WORDS_IN_A_NAME = 12
SPEAKER_LENGTH = 60
LISTING = re.compile(r'\s*(?:[&+/@"“]|and\s)')
JOINERS, ARTICLES = {"and", "&", "+", "/", ""}, {"the", "a", "an"}


class Message(NamedTuple):
    text: str
    audience: str = Audience.PUBLIC
    to: Member | None = None
    speaker: str = ""
    dice: Request | None = None
    character: Character | None = None  # The speaker, if that is a character and not just a name.
    deed: bool = False  # An emote, as with /me.
    whispered: bool = False  # By a slash command, and not only by the composer's `to` field.
    verbatim: bool = False  # Sent with /say, which skips the checks for mistyped whispers.


def understand(viewer: Viewer, typed: Message) -> Message:
    """`typed` has the composer's audience. A slash command never makes a private one public."""
    message = _commanded(viewer, typed)
    if message.verbatim:
        return message
    if message.audience == Audience.PUBLIC:
        _insist_nothing_hidden(plain(typed.text), "everyone")
        _insist_no_mistyped_command(viewer, plain(typed.text))
    elif message.to and not message.to.is_rm:
        _insist_nothing_hidden(plain(message.text), message.to.name)
    return message


def _insist_nothing_hidden(text: str, readers: str) -> None:
    """Refuse a message of which a part was likely not meant for its `readers`."""
    command = COMMAND.match(text)
    # Within a line of plain talk, “/w” is as likely to mean “with”.
    strays = [STRAY.search(text)] if command else map(STRAY.match, map(str.strip, text.split("\n")))
    if stray := next(filter(None, strays), None):
        raise Refusal(
            f"{stray[0]} works only at the very start, so nothing was sent. Move it there, or put "
            f"/say before the words to say them to {readers}."
        )
    if COMMENT.search(text):
        raise Refusal(
            "A message cannot hide a comment, so nothing was sent. Take it out, or put /say "
            f"before the words to say them to {readers}."
        )


def _insist_no_mistyped_command(viewer: Viewer, text: str) -> None:
    """Refuse `w/ Ben …`, `w Ben …` or `gmroll d20`, which would otherwise go to everyone."""
    openings = filter(None, map(FIRST_WORD.match, text.lower().split("\n")))
    suspects = [found.groups() for found in openings if found[1] in NARROWING]
    names = people(viewer) if suspects else []
    for word, slash, rest in suspects:
        is_whisper = word in WHISPER and (slash or word != "tell")
        to_someone = _first_name(rest) in REFEREE or meant_by(_first_name(rest), names)
        if (slash and not rest[:1].strip()) or (is_whisper and to_someone) or "roll" in word:
            raise Refusal(
                f"Did you mean /{word}? Nothing was sent. Start with the slash, or put /say before "
                "the words to say them to everyone."
            )


def _commanded(viewer: Viewer, typed: Message) -> Message:
    found = COMMAND.match(plain(typed.text))
    if not found or (found[1] in "!." and found[2].lower() not in KNOWN):
        return typed._replace(dice=spot(typed.text))
    word, rest = found[2].lower(), typed.text[found.end() :].strip()
    if word in REPEATED_ROLL:
        return typed._replace(dice=parse(re.sub(r"^(\d+) +(?=[dD])", r"\1#", rest)))
    if word in ROLL:
        return typed._replace(dice=parse(rest))
    if word in PRIVATE_ROLL | BLIND_ROLL:
        secret = word in BLIND_ROLL or viewer.is_rm
        audience = Audience.SECRET if secret else Audience.PRIVATE
        return typed._replace(audience=audience, to=None, dice=parse(rest))
    if word in WHISPER | REFEREE:
        to, rest = _addressed(viewer, rest) if word in WHISPER else (None, rest)
        rest = _words(word, rest)
        whisper = typed._replace(text=rest, audience=Audience.PRIVATE, to=to, whispered=True)
        if (inner := COMMAND.match(rest)) and inner[2].lower() in ROLL | VOICING:
            return _commanded(viewer, whisper)
        return whisper._replace(dice=spot(rest))
    if word == "say":
        return typed._replace(text=_words(word, rest), verbatim=True)
    if word in SAY | EMOTE:
        text, voiced = _words(word, rest), _voiced(viewer, typed, word)
        if word in EMOTE:
            text = f"{voiced.speaker or viewer.member.name} {text}"
        return voiced._replace(text=text, deed=word in EMOTE, dice=in_sentence(text))
    if word == "as" and viewer.is_rm:
        speaker, rest = next(_openings(rest), ("", ""))
        rest = _words(word, rest)
        return typed._replace(
            text=rest, speaker=speaker[:SPEAKER_LENGTH], character=None, dice=spot(rest)
        )
    if word == "d" and (dice := spot(typed.text[1:])):
        return typed._replace(dice=dice)
    raise Refusal(
        f"{found[0][:30]} is not a command here, so nothing was sent. Try /w name, /roll, /gmroll, "
        "/blindroll or /me, or put /say first to say it as it is."
    )


def people(viewer: Viewer) -> list[tuple[str, Member]]:
    """Each member under their own name and their characters', folded."""
    members = {member.pk: member for member in viewer.campaign.members.present()}
    names = [(_bare(member.name), member) for member in members.values()]
    played = viewer.campaign.characters.party_and_companions().filter(player__in=members)
    plays = played.values_list("name", "player")
    return names + [(_bare(name), members[pk]) for name, pk in plays]


def meant_by(name: str, names: list[tuple[str, Member]]) -> set[Member]:
    """The members with exactly this folded name or, failing that, with a name that starts so."""
    exact = {member for known, member in names if known == name}
    return exact or {member for known, member in names if known.startswith(f"{name} ")}


def _voiced(viewer: Viewer, typed: Message, command: str) -> Message:
    if command == "ooc":
        return typed._replace(speaker="", character=None)
    if command in ("desc", "ic") and viewer.is_rm and (command == "desc" or not typed.speaker):
        return typed._replace(speaker=NARRATOR, character=None)
    if command in ("desc", "ic") and not typed.speaker:
        own = viewer.campaign.characters.party().filter(player=viewer.member).first()
        if own is None:
            raise Refusal("You have no character to speak as yet.")
        return typed._replace(speaker=own.name, character=own)
    return typed


def _words(command: str, rest: str) -> str:
    if not rest:
        raise Refusal(f"Type what to say after /{command}.")
    return rest


def _openings(text: str) -> Iterator[tuple[str, str]]:
    """Each way to split `text` into a name and the rest, the shortest name first."""
    if quoted := QUOTED.match(text):
        yield quoted[1].strip(), quoted[2].strip()
        return
    for word in list(re.finditer(r"\S+", text))[:MOST_WORDS_IN_A_NAME]:
        yield text[: word.end()], text[word.end() :].strip()


def _addressed(viewer: Viewer, text: str) -> tuple[Member | None, str]:
    """Split a whisper into its recipient and its text. None stands for the RM."""
    names = people(viewer)
    for opening, rest in reversed(list(_openings(text))):
        name = _bare(opening)
        meant = meant_by(name, names)
        has_colon = text.removesuffix(rest).rstrip().endswith(":")
        if (meant or name in REFEREE) and not has_colon:
            # The sender and the RMs read it anyway.
            left_out = meant_by(_first_name(rest), names) - meant - {viewer.member}
            is_listed = opening.endswith(",") or LISTING.match(rest)
            # Otherwise the name is only what the whisper is about, as in "/w gm Ben lies".
            is_account = any(fold(each.name) == _first_name(rest) for each in left_out)
            is_reader = is_listed or (is_account and any(not each.is_rm for each in meant))
            if is_reader and any(not member.is_rm for member in left_out):
                raise Refusal(
                    f"A whisper is for one person. If it is for {opening.rstrip(',')} alone, put "
                    "a colon after the name."
                )
        if name in REFEREE:
            return None, rest
        if len(meant) > 1:
            either = listed(sorted((member.name for member in meant), key=in_order))
            raise Refusal(f"“{opening}” fits {either}. Choose whom to whisper to under More.")
        if meant:
            return meant.pop(), rest
    others = dict.fromkeys(member.name for _, member in names if member != viewer.member)
    raise Refusal(
        "Name one person after /w, so that nobody else reads it: "
        f"{', '.join([viewer.campaign.system.referee, *others])}."
    )


def _first_name(text: str) -> str:
    """The first word of `text`, if it could be a name, passing over an “and” before it."""
    words = (_bare(word).strip('"“”[]') for word in text.split(maxsplit=3)[:3])
    first = next((word for word in words if word not in JOINERS), "")
    return "" if first in ARTICLES else first


def _bare(name: str) -> str:
    return fold(name).strip("@:,")
