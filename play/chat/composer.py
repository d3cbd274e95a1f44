"""The message box."""

from typing import Any

from django import forms

from campaigns.models import Audience, Entry
from campaigns.viewer import Viewer
from characters.forms import RollForm
from characters.models import Character
from common.forms import Form, TextField
from play.chat import talk
from play.chat.slash_commands import SPEAKER_LENGTH, Message
from play.forms import MESSAGE_LENGTH
from rules.dice import TypedDice
from rules.notation import parse_faces
from rules.notation.faces import matched
from rules.notation.formula import roll
from rules.words import listed

GONE = "Whoever this was for can no longer be whispered to. Choose who sees it."


class SayForm(RollForm):
    text = TextField(
        max_length=MESSAGE_LENGTH, error_messages={"required": "Type a message, or dice to roll."}
    )
    voice = forms.CharField(required=False)
    reply = forms.CharField(required=False)

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        self.members = {member.key: member for member in viewer.campaign.members.present()}
        ways = {"": "Everyone", Audience.PRIVATE: "Private", Audience.SECRET: "Secret"}
        self.fields["to"] = forms.ChoiceField(
            choices=ways | {key: member.name for key, member in self.members.items()},
            required=False,
            error_messages={"invalid_choice": GONE},
        )
        if viewer.is_rm:
            self.fields["speaker"] = forms.CharField(max_length=SPEAKER_LENGTH, required=False)

    def clean_to(self) -> str:
        # A chosen button that has left the page sends nothing, which must not mean everyone.
        if "chooses" in self.data and "to" not in self.data:
            raise forms.ValidationError(GONE)
        return str(self.cleaned_data["to"])

    def clean_voice(self) -> Character | None:
        if not (key := self.cleaned_data["voice"]):
            return None
        if (
            character := self.viewer.campaign.characters.held_by(self.viewer)
            .filter(key=key)
            .first()
        ):
            return character
        raise forms.ValidationError("That character is no longer yours. Choose who speaks.")

    def clean_reply(self) -> Entry | None:
        if not (key := self.cleaned_data["reply"]):
            return None
        if entry := talk.quotable(self.viewer).filter(key=key).first():
            return entry
        raise forms.ValidationError("The message that this answers has gone. Drop the quote.")

    @property
    def message(self) -> Message:
        text, to = self.cleaned_data["text"], self.cleaned_data["to"]
        speaker = self.cleaned_data.get("speaker", "")
        return Message(
            text,
            to or Audience.PUBLIC,
            self.members.get(to),
            speaker,
            character=self.cleaned_data["voice"],
        )


class CorrectionForm(Form):
    text = TextField(
        label="Your message",
        max_length=MESSAGE_LENGTH,
        widget=forms.Textarea({"rows": 4, "autofocus": True}),
    )


def foretell(
    viewer: Viewer, typed: Message, faces: str = "", answering: Entry | None = None
) -> str:
    """What sending this would do. It is refused as sending it would be."""
    message = talk.prepare(viewer, typed, answering)
    if not message.dice:
        verb = "Says it" if message.audience == Audience.PUBLIC else "Whispers it"
        voice = f", as {message.speaker}" if message.speaker else ""
        return f"{verb} to {_readers(viewer, message)}{voice}."
    modifiers = dict.fromkeys(each for h in message.dice.handfuls for each in h.explained())
    explained = f" ({', '.join(modifiers)})" if modifiers else ""
    said = f"Rolls {message.dice}{explained}, for {_readers(viewer, message)}."
    if not faces:
        return said
    dice = TypedDice(parse_faces(faces))
    outcome = roll(message.dice, dice, "")
    dice.check_all_used()
    return f"{said} {matched(outcome.report().rolls)}"


def _readers(viewer: Viewer, message: Message) -> str:
    """Every RM reads every whisper, so where there are several they are named."""
    if message.audience == Audience.PUBLIC:
        return "everyone"
    to, referee = message.to, viewer.campaign.system.referee
    rms = list(viewer.campaign.members.present().filter(is_rm=True))
    others = [rm.name for rm in rms if rm not in (viewer.member, to)]
    them = f"the {referee}"
    if len(rms) > 1:
        plural = "s" if len(others) > 1 else ""
        other = "other " if len(others) < len(rms) else ""
        them = f"the {other}{referee}{plural} ({listed(others)})"
    if to:
        return f"{to.name} and {them}" if others else to.name
    if message.dice and message.audience == Audience.PRIVATE and not viewer.is_rm:
        return f"you and {them}"
    return f"{them} alone"
