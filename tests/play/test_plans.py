"""A prepared fight is a plan, which no run uses up or changes."""

import pytest

from campaigns.game import GAMES
from play.combat.lineup import Lineup
from tests.journal.desk import write
from tests.play.games import CASTS
from tests.scenes.maps import Sent, change, make


def prepare(cast, **joining):
    """Two creatures on a scene of their own, each moved to a place."""
    rm, cast.lair = cast.rm, make(cast.rm)
    rm.does("scene-reveal", cast.lair, shape="all")
    cast.creature = cast.campaign.items.filter(kind="creature").order_by("name").first()
    rm.does("fight-new", name="Ambush", creature=cast.creature.thing, number=2, **joining)
    plan = cast.campaign.encounters.get()
    rm.does("fight-scene", plan, scene=cast.lair.key)
    for place, token in enumerate(cast.lair.tokens.all()):
        rm.does("token-move", cast.lair, token, x=35 + 70 * place, y=35)
    return plan


def stored(plan):
    """All that the plan is: its combatants, their sheets, and their tokens."""
    lineup = Lineup.load(plan.campaign.encounters.get(pk=plan.pk))
    creatures = [c for c in lineup.characters.values() if c.kind == "creature"]
    tokens = plan.campaign.scenes.get().tokens.filter(fight=plan.key)
    return lineup.fight, [(c.name, c.data) for c in creatures], list(tokens.values())


def end(cast):
    cast.rm.does("fight-end", cast.fight, blows="drop", effects="end")


def slay(cast, character):
    cast.rm.does("talishar-wound", character, where="physical", amount=99)
    if not cast.campaign.characters.get(pk=character.pk).condition.gone:
        cast.rm.does("talishar-fate", character, ruling="dead")


@pytest.mark.parametrize("game", GAMES)
def test_each_run_has_fresh_creatures_in_their_places(db, game):
    cast = CASTS[game]()
    rm, plan = cast.rm, prepare(cast)
    before, first, runs = stored(plan), f"{cast.creature.name} 1", []
    for _ in range(2):
        rm.does("fight-start", plan)
        run, foe = cast.fight, cast.named(first)
        assert foe.key in run.fight.order
        assert foe.key not in {key for each in (plan, *runs) for key in each.fight.order}
        assert Sent(cast.ana).places[first] == Sent(rm).places[first] == (35, 35)
        assert Sent(rm).text.count(f'data-name=\\"{first}\\"') == 1
        rm.does("token-move", cast.lair, foe.tokens.get(), x=500, y=500)
        change(rm, "combatant", run, foe, conditions="prone", hidden="on")
        assert "A run of it is on" in rm.read("fight", plan)
        end(cast)
        runs.append(run)
        assert stored(plan) == before
    page = rm.read("fight", plan)
    assert "Run 2 times" in page
    for run in runs:
        assert run.get_absolute_url() in page
        assert "The fight ends" in rm.read("fight", run)
    assert cast.ana.get("fight", runs[0]).status_code == 403


def test_editing_the_plan_leaves_its_run_and_undoing_a_start_leaves_the_plan(cast):
    rm, plan = cast.rm, prepare(cast)
    rm.does("fight-start", plan)
    start, run, places = cast.last, cast.fight, Sent(cast.ana).places
    rm.does("fight-add", plan, creature="wolf")
    rm.does("combatant-remove", plan, plan.fight.order[0])
    assert (cast.fight.fight, Sent(cast.ana).places) == (run.fight, places)
    edited = stored(plan)
    change(rm, "undo", start)
    assert stored(plan) == edited
    assert "Run 1 time" not in rm.read("fight", plan)
    assert list(cast.campaign.encounters.unfinished()) == [plan]


def test_a_plan_stands_for_its_unfinished_run(cast):
    plan = prepare(cast)
    for step in ("fight-start", "fight-start", "fight-pause"):
        cast.rm.does(step, plan)
    assert Sent(cast.rm).panels["desk"].count("Ambush</a>") == 1
    cast.rm.does("fight-start", plan)
    cast.rm.does("fight-end", plan)
    assert [each.status for each in cast.campaign.encounters.all()] == ["prepared", "ended"]


def test_an_npc_has_a_place_in_every_run_until_they_die_or_change_sides(cast):
    rm = cast.rm
    odo, vex = (cast.add(rm, name, cast.sheet(cast.fighter), npc=True) for name in ("Odo", "Vex"))
    plan = prepare(cast, others=[odo.key, vex.key])
    before, place = stored(plan), odo.tokens.get().point
    for _ in range(2):
        rm.does("fight-start", plan)
        assert Sent(cast.ana).places["Odo"] == place
        rm.does("token-move", cast.lair, odo.tokens.get(fight=cast.fight.key), x=900, y=900)
        change(rm, "combatant", cast.fight, odo, hidden="on")
        end(cast)
    slay(cast, odo)
    rm.does("companions", who=vex.key, player=cast.ana.member.key)
    assert "Dead, so left out" in rm.read("fight", plan)
    rm.does("fight-start", plan)
    combatants = cast.fight.fight.combatants
    assert (odo.key in combatants, combatants[vex.key].side) == (False, "party")
    assert "Left out, having died: Odo" in Sent(rm).text
    assert "Left out" not in Sent(cast.ana).text
    assert "Vex" in Sent(cast.ana).places
    assert stored(plan) == before


def test_links_and_search_lead_to_the_plan_during_and_after_a_run(cast):
    rm, plan = cast.rm, prepare(cast)
    for step in ("fight-start", "fight-end"):
        rm.does(step, plan)
        page = write(rm, f"After {step}", "[[Ambush]] ![[Ambush]]")
        text = rm.read("page-beside", page)
        assert rm.url("fight-start", plan) in text
        assert cast.creature.name in text
        assert plan.get_absolute_url() in rm.read("search", q="Ambush")


def test_a_fight_that_had_no_plan_leads_to_its_summary_and_can_be_run_again(cast):
    """So is one that was fought before there were plans."""
    rm = cast.rm
    rm.does("fight-new", name="Brawl", creature="goblin", number=2, verb="start")
    fought, page, fresh = cast.fight, write(rm, "Inn", "[[Brawl]]"), cast.named("Goblin 1").sheet
    slay(cast, cast.named("Goblin 1"))
    end(cast)
    assert f'href="{fought.get_absolute_url()}"' in rm.read("page", page)
    assert "Fallen: Goblin 1" in rm.read("fight", fought)
    for _ in range(2):
        rm.does("fight-again", fought)
        assert cast.named("Goblin 1").key in cast.fight.fight.order
        assert cast.named("Goblin 1").sheet == fresh
        end(cast)
    assert "Run 3 times" in rm.read("fight", cast.campaign.encounters.plans().get())
