from django import forms
from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.command_views import send, submit
from campaigns.log.events import EntryKind
from campaigns.refusals import find_in
from campaigns.responses import dialog, done, undoable
from campaigns.viewer import Viewer
from common.forms import Form, posted, removing
from play.saved_rolls import ForgetRoll, KeepRoll, rolls_of
from rules.fields import NAME_LENGTH
from rules.notation.parser import MAX_LENGTH


class SavedRollForm(Form):
    name = forms.CharField(max_length=NAME_LENGTH)
    dice = forms.CharField(
        max_length=MAX_LENGTH,
        help_text="Such as 2d6 + 1. It can name this sheet's attributes, skills and counters.",
    )


@member_view
def edit(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """The roll whose key is `?roll=`, or else a new one."""
    character, kept = rolls_of(viewer, key)
    which, back = request.GET.get("roll", ""), character.get_absolute_url()
    saved = find_in(kept, which) if which else None
    if removing(request):
        return undoable(request, send(request, viewer, ForgetRoll(key, which)), back=back)
    initial = {"name": saved.name, "dice": str(saved.dice)} if saved else _last_typed(viewer)
    form = SavedRollForm(posted(request), initial=initial)
    if form.is_valid() and submit(
        request, viewer, form, KeepRoll(key, key=which, **form.cleaned_data)
    ):
        return done(request, viewer, back=back)
    title = saved.name if saved else "Keep a roll"
    return dialog(request, viewer, form, title, "Save", removable=bool(saved))


def _last_typed(viewer: Viewer) -> dict[str, str]:
    """A new roll starts from the dice that the viewer last typed in the chat."""
    own = viewer.campaign.entries.visible_to(viewer).filter(author=viewer.member)
    typed = own.filter(kind=EntryKind.DICE, event__type="said").unwithdrawn()
    entry = typed.order_by("-number").first()
    roll = entry and next(viewer.reading(entry).rolls, None)
    return {"dice": roll.subject} if roll else {}
