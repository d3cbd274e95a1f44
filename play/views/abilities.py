"""The dialog for using gear, or another ability that has a save or no roll."""

from functools import partial

from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.viewer import Viewer
from characters.models import Character
from common.forms import previewed
from play import abilities
from play.access import aiming_with, present_among
from play.aim_forms import TargetForm
from play.views.moves import command_dialog
from rules.abilities.results import Healing
from rules.refusal import Refusal


@member_view
def use(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    table, character = aiming_with(viewer, key)
    abilities.tactics_of(viewer)
    action = request.GET.get("thing", "")
    if (ability := character.sheet.ability(action)) is None:
        raise Refusal(f"{character.name} no longer has that.")
    form = previewed(request, partial(TargetForm, viewer, character, ability, rolls=False))

    is_aimed = "target" in form.fields
    patients = []
    if any(isinstance(r, Healing) and r.to == "target" for r in ability.results):
        keys = (is_aimed and form["target"].value()) or [key]
        seen = dict.fromkeys([character, *present_among(viewer, keys)])
        patients = [(each, _is_whole(each)) for each in seen if each.key in keys]

    def command() -> abilities.UseAbility:
        chosen = form["target"].data if is_aimed else []
        return abilities.UseAbility(key, action, chosen, form.where)

    return command_dialog(
        request,
        viewer,
        form,
        command,
        f"{character.name} uses {ability.name}",
        "Use it",
        "play/use.html",
        ability=ability,
        action=action,
        patients=patients,
        takes_turn=table.is_fighting(character) and not ability.is_free,
        previews=ability.touches_targets,
        character=character,
    )


def _is_whole(character: Character) -> bool:
    return all(vital.current >= vital.full for vital in character.vitals)
