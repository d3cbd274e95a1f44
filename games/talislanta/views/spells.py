from django.http import HttpRequest, HttpResponse

from campaigns.access import member_view
from campaigns.command_views import submit
from campaigns.responses import dialog, done
from campaigns.viewer import Viewer
from common.forms import posted
from games.talislanta.combat import CastSpell
from play import calls
from play.access import playing
from play.forms import TargetForm
from rules.refusal import Refusal
from rules.talislanta import spells


@member_view
def cast(request: HttpRequest, viewer: Viewer, key: str) -> HttpResponse:
    """In a fight, it takes the caster's turn."""
    table, character = playing(viewer, key)
    known = request.GET.get("spell", "")
    if (spell := character.sheet.spells.get(known)) is None:
        raise Refusal(f"{character.name} knows no such spell.")
    aimed, hostile = bool(spell.terms), bool(spell.damage)
    form = TargetForm(viewer, table, character, aimed=aimed, hostile=hostile, data=posted(request))
    if form.is_valid():
        command = CastSpell(key, known, form.target.key if form.target else "")
        if submit(request, viewer, form, command):
            return done(request, viewer)
    return dialog(
        request,
        viewer,
        form,
        f"{character.name} casts {spell.name}",
        "Cast",
        "games/talislanta/cast.html",
        lead=spell.description,
        spell=spell,
        prospect=calls.prospect(table, viewer, character, spells.ask_to_cast(spell)),
    )
