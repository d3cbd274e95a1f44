"""The dialog of a move that is aimed at someone. Its preview is a dry run of its command."""

from collections.abc import Callable, Mapping
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.command_views import submit
from campaigns.commands import Command, dry_run
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import Form, previewed, submitted
from play.access import playing
from play.forms import AimForm
from rules.refusal import Refusal


def attack(
    request: HttpRequest, viewer: Viewer, key: str, form_class: Callable[..., AimForm]
) -> HttpResponse:
    """It opens on the last weapon and the first foe."""
    table, character = playing(viewer, key)
    lineup = table.fighting()
    if not table.is_fighting(character):
        raise Refusal(f"{character.name} is not in this fight.")
    others = lineup.targets_for(viewer, character.key)
    combatant = lineup.fight.combatants[character.key]
    last = combatant.action
    initial: dict[str, Any] = {
        "targets": [other.key for other in others if other.condition.able][:1]
    }
    initial["level"] = combatant.level
    form = previewed(
        request, lambda **kw: form_class(viewer, character, others, last, initial=initial, **kw)
    )
    return aim(request, viewer, form, f"{character.name} attacks", "Attack")


def aim(
    request: HttpRequest, viewer: Viewer, form: AimForm, title: str, label: str
) -> HttpResponse:
    """The command's odds are the context of the game's `strike.html`."""
    if submitted(request, form) and submit(request, viewer, form, form.command()):
        return done(request, viewer)
    odds = odds_of(viewer, form, form.command)
    template = f"games/{viewer.campaign.game}/strike.html"
    return dialog(request, viewer, form, title, label, template, previews=True, **odds)


def odds_of(viewer: Viewer, form: Form, command: Callable[[], Command]) -> Mapping[str, Any]:
    """For a dialog's preview. `command` is called only if the form's fields are valid."""
    return {} if form.has_field_errors() else dry_run(viewer, command()).odds
