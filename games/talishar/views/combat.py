"""Attacks and powers."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import acting, member_view
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from campaigns.writing import Action
from common.forms import previewed, submitted
from games.talishar import actions
from games.talishar.forms import AttackForm, PowerForm, StrikeForm
from play.access import playing
from play.views import acts
from rules import things
from rules.refusal import Refusal
from rules.talishar import arms, checks, powers
from rules.talishar.strain import allowance_left, strain


@member_view
def attack(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return acts.attack(request, viewer, key, AttackForm, _strike, _odds)


@member_view
def power(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    sheet, fighting = character.sheet, table.is_fighting(character)
    attacks = {blow.action for blow in arms.attacks(sheet)} if fighting else set()
    if request.GET.get("action") in attacks:
        return acts.attack(request, viewer, key, AttackForm, _strike, _odds)
    usable = [arms.POWER + key for key, _ in things.by_name(sheet.powers)]
    castings = [arms.strike(sheet, action) for action in usable if action not in attacks]
    if not castings:
        raise Refusal(f"{character.name} has no such power.")
    others = table.fighting().seen_by(viewer) if fighting else table.present(viewer)

    form = previewed(
        request, partial(PowerForm, viewer, character, castings, others, fighting=fighting)
    )
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            means, level, task = data["action"], data.get("level"), data.get("task")
            actions.use_power(action, character, data["targets"], means, level, task)
            return done(request, viewer)
    context = {} if form.has_field_errors() else _costs(form)
    if context:
        used = context["strike"].power
        context["does"] = powers.terms_of(used)
        context["restores"] = powers.restored_by(sheet, used, 1)
    if context and not fighting and used.effect != "heal":
        subject = powers.school_trait(sheet, used)
        context["test"] = checks.challenge(viewer.campaign.house, sheet, subject, _task(form))
    title, template = f"{character.name} uses a power", "games/talishar/strike.html"
    return dialog(request, viewer, form, title, "Use it", template, previews=True, **context)


def _strike(action: Action, form: AttackForm) -> Entry:
    data = form.cleaned_data
    terms = data.get("level"), data["situation"], data["cover"]
    return actions.attack(action, form.character, data["targets"], data["action"], *terms)


def _task(form: PowerForm) -> int:
    power = form.strike.power
    assert power is not None
    return int(form.cleaned_data["task"].faced_by(powers.school_trait(form.sheet, power)))


def _costs(form: StrikeForm) -> dict[str, Any]:
    house, strike = form.viewer.campaign.house, form.strike
    context = {"strike": strike, "hit": arms.hit_chance(house, strike.dice)}
    if strike.power:
        context["left"] = max(0, allowance_left(form.sheet, strike.power.school))
        context["strain"] = strain(house, form.sheet, strike.power.school, strike.level)
    return context


def _odds(form: AttackForm) -> dict[str, Any]:
    """They give away the target's wounds and armour, so they are for whoever holds its sheet."""
    house, data = form.viewer.campaign.house, form.cleaned_data
    odds = [
        (t.name, arms.attack_odds(house, form.strike, t.sheet, data["situation"], data["cover"]))
        for t in data["targets"]
        if t.is_held_by(form.viewer)
    ]
    harmless = not form.strike.dealt(house, form.strike.dice, data["situation"])
    return _costs(form) | {"odds": odds, "harmless": harmless}
