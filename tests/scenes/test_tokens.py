"""Tokens and pins: who sees them, who moves them, and how they follow a fight."""

import re
from math import dist

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaigns.game import GAMES
from tests.journal.desk import Editor, write
from tests.play.games import CASTS
from tests.scenes.maps import Sent, change, lit, make, press_undo, put, reveal


def test_a_move_lands_on_a_square_and_stays_out_of_the_log(cast):
    scene = lit(cast.rm)
    token, length = put(cast.rm, scene, 1, 1, who=cast.fighter.key), cast.campaign.length
    cast.ana.does("token-move", scene, token, x=150.4, y=279)
    assert Sent(cast.ben).places == {"Brann": (175, 245)}
    cast.ana.does("token-move", scene, token, x=-50, y=9000)
    assert Sent(cast.ben).places == {"Brann": (35, 1365)}
    change(cast.rm, "token", scene, token, size=2)
    cast.ana.does("token-move", scene, token, x=150, y=279)
    assert Sent(cast.ben).places == {"Brann": (140, 280)}
    assert cast.campaign.length == length


@pytest.mark.parametrize("kind", ["rows", "columns"])
def test_hexes_have_six_neighbours_a_cell_away(cast, kind):
    scene = lit(cast.rm)
    cast.rm.does("scene-grid", scene, kind=kind, cell=100, x=13, y=-7, scale=2, unit="m")
    token = put(cast.rm, scene, 700, 700, label="A cart")
    x, y = centre = Sent(cast.ana).places["A cart"]
    landed = set()
    for dx, dy in ((9, 2), (6, 7), (2, 9), (-2, 9), (-6, 7), (-9, 2)):
        for sign in (10, -10):
            cast.rm.does("token-move", scene, token, x=x + sign * dx, y=y + sign * dy)
            landed.add(scene.tokens.get().point)
    assert [dist(centre, each) for each in landed] == pytest.approx([100] * 6, abs=1.5)


def test_players_move_their_own_and_those_lent_to_them(cast):
    scene = lit(cast.rm)
    brann = put(cast.rm, scene, 35, 35, who=cast.fighter.key)
    cart = put(cast.rm, scene, 105, 35, label="A cart")

    def ben_moves():
        moves = [cast.ben.post("token-move", scene, each, x=500, y=500) for each in (brann, cart)]
        offered = ["data-movable" in row for row in Sent(cast.ben).rows.values()]
        assert [move.status_code == 204 for move in moves] == offered
        return offered

    assert ben_moves() == [False, False]
    change(cast.rm, "token", scene, cart, borrower=cast.ben.member.key)
    assert ben_moves() == [False, True]
    holders = {"player": cast.ana.member.key, "borrower": cast.ben.member.key}
    cast.rm.does("sheet-holders", cast.fighter, **holders)
    assert ben_moves() == [True, True]


def test_one_who_walks_into_the_fog_is_seen_only_by_their_own_player(cast):
    scene = make(cast.rm)
    reveal(cast.rm, scene, 0, 0, 200, 200)
    cast.rm.does("scene-show", scene)
    token = put(cast.rm, scene, 35, 35, who=cast.fighter.key)
    cast.ana.does("token-move", scene, token, x=455, y=35)
    assert (Sent(cast.ana).places, Sent(cast.ben).places) == ({"Brann": (455, 35)}, {})


@pytest.mark.parametrize("game", GAMES)
def test_a_prepared_fight_brings_up_its_scene_with_everyone_in_place(db, game):
    cast = CASTS[game]()
    rm, scene = cast.rm, make(cast.rm)
    rm.does("scene-reveal", scene, shape="all")
    creature = cast.campaign.items.filter(kind="creature").order_by("name").first()
    rm.does("fight-new", name="Ambush", creature=creature.name.lower(), number=2)
    fight = cast.campaign.encounters.get()
    rm.does("fight-scene", fight, scene=scene.key)
    foe = cast.named(f"{creature.name} 1")
    rm.does("token-move", scene, foe.tokens.get(), x=35, y=35)
    assert not Sent(cast.ana).has_scene

    rm.does("fight-start", fight)
    fight, foe, places = cast.fight, cast.named(foe.name), Sent(cast.ana).places
    assert places.keys() == {each.name for each in cast.campaign.characters.all()}
    assert len(set(places.values())) == len(places) == 4
    assert places[foe.name] == (35, 35)

    rm.does("round-new")
    hero = cast.ana.member.characters.get()
    while cast.fight.fight.order[0] != hero.key:
        rm.does("combatant-move", fight, cast.fight.fight.order[0], to="last")
    sent = Sent(cast.ana)
    assert f'data-character="{foe.key}"' in sent.rows[foe.name]
    up = f'data-current="{hero.key}" data-targets="[^"]*{foe.key}'
    assert re.search(up, sent.panels["order"])
    assert cast.ana.url(f"{game}-attack", hero) in sent.panels["order"]
    assert "-attack" not in Sent(cast.ben).text


