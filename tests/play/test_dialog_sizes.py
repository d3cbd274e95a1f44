"""No dialog of play grows with the catalogue or with the number of NPCs."""

import pytest
from msgspec import structs

from campaigns.game import GAMES
from characters import catalogue
from characters.models import Character
from tests.play.games import CASTS, routes_of
from tests.play.test_defaults import castings, route_to, teach

SHARED = ["call", "effects", "give", "fight-new", "clock", "stash", "shops"]


def grow(cast, numbers):
    campaign, game = cast.campaign, GAMES[cast.game]
    models = {game.kind_of(thing).slug: thing for thing in game.starter}.values()
    named = [{"key": f"more {n:03}", "name": f"More {n:03}"} for n in numbers]
    catalogue.stock(campaign, [structs.replace(m, **each) for m in models for each in named])
    Character.objects.bulk_create(
        Character(
            campaign=campaign, kind="npc", status="active", name=each["name"], data=cast.user.data
        )
        for each in named
    )


def sizes(cast):
    dialogs = [(name, (), {}) for name in SHARED]
    for name, parameters in routes_of(cast.game):
        dialogs.append((name, [cast.user] * (len(parameters) - 1), {}))
    for thing in castings(cast):
        name, query = route_to(cast, thing)
        dialogs.append((name, [cast.user], query))
    dialogs += [(name, [cast.user], {"thing": "gear:antidote"}) for name in ("use", "hand-over")]
    answers = ((each, cast.rm.get(each[0], *each[1], **each[2])) for each in dialogs)
    return {str(each): len(page.content) for each, page in answers if page.status_code == 200}


@pytest.mark.parametrize("game", CASTS)
def test_no_dialog_grows(db, game):
    cast = CASTS[game]()
    cast.game, cast.user = game, cast.ben.member.characters.get()
    teach(cast, *castings(cast))
    cast.rm.does("give", item=cast.campaign.items.get(name="Antidote").key, to=cast.user.key)
    grow(cast, range(70))
    before = sizes(cast)
    grow(cast, range(70, 140))
    assert len(before) > 15
    assert {name: size for name, size in sizes(cast).items() if size > before[name] + 200} == {}
