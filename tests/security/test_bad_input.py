"""Ordinary mistakes, sent by someone who may send the form, get an answer and never a crash."""

from urllib.parse import urlencode

import pytest

from campaigns.game import GAMES
from tests.security.routes import OWNER, RM, form, share_of
from tests.security.world import HTMX, Database, undone

BAD = {"NUL": "a\x00b", "huge": "9" * 30, "long": "word " * 5000}
# What views read from a request beside their forms' fields.
BUTTONS = ("verb", "ruling", "action", "to", "turns", "through", "preset", "role", "once")
QUERIES = ("page", "before", "after", "have", "item", "skill", "spell", "track", "q", "night")


def forms_of(world):
    """Its share of the routes, and the shared ones whose fields come from the game."""
    game = GAMES[world.game]
    yield from (route for route in share_of(world.game) if route.post)
    yield from (form("item-new", RM, kind.slug) for kind in game.kinds)
    for section in game.sections:
        held = getattr(world.hero.sheet, section.field)
        item = next(iter(held)) if isinstance(held, dict) and not section.kind else ""
        yield form("sheet-edit", OWNER, f"{{hero}} {section.field}", query=f"item={item}")


def rounds(good, typed):
    yield "empty", {}
    yield "unknown keys", dict.fromkeys([*good, *BUTTONS, "colour"], "zzz")
    yield "NUL everywhere", dict.fromkeys([*good, *BUTTONS], BAD["NUL"])
    if typed:
        for name, value in BAD.items():
            yield f"{name} typed", good | dict.fromkeys(typed, value)


@pytest.mark.slow
def test_a_form_takes_bad_input_or_says_why_not(world):
    faults, database = [], Database()
    for route in forms_of(world):
        client, filled = world.client_for(route.post), world.form_of(route)
        typed = filled.typed - {"faces"}
        for name, data in rounds(world.data(route, filled), typed):
            with undone(client):
                answer = client.post(world.url(route), data, headers=HTMX)
                refused = answer.status_code == 422
                # A draft keeps what was typed into it, right or wrong.
                if refused and not route.name.endswith("-draft") and not database.is_unchanged():
                    faults.append(f"{route}, {name}: refused, but wrote")
            if answer.status_code >= 500 or (refused and not answer.text.strip()):
                faults.append(f"{route}, {name}: {answer.status_code} {answer.exc_info}")
    assert not faults, "\n".join(faults)


def test_a_page_takes_an_odd_query_string(world):
    faults = []
    for route in (each for each in share_of(world.game) if each.get):
        client, names = world.client_for(route.get), [*world.form_of(route).values, *QUERIES]
        for name in ("NUL", "huge"):
            query = urlencode(dict.fromkeys(names, BAD[name]))
            answer = client.get(f"{world.url(route)}&{query}")
            if answer.status_code >= 500:
                faults.append(f"{route}, {name}: {answer.exc_info}")
    assert not faults, "\n".join(faults)
