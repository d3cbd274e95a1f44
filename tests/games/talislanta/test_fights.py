import pytest

from campaigns.models import Campaign
from talishar_site.benchmark.sweep.forms import Filled
from tests.games.talislanta.test_rolls import odds


def hit_points(cast, character):
    return cast.sheet(character).hit_points.current


def strike(cast, **more):
    sabre = {"action": "weapon:sabre", "targets": cast.robber.key}
    cast.ana.does("talislanta-attack", cast.guard, **sabre | more)


def test_a_blow_s_damage_waits_for_the_gm_to_accept_or_change(skirmish, faces):
    faces(1)
    strike(skirmish)
    assert skirmish.last.report.verdict == "Partial success: 3 damage"
    assert hit_points(skirmish, skirmish.robber) == 14
    assert "would take 3 damage" in skirmish.rm.read("table")
    assert "would take" not in skirmish.ana.read("table")
    skirmish.rm.does("talislanta-damage", skirmish.robber, points=5)
    assert hit_points(skirmish, skirmish.robber) == 9
    assert "No damage" in skirmish.rm.is_refused(
        "talislanta-ruling", skirmish.robber, ruling="accept"
    )


def test_a_second_blow_that_lands_while_the_first_is_changed_still_waits(skirmish, faces):
    faces(1)
    strike(skirmish)
    change = Filled(skirmish.rm.get("talislanta-damage", skirmish.robber).text).values
    faces(1)
    blow = {"action": "weapon:sabre", "targets": skirmish.robber.key, "overrule": ""}
    skirmish.rm.does("talislanta-attack", skirmish.guard, **blow)
    skirmish.rm.does("talislanta-damage", skirmish.robber, **change | {"points": 5})

    assert hit_points(skirmish, skirmish.robber) == 9
    assert skirmish.sheet(skirmish.robber).suggested_damage == 3


def test_damage_that_came_off_at_once_can_be_amended(skirmish, faces):
    Campaign.objects.update(house_rules={"damage": "at once"})
    faces(10)
    strike(skirmish)
    assert hit_points(skirmish, skirmish.robber) == 14 - 7
    skirmish.rm.does("overrule", skirmish.last, result="3")
    assert hit_points(skirmish, skirmish.robber) == 14 - 3


def test_odds_count_the_target_s_defence_unless_its_dice_are_hidden(skirmish):
    assert odds(skirmish.ana.read("talislanta-attack", skirmish.guard)) == [0, 0, 25, 45, 30]
    Campaign.objects.update(hide_creature_dice=True)
    assert odds(skirmish.ana.read("talislanta-attack", skirmish.guard)) == [0, 0, 15, 45, 40]
    assert odds(skirmish.rm.read("talislanta-attack", skirmish.guard)) == [0, 0, 25, 45, 30]


def test_a_round_is_six_seconds_and_the_attack_can_be_repeated(skirmish, faces):
    clock = skirmish.campaign.clock
    assert "not Keshet's turn" in skirmish.ben.is_refused(
        "talislanta-attack", skirmish.thief, action="unarmed", targets=skirmish.robber.key
    )
    faces(1, 1, 20)  # Dravo misses. The robber picks him, and rolls.
    strike(skirmish, penalty=10)
    skirmish.rm.does("round-creatures")
    skirmish.rm.does("talislanta-ruling", skirmish.guard, ruling="accept")
    assert hit_points(skirmish, skirmish.guard) == 20 - (5 - 3)
    skirmish.ben.does("end-turn", skirmish.thief)
    assert "declares" not in skirmish.ana.read("table")
    skirmish.rm.does("round-new")
    assert skirmish.campaign.clock == clock + 6
    assert "Sabre on Toll robber" in skirmish.ana.read("table")


def test_down_dead_revived_and_rested(cast):
    cast.rm.does("talislanta-wound", cast.guard, amount=25, verb="damage")
    assert "is down" in cast.ana.is_refused("talislanta-check", cast.guard, ability="CON")
    cast.rm.does("talislanta-ruling", cast.guard, ruling="dead")
    assert "Revive" in cast.rm.read("talislanta-wound", cast.guard)
    cast.rm.does("talislanta-ruling", cast.guard, ruling="revived")
    cast.rm.does("talislanta-wound", cast.guard, amount=2, verb="heal")
    cast.rm.does("talislanta-rest", who=cast.guard.key, points=4)
    assert hit_points(cast, cast.guard) == 7
    assert cast.ana.post("talislanta-wound", cast.guard, amount=9, verb="heal").status_code == 403


@pytest.mark.parametrize(("choice", "left"), [("land", 0), ("drop", 4)])
def test_one_whom_a_waiting_blow_would_fell_does_not_act(skirmish, faces, choice, left):
    gm, robber = skirmish.rm, skirmish.robber
    gm.does("talislanta-wound", robber, amount=10)
    faces(15)
    strike(skirmish)
    assert "Creatures act" not in gm.read("table")
    assert "must first rule on the blow" in gm.is_refused("round-creatures")
    assert "could fell Toll robber" in gm.is_refused("fight-end", skirmish.fight)
    gm.does("fight-end", skirmish.fight, blows=choice)
    assert hit_points(skirmish, robber) == left
    assert "will rule" not in skirmish.ana.read("table")
