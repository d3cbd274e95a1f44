"""Attacks and powers."""

from collections.abc import Sequence
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import acting, member_view
from campaigns.forms import previewed, submitted
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.models import Character
from characters.outcomes import record
from play import rounds
from play.access import playing
from play.table import Table
from play.talishar.forms import AttackForm, PowerForm, StrikeForm
from rules.refusal import Refusal
from rules.talishar import arms, checks, combat, powers
from rules.talishar.strain import allowance_left, strain

POWER = "power"


@member_view
def attack(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    return _attack(request, viewer, *playing(viewer, key))


@member_view
def power(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = playing(viewer, key)
    sheet, fighting = character.sheet, table.is_fighting(character)
    attacks = {blow.action for blow in arms.attacks(sheet)} if fighting else set()
    if request.GET.get("action") in attacks:
        return _attack(request, viewer, table, character)
    usable = [arms.POWER + name for name in sorted(sheet.powers)]
    castings = [arms.strike(sheet, action) for action in usable if action not in attacks]
    if not castings:
        raise Refusal(f"{character.name} has no such power.")
    others = table.fighting().seen_by(viewer) if fighting else table.present(viewer)

    def build(**kwargs: Any) -> PowerForm:
        initial = {"action": castings[0].action}
        return PowerForm(
            viewer, character, castings, others, fighting=fighting, initial=initial, **kwargs
        )

    form = previewed(request, build)
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            casting, targets = form.strike, form.cleaned_data["targets"]
            if fighting:
                rounds.insist_turn(action, table.fighting(), character)
            outcome = powers.use(
                action.referee,
                table.actor(character),
                casting,
                [table.actor(target) for target in targets],
                task=None if fighting else _task(form),
                called=viewer.is_rm,
            )
            if fighting:
                rounds.act(action, table.fighting(), character, outcome, "", targets, POWER)
            else:
                record(action, POWER, outcome, [character, *targets])
            return done(request, viewer)
    context = _costs(viewer, form)
    if context and not fighting:
        subject = powers.school_trait(sheet, context["strike"].power)
        context["test"] = checks.challenge(viewer.campaign.house, sheet, subject, _task(form))
    return _dialog(request, viewer, form, f"{character.name} uses a power", "Use it", **context)


def _attack(
    request: HttpRequest, viewer: Viewer, table: Table, character: Character
) -> HttpResponse:
    lineup = table.fighting()
    if not table.is_fighting(character):
        raise Refusal(f"{character.name} is not in this fight.")
    blows, last = arms.attacks(character.sheet), lineup.fight.combatants[character.key]
    others = [other for other in lineup.seen_by(viewer) if other.key != character.key]
    others.sort(key=lambda other: not lineup.opposes(character.key, other.key))
    usual = last.action if last.action in {blow.action for blow in blows} else ""
    initial = {
        "action": arms.declared(character.sheet, usual),
        "targets": [other.key for other in others if other.condition.able][:1],
    }
    form = previewed(
        request, lambda **kw: AttackForm(viewer, character, blows, others, initial=initial, **kw)
    )
    if submitted(request, form):
        with acting(request, viewer, form) as action:
            data = form.cleaned_data
            rounds.insist_turn(action, lineup, character)
            outcome = combat.attack(
                action.referee,
                lineup.actor(character.key),
                form.strike,
                [lineup.actor(target.key) for target in data["targets"]],
                data["situation"],
                data["cover"],
            )
            rounds.act(action, lineup, character, outcome, data["action"], data["targets"])
            return done(request, viewer)
    context = _costs(viewer, form)
    if context:
        context["odds"] = _odds(viewer, form, form.cleaned_data["targets"])
    return _dialog(request, viewer, form, f"{character.name} attacks", "Attack", **context)


def _task(form: PowerForm) -> int:
    power = form.strike.power
    assert power is not None
    return int(form.cleaned_data["task"].faced_by(powers.school_trait(form.sheet, power)))


def _costs(viewer: Viewer, form: StrikeForm) -> dict[str, Any]:
    if form.has_field_errors():
        return {}
    house, strike = viewer.campaign.house, form.strike
    context = {"strike": strike, "hit": arms.hit_chance(house, strike.dice)}
    if strike.power:
        context["left"] = max(0, allowance_left(form.sheet, strike.power.school))
        context["strain"] = strain(house, form.sheet, strike.power.school, strike.level)
    return context


def _odds(
    viewer: Viewer, form: AttackForm, targets: Sequence[Character]
) -> list[tuple[str, arms.AttackOdds]]:
    """They give away the target's wounds and armour, so they are for whoever holds its sheet."""
    house = viewer.campaign.house
    situation, cover = form.cleaned_data["situation"], form.cleaned_data["cover"]
    return [
        (target.name, arms.attack_odds(house, form.strike, target.sheet, situation, cover))
        for target in targets
        if target.is_held_by(viewer)
    ]


def _dialog(
    request: HttpRequest, viewer: Viewer, form: StrikeForm, title: str, submit: str, **context: Any
) -> HttpResponse:
    template = "play/talishar/strike.html"
    return dialog(request, viewer, form, title, submit, template, previews=True, **context)
