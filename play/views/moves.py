"""The dialogs in which a game's commands are filled in, previewed and sent."""

from collections.abc import Callable
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse

from campaigns.access import View, member_view
from campaigns.command_views import sent_as_it_is, submit
from campaigns.commands import Command, dry_run
from campaigns.models import Entry
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from characters.models import Character
from common.forms import Form, previewed, submitted
from play.access import aiming_with
from play.aim_forms import AimForm, TargetForm
from play.moves import out_of_turn
from play.table import TableState
from play.views.log import rolled
from rules.refusal import Objection, Refusal


def command_dialog(
    request: HttpRequest,
    viewer: Viewer,
    form: Form,
    command: Callable[[], Command],
    title: str,
    label: str = "",
    template: str = "dialog.html",
    **context: Any,
) -> HttpResponse:
    """Send the command if the form was posted and is valid. Otherwise show the form.

    `command` is called only once the fields are valid. If the context has `previews`, the
    command's odds are added to it.
    """
    if submitted(request, form) and (result := submit(request, viewer, form, command())):
        if "audience" in form.fields and isinstance(result.value, Entry):  # It may be blind.
            return rolled(request, viewer, result.value)
        return done(request, viewer)
    if context.get("previews") and not form.has_field_errors():
        preview = dry_run(viewer, command())
        context |= {**preview.odds, "refusal": preview.refusal}
    # After a POST, the form has this as its error.
    is_warned = request.method != "POST" and context.get("takes_turn", True)
    if is_warned and isinstance(form, AimForm | TargetForm):
        context["caution"] = _wait(viewer, form.character)
    return dialog(request, viewer, form, title, label, template, **context)


def _wait(viewer: Viewer, character: Character) -> Objection | None:
    table = TableState.of(viewer.campaign)
    return out_of_turn(table.fighting(), character.key) if table.is_fighting(character) else None


def odds_dialog(
    request: HttpRequest,
    viewer: Viewer,
    build: Callable[..., Any],
    title: str,
    label: str,
    template: str,
    **context: Any,
) -> HttpResponse:
    """A dialog with a live preview. `build` makes a form that has a `command` method.

    `template` is in the game's own folder.
    """
    form, path = previewed(request, build), f"games/{viewer.campaign.game}/{template}"
    context["previews"] = True
    return command_dialog(request, viewer, form, form.command, title, label, path, **context)


def attack_view(form_class: type[AimForm]) -> View:
    @member_view
    def view(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
        if sent_as_it_is(request, viewer, form_class.command_type, key):
            return done(request, viewer)
        return attack(request, viewer, key, form_class)

    return view


def attack(
    request: HttpRequest, viewer: Viewer, key: str, form_class: Callable[..., AimForm]
) -> HttpResponse:
    """The dialog opens on the first foe, with the weapon that a link names or the last one used."""
    table, character = aiming_with(viewer, key)
    lineup = table.fighting()
    if not table.is_fighting(character):
        raise Refusal(f"{character.name} is not in this fight.")
    targets, last = lineup.targets_for(viewer, key), lineup.fight.combatants[key]
    initial: dict[str, Any] = {"level": last.level}
    if "action" in request.GET:
        initial["action"] = request.GET["action"]
    build = partial(form_class, viewer, character, last.action, targets=targets, initial=initial)
    title = f"{character.name} attacks"
    return odds_dialog(request, viewer, build, title, "Attack", "strike.html")
