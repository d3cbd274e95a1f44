"""The message box's forms, and its preview."""

from typing import Any

from django import forms

from campaigns.models import Audience
from campaigns.viewer import Viewer
from characters.forms import RollForm
from common.forms import Form, TextField
from play.chat import talk
from play.chat.slash_commands import SPEAKER_LENGTH, Message
from play.forms import MESSAGE_LENGTH
from rules.dice import TypedDice
from rules.notation import parse_faces
from rules.notation.faces import matched
from rules.notation.formula import roll
from rules.words import listed


class SayForm(RollForm):
    text = TextField(
        max_length=MESSAGE_LENGTH, error_messages={"required": "Type a message, or dice to roll."}
    )
    to = forms.CharField(required=False)
    voice = forms.CharField(required=False)
    reply = forms.CharField(required=False)

    def __init__(self, viewer: Viewer, **kwargs: Any) -> None:
        super().__init__(viewer, **kwargs)
        if viewer.is_rm:
            self.fields["speaker"] = forms.CharField(max_length=SPEAKER_LENGTH, required=False)

    def clean_to(self) -> str:
        # If the recipient has left, their radio button is gone. That must not mean everyone.
        if "to" not in self.data:
            raise forms.ValidationError(talk.NO_READER)
        return str(self.cleaned_data["to"])

    @property
    def command(self) -> talk.Say:
        return talk.Say(**{k: v for k, v in self.cleaned_data.items() if k != "faces"})


class CorrectionForm(Form):
    text = TextField(
        label="Your message",
        max_length=MESSAGE_LENGTH,
        widget=forms.Textarea({"rows": 4, "autofocus": True}),
    )


def describe(viewer: Viewer, command: talk.Say, faces: str) -> str:
    """Say what sending the message would do, or raise the refusal that it would meet."""
    message, _ = command.read(viewer)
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
