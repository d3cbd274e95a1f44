"""What the RM has hidden stays hidden, on the map and in the turn order alike."""

import pytest

from campaigns.game import GAMES
from common.glyphs import icon
from tests.play.games import CASTS
from tests.scenes.maps import Sent, change, lit, make, press_undo, put, tiles_of


@pytest.fixture(params=GAMES)
def table(db, request):
    """A cast in one game, with a fight against one creature prepared."""
    cast = CASTS[request.param]()
    cast.hero, cast.friend = (p.member.characters.get() for p in (cast.ana, cast.ben))
    cast.party = {cast.hero.name, cast.friend.name}
    cast.creature = cast.campaign.items.filter(kind="creature").order_by("name").first().name
    cast.rm.does("fight-new", name="Ambush", creature=cast.creature.lower())
    cast.ambush, cast.foe = cast.campaign.encounters.get(), cast.named(cast.creature)
    return cast


def seen(person):
    """On the map. Any foe who is not there must be nowhere in what they are sent."""
    sent = Sent(person)
    for character in person.member.campaign.characters.existing():
        if character.kind != "player" and character.name not in sent.places:
            assert character.name not in sent.text
    return set(sent.places)


def seen_on_the_map(cast):
    return set(Sent(cast.ana).places)


def hidden_in(cast, fight):
    combatants = cast.campaign.encounters.get(pk=fight.pk).fight.combatants
    return {key for key, each in combatants.items() if each.hidden}


def undo(cast, entry):
    change(cast.rm, "undo", entry)


def spy_on(cast, scene, **how):
    spy = cast.add(cast.rm, "The spy", cast.sheet(cast.fighter), npc=True)
    return spy, put(cast.rm, scene, 35, 35, who=spy.key, **how)


def test_a_prepared_fight_added_hidden_starts_hidden_and_nothing_else_does(table):
    rm, scene = table.rm, lit(table.rm)
    change(rm, "token-new", scene, fight=table.ambush.key, hidden="on")
    assert set(Sent(rm).places) == {table.foe.name}
    assert hidden_in(table, table.ambush) == {table.foe.key}
    for step in ("fight-start", "fight-pause", "fight-start"):
        rm.does(step, table.ambush)
        assert seen(table.ana) == table.party

    change(rm, "token", scene, table.named(table.creature).tokens.get(), hidden="")
    assert seen(table.ana) == {*table.party, table.foe.name}
    assert table.foe.name in Sent(table.ana).panels["order"]


def test_a_marker_comes_alone_and_is_all_that_its_tick_hides(table):
    rm, scene = table.rm, lit(table.rm)
    change(rm, "token-new", scene, label="A trap", hidden="on")
    assert set(Sent(rm).places) == {"A trap"}
    rm.does("fight-start", table.ambush)
    assert seen(table.ana) == {*table.party, table.foe.name}

    foe = table.named(table.creature)
    rm.does("token", scene, foe.tokens.get(), verb="remove")
    change(rm, "token-new", scene, label="A cart")
    assert seen_on_the_map(table) == {*table.party, "A cart"}
    rm.does("fight-pause", table.ambush)
    rm.does("fight-start", table.ambush)
    rm.does("fight-scene", table.fight, scene=scene.key)
    assert seen_on_the_map(table) == {*table.party, "A cart"}
    change(rm, "token-new", scene, who=foe.key)
    assert table.foe.name in seen_on_the_map(table)


def test_a_token_and_its_combatant_are_hidden_and_shown_together(table):
    rm, scene = table.rm, lit(table.rm)
    rm.does("fight-start", table.ambush)
    fight, foe = table.fight, table.named(table.creature)
    token = foe.tokens.get()

    def is_hidden():
        on_the_map = foe.name not in seen_on_the_map(table)
        assert on_the_map == (foe.name not in Sent(table.ana).panels["order"])
        assert on_the_map == rm.get("token", scene, token).context["form"]["hidden"].value()
        return on_the_map

    ways = [["token", scene, token], ["combatant", fight, foe]]
    for hide, show in (ways, ways[::-1]):
        change(rm, *hide, hidden="on")
        assert is_hidden()
        undo(table, table.last)
        assert not is_hidden()
        change(rm, *hide, hidden="on")
        change(rm, *show, hidden="")
        assert not is_hidden()
        undo(table, table.last)
        assert is_hidden()
        change(rm, *show, hidden="")
    change(rm, "token", scene, token, hidden="on")
    press_undo(rm, scene)
    assert not is_hidden()


@pytest.mark.parametrize("known", [False, True])
def test_undoing_a_start_takes_back_its_scene_and_its_tokens(table, known):
    rm, ana, lair, town = table.rm, table.ana, make(table.rm, name="Lair"), lit(table.rm)
    rm.does("scene-reveal", lair, shape="all")
    change(rm, "scene-edit", lair, known="on" * known)
    rm.does("fight-scene", table.ambush, scene=lair.key)
    waiting = list(lair.tokens.values())
    for _ in range(2):
        rm.does("fight-start", table.ambush)
        assert (table.campaign.scene, seen(ana)) == (lair.key, {*table.party, table.foe.name})
        undo(table, table.last)
        assert table.campaign.scene == town.key
        answers = [ana.get("scene", lair), *tiles_of(ana, lair).values()]
        assert {each.status_code for each in answers} == {200 if known else 404}
        assert list(lair.tokens.values()) == waiting


