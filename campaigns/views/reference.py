"""The public pages of each game's rules and terms."""

from typing import Any, NamedTuple

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from msgspec import inspect

from campaigns.game import GAMES, systems
from campaigns.glossary import terms_of
from rules.system import System


class Option(NamedTuple):
    label: str
    default: bool
    presets: list[str]  # The presets that choose this option over the default.


class HouseRule(NamedTuple):
    name: str
    title: str
    description: str
    options: list[Option]


@login_not_required
@require_safe
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "rules/index.html", {"systems": systems().values()})


@login_not_required
@require_safe
def reference(request: HttpRequest, game: str) -> HttpResponse:
    if game not in GAMES:
        raise Http404
    system = GAMES[game].system
    context = {"system": system, "house_rules": house_rules(system), **GAMES[game].reference()}
    return render(request, f"games/{game}/reference.html", context)


@login_not_required
@require_safe
def terms(request: HttpRequest, game: str) -> HttpResponse:
    """The game's glossary, with the term that is named in `?of=` first."""
    if game not in GAMES:
        raise Http404
    system, others = GAMES[game].system, terms_of(game)
    term = others.pop(request.GET.get("of", ""), None)
    context = {
        "frame": "frames/fragment.html" if getattr(request, "htmx", False) else "frames/page.html",
        "title": term.name if term else f"{system.name}'s words",
        "system": system,
        "term": term,
        "others": sorted(others.values(), key=lambda each: each.name.lower()),
    }
    return render(request, "rules/terms.html", context)


def house_rules(system: System[Any, Any]) -> list[HouseRule]:
    """Read from the fields that make a campaign's settings, so that the two cannot differ."""
    struct = inspect.type_info(system.house_rules)
    assert isinstance(struct, inspect.StructType)
    return [_house_rule(system, field) for field in struct.fields]


def _house_rule(system: System[Any, Any], field: inspect.Field) -> HouseRule:
    assert isinstance(field.type, inspect.Metadata), "A house rule must be `explained`."
    words = field.type.extra_json_schema or {}
    labels = (field.type.extra or {}).get("options") or {field.default: str(field.default)}
    chosen = {name: getattr(preset, field.name) for name, preset in system.presets.items()}
    options = [
        Option(
            label,
            value == field.default,
            [n for n in chosen if chosen[n] == value != field.default],
        )
        for value, label in labels.items()
    ]
    return HouseRule(field.name, words["title"], words.get("description", ""), options)
