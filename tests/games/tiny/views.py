from django.shortcuts import redirect

from campaigns.access import acting, member_view, rm_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from characters import lifecycle
from characters.access import held
from characters.views import creating
from common.forms import Form, posted
from common.record_forms import RecordForm
from play.access import playing
from play.views import moves
from tests.games.tiny import commands, forms, rules


@member_view
def create(request, viewer):
    return creating.begin(request, viewer, rules.Sheet())


@member_view
def paper(request, viewer):
    return creating.from_paper(request, viewer, forms.TinyPaper)


@member_view
def draft(request, viewer, key):
    character, form = held(viewer, key), Form(posted(request))
    if character.status != character.Status.DRAFT:
        return redirect(character)
    if form.is_valid():
        with acting(request, viewer, form) as action:
            lifecycle.finish(action, character, character.sheet)
            return creating.finished(viewer, character)
    return dialog(request, viewer, form, character.name, "Join the party")


@member_view
def attack(request, viewer, key):
    return moves.attack(request, viewer, key, forms.AttackForm)


@rm_view
def wound(request, viewer, key):
    _, character = playing(viewer, key)
    form = RecordForm(commands.Wound, posted(request), given={"character": key})
    if form.is_valid() and submit(request, viewer, form, form.record):
        return done(request, viewer)
    return dialog(request, viewer, form, character.name, "Damage")