def test_undoing_a_start_leaves_what_the_rm_has_since_shown_or_put_out_of_reach(cast):
    rm, lair, town = cast.rm, make(cast.rm), lit(cast.rm)
    rm.does("fight-new", creature="goblin")
    rm.does("fight-scene", fight := cast.campaign.encounters.get(), scene=lair.key)
    rm.does("fight-start", fight)
    change(rm, "scene-edit", town, known="")
    undo(cast, cast.last)
    assert not Sent(cast.ana).has_scene

    rm.does("fight-start", fight)
    start, road = cast.last, lit(rm)
    undo(cast, start)
    assert list(cast.campaign.scenes.filter(known=True)) == [road]
    assert cast.campaign.scene == road.key


@pytest.mark.parametrize("late", [False, True])
def test_one_whose_token_is_hidden_joins_a_fight_hidden(cast, late):
    spy, _ = spy_on(cast, lit(cast.rm), hidden="on")
    cast.rm.does("fight-new", creature="goblin", verb="start", others=[] if late else spy.key)
    if late:
        cast.rm.does("fight-add", cast.fight, creature="wolf", others=spy.key)
    assert hidden_in(cast, cast.fight) == {spy.key}
    assert "The spy" not in seen(cast.ana)


def test_showing_a_scene_in_a_fight_hides_the_combatant_and_not_the_other_way(cast):
    spy, _ = spy_on(cast, lair := make(cast.rm), hidden="on")
    lit(cast.rm)
    cast.rm.does("fight-new", creature="goblin", verb="start", others=spy.key)
    assert "The spy" in seen(cast.ana)
    cast.rm.does("scene-show", lair)
    assert hidden_in(cast, cast.fight) == {spy.key}


def test_undoing_something_else_shows_nobody_who_was_hidden_since(cast):
    spy, token = spy_on(cast, scene := lit(cast.rm))
    cast.rm.does("fight-new", creature="goblin", verb="start", others=spy.key)
    start, fight = cast.last, cast.fight
    cast.rm.does("fight-end", fight)
    change(cast.rm, "token", scene, token, hidden="on")
    undo(cast, cast.last)
    assert hidden_in(cast, fight) == {spy.key}
    undo(cast, start)
    assert not cast.campaign.fight
    assert "The spy" not in Sent(cast.ana).places


def test_one_hidden_in_a_plan_stays_so_when_a_run_is_undone_and_started_again(table):
    lit(table.rm)
    table.rm.does("fight-start", table.ambush)
    start = table.last
    change(table.rm, "combatant", table.ambush, table.foe, hidden="on")
    undo(table, start)
    table.rm.does("fight-start", table.ambush)
    assert hidden_in(table, table.ambush) == {table.foe.key}
    assert seen_on_the_map(table) == table.party


def test_undoing_an_end_takes_back_what_it_did_to_tokens(cast):
    spy, _ = spy_on(cast, scene := lit(cast.rm))
    cast.rm.does("fight-new", creature="goblin", verb="start")
    cast.rm.does("fight-add", cast.fight, others=spy.key, hidden="on")
    before = list(scene.tokens.values())
    cast.rm.does("fight-end", cast.fight)
    assert list(scene.tokens.values()) != before
    undo(cast, cast.last)
    assert list(scene.tokens.values()) == before


def test_a_hero_who_hides_through_a_fight_is_still_seen_only_by_their_player(cast):
    scene = lit(cast.rm)
    cast.rm.does("fight-new", creature="goblin", verb="start")
    change(cast.rm, "combatant", cast.fight, cast.fighter, hidden="on")
    cast.rm.does("fight-end", cast.fight)
    assert [set(Sent(each).places) for each in (cast.ana, cast.ben)] == [
        {"Brann", "Ilva"},
        {"Ilva"},
    ]
    change(cast.rm, "token", scene, cast.fighter.tokens.get(), hidden="")
    assert "Brann" in Sent(cast.ben).places


@pytest.mark.parametrize("hidden", [False, True])
def test_the_rm_can_tell_one_who_waits_from_one_who_will_stay_hidden(cast, hidden):
    rm, scene = cast.rm, lit(cast.rm)
    rm.does("fight-new", creature="goblin")
    change(rm, "token-new", scene, fight=cast.campaign.encounters.get().key, hidden="on" * hidden)
    in_the_list, on_the_map = Sent(rm).rows["Goblin"].split('<span class="face')
    assert ("Stays hidden when" in in_the_list, "Shows when" in in_the_list) == (hidden, not hidden)
    for part in (in_the_list, on_the_map):
        assert (icon("eye-off") in part, icon("hourglass") in part) == (hidden, not hidden)
    rm.does("fight-start", cast.campaign.encounters.get())
    assert ("Goblin" in Sent(cast.ana).places) != hidden
    assert icon("hourglass") not in Sent(rm).rows["Goblin"]