def test_a_fights_tokens_come_and_go_with_it_and_with_undo(cast):
    def seen():
        return sorted(Sent(cast.ana).places)

    lit(cast.rm)
    cast.rm.does("fight-new", creature="goblin", number=2, verb="start")
    fight, everyone = cast.fight, ["Brann", "Goblin 1", "Goblin 2", "Ilva"]
    assert seen() == everyone
    places = Sent(cast.ana).places

    cast.rm.does("fight-add", fight, creature="wolf")
    assert seen() == [*everyone, "Wolf"]
    cast.rm.does("undo", cast.last)
    assert seen() == everyone
    for leaving in (["combatant-remove", fight, cast.named("Goblin 2")], ["fight-end", fight]):
        cast.rm.does(*leaving)
        assert "Goblin 2" not in seen()
        cast.rm.does("undo", cast.last)
        assert Sent(cast.ana).places == places
    cast.rm.does("fight-end", fight)
    assert seen() == ["Brann", "Ilva"]


def test_a_hidden_combatant_has_a_hidden_token(cast):
    lit(cast.rm)
    cast.rm.does("fight-new", creature="goblin", verb="start")
    before = Sent(cast.ana).panels
    cast.rm.does("fight-add", cast.fight, creature="ogre", hidden="on")
    assert Sent(cast.ana).panels == before
    assert "lurking" in Sent(cast.rm).rows["Ogre"]

    cast.rm.does("combatant", cast.fight, cast.named("Ogre"), side="foes")
    assert "Ogre" in Sent(cast.ana).places
    cast.rm.does("undo", cast.last)
    assert "Ogre" not in Sent(cast.ana).places


def test_an_npc_who_hides_through_a_fight_is_not_given_away_by_its_end(cast):
    spy = cast.add(cast.rm, "The spy", cast.sheet(cast.fighter), npc=True)
    put(cast.rm, lit(cast.rm), 35, 35, who=spy.key)
    cast.rm.does("fight-new", creature="goblin", verb="start")
    cast.rm.does("fight-add", cast.fight, others=spy.key, hidden="on")
    assert "The spy" not in Sent(cast.ana).places
    cast.rm.does("fight-end", cast.fight)
    assert "The spy" not in Sent(cast.ana).places


def test_a_pin_follows_its_pages_name_and_secrecy(cast):
    scene, page = lit(cast.rm), write(cast.rm, "The well", audience="secret")
    put(cast.rm, scene, 123, 456, leads_to=f"page:{page.key}")
    assert Sent(cast.ana).places == {}

    assert Editor(cast.rm, page).save(
        title="The pit", audience="private", readers=cast.ana.member.key
    )
    assert (Sent(cast.ana).places, Sent(cast.ben).places) == ({"The pit": (123, 456)}, {})
    assert page.key in Sent(cast.ana).rows["The pit"]


def test_a_new_pin_stands_clear_of_what_is_there(cast):
    scene = lit(cast.rm)
    put(cast.rm, scene, 175, 245, who=cast.fighter.key)
    for title, x, y in (("The well", 140, 210), ("The gate", 503, 611)):
        cast.rm.does("pin-new", scene, leads_to=f"page:{write(cast.rm, title).key}", x=x, y=y)
    places = Sent(cast.ana).places
    assert 70 <= dist(places["The well"], places["Brann"]) < 140
    assert places["The gate"] == (503, 611)


def test_a_pin_to_a_scene_appears_once_that_has_been_shown(cast):
    town, world = make(cast.rm, name="Town"), lit(cast.rm, name="World")
    put(cast.rm, world, 9, 9, leads_to=f"scene:{town.key}")
    assert Sent(cast.ana).places == {}
    cast.rm.does("scene-show", town)
    cast.rm.does("scene-show", world)
    assert town.get_absolute_url() in Sent(cast.ana).rows["Town"]


def test_a_removed_token_is_brought_back_by_undo(cast):
    scene = lit(cast.rm)
    token = put(cast.rm, scene, 105, 35, label="A cart")
    cast.rm.does("token", scene, token, verb="remove")
    assert Sent(cast.ana).places == {}
    press_undo(cast.rm, scene)
    assert Sent(cast.ana).places == {"A cart": (105, 35)}


def test_anyone_pings_and_only_the_rm_turns_everyones_view(cast):
    scene = lit(cast.rm)
    cast.ana.does("scene-ping", scene, x=10, y=20)
    cast.rm.does("scene-look", scene, x=30, y=40, span=500)
    assert cast.ana.post("scene-look", scene, x=1, y=1, span=500).status_code == 403
    signals = [(each["by"], each["x"], each["span"]) for each in Sent(cast.ben).signals]
    assert signals == [("Ana", 10, 0), ("Rae", 30, 500)]


def test_queries_do_not_grow_with_tokens(cast):
    scene = lit(cast.rm)
    brann = put(cast.rm, scene, 35, 35, who=cast.fighter.key)
    cast.rm.does("fight-new", creature="goblin", verb="start")

    def counts():
        put(cast.rm, scene, 9, 9, leads_to=f"page:{write(cast.rm, str(scene.tokens.count())).key}")
        with CaptureQueriesContext(connection) as moving:
            cast.ana.does("token-move", scene, brann, x=200, y=200)
        with CaptureQueriesContext(connection) as looking:
            Sent(cast.ana)
        return len(moving), len(looking)

    few = counts()
    cast.rm.does("fight-add", cast.fight, creature="wolf", number=12)
    assert counts() == few
