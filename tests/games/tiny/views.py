from django.shortcuts import redirect

from campaigns.access import acting, member_view, rm_view
from campaigns.game import Prospect
from campaigns.log.events import EntryKind
from campaigns.responses import dialog, done
from characters import lifecycle
from characters.access import held
from characters.views import creating
from common.forms import Form, posted
from play.access import playing
from play.acts import on_one, take_turn
from play.views import acts
from rules.outcome import Outcome
from rules.words import percent
from tests.games.tiny import forms, rules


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
    def strike(action, form):
        def rule(attacker, targets):
            return rules.attack(action.context, attacker, targets[0])

        return take_turn(
            action, EntryKind.ATTACK, form.character, form.cleaned_data["targets"], rule
        )

    def odds(form):
        ask = rules.Ask(target=viewer.campaign.house.to_hit)
        return {"prospect": Prospect(ask.title, percent(rules.chance(ask)))}

    return acts.attack(request, viewer, key, forms.AttackForm, strike, odds)


@rm_view
def wound(request, viewer, key):
    _, character = playing(viewer, key)
    form = forms.WoundForm(posted(request))
    if form.is_valid():
        with acting(request, viewer, form) as action:
            hurt, points = Outcome(f"{character.name} is hurt"), form.cleaned_data["points"]
            on_one(
                action, EntryKind.WOUND, character, lambda actor: rules.wound(hurt, actor, points)
            )
            return done(request, viewer)
    return dialog(request, viewer, form, character.name, "Damage")
