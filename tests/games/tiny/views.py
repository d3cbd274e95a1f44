from django.shortcuts import redirect

from campaigns.access import member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog
from characters.access import held
from characters.creation import FinishDraft
from characters.views import creating
from common.forms import Form, posted
from common.record_forms import RecordForm
from play.access import playing
from play.views import moves
from tests.games.tiny import commands


@member_view
def draft(request, viewer, key):
    character, form = held(viewer, key), Form(posted(request))
    if character.status != character.Status.DRAFT:
        return redirect(character)
    if form.is_valid() and submit(request, viewer, form, FinishDraft(key)):
        return creating.finished(viewer, character)
    return dialog(request, viewer, form, character.name, "Join the party")


@rm_view
def wound(request, viewer, key):
    _, character = playing(viewer, key)
    form = RecordForm(commands.Wound, posted(request), given={"character": key})
    return moves.command_dialog(
        request, viewer, form, lambda: form.record, character.name, "Damage"
    )
