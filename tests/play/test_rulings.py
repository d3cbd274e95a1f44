"""A ruling or an undo leaves the table as if it had been so, by the examples in our rulings."""

import pytest

from campaigns.game import GAMES
from games.talishar.combat import UsePower
from games.terrisi.spells import CastSpell
from play.combat.rounds import CreaturesAct
from rules.abilities.model import Targets
from rules.talishar.items import Power
from rules.terrisi.items import Spell
from tests.play.brawl import AS_A_HIT, AS_A_MISS, HIT, Brawl
from tests.rules.things import results

pytestmark = pytest.mark.django_db
every_game = pytest.mark.parametrize("game", GAMES)
POISON = {"talishar": 2, "talislanta": 2, "terrisi": 1}  # A round, for 3 rounds.


def on_their_last_legs(game, order="xayb"):
    brawl = Brawl(game, order)
    brawl.weaken("a", 1)
    return brawl


def venomous(game, order="xayb", lays="poisoned", **options):
    brawl = Brawl(game, order, **options)
    brawl.arm("x", lays)
    return brawl, brawl.health("a")


@every_game
def test_the_next_in_order_is_felled_and_that_is_ruled_a_miss(game):
    brawl = on_their_last_legs(game)
    brawl.lay("y", "poisoned")
    whole, blow = brawl.health("y"), brawl.hits("x", "a")
    assert (brawl.turn, brawl.health("y")) == ("y", whole - POISON[game])

    assert brawl.rule(blow, AS_A_MISS[game]) == []
    assert (brawl.turn, brawl.health("a"), brawl.health("y")) == ("a", 1, whole)
    assert brawl.passes(3) == "ayb"
    assert brawl.health("y") == whole - POISON[game]


@pytest.mark.parametrize(("game", "result"), [("talishar", "none"), ("talislanta", "0")])
def test_or_it_is_ruled_to_do_no_damage(game, result):
    brawl = on_their_last_legs(game)
    brawl.rule(brawl.hits("x", "a"), result)
    assert (brawl.turn, brawl.health("a")) == ("a", 1)


@every_game
def test_a_turn_taken_in_their_place_goes_and_comes_back_if_the_ruling_is_undone(game):
    brawl = on_their_last_legs(game, "xbay")
    blow, before_the_gap = brawl.hits("x", "a"), brawl.hits("b", "y")
    in_their_place, unruled, hurt = brawl.hits("y", "b"), brawl.state(), brawl.health("y")
    brawl.rm.is_refused("overrule", blow, result=AS_A_MISS[game])

    assert brawl.rule(blow, AS_A_MISS[game]) == [in_their_place]
    assert (brawl.turn, brawl.health("y")) == ("a", hurt)
    assert not before_the_gap.sequels.exists()
    brawl.undo(brawl.cast.last)
    assert brawl.state() == unruled
    assert brawl.rule(blow, AS_A_MISS[game])
    assert brawl.turn == "a"


@every_game
def test_one_who_is_felled_by_a_ruling_loses_what_they_have_done_since(game):
    brawl = on_their_last_legs(game)
    whole, miss, answer = brawl.health("x"), brawl.misses("x", "a"), brawl.hits("a", "x")

    assert brawl.rule(miss, AS_A_HIT[game]) == [answer]
    assert (brawl.turn, brawl.health("x")) == ("y", whole)


@every_game
def test_what_did_not_rest_on_a_blow_stays(game):
    brawl = Brawl(game)
    whole, blow = brawl.health("a"), brawl.hits("x", "a")
    brawl.wound("a", 1)
    brawl.passes(4)

    assert brawl.rule(blow, AS_A_MISS[game]) == []
    assert (brawl.turn, brawl.health("a")) == ("a", whole - 1)


def test_a_later_wound_that_stopped_at_0_rested_on_the_first():
    brawl = Brawl("talislanta")
    blow, overkill = brawl.hits("x", "a"), brawl.wound("a", 99)
    assert brawl.rule(blow, "FAILURE") == [overkill]


@every_game
def test_undoing_a_fall_by_hand_brings_back_the_turn_that_passed_them_by(game):
    brawl = on_their_last_legs(game)
    wound = brawl.wound("a", 1)
    brawl.passes()
    skip = brawl.cast.last
    assert brawl.turn == "y"

    assert brawl.undo(wound) == [wound, skip]
    assert brawl.passes(2) == "xa"


@every_game
def test_undoing_a_cure_takes_the_turn_that_began_without_the_poison(game):
    brawl = Brawl(game)
    brawl.lay("a", "poisoned")
    brawl.rm.does("effect-lift", brawl.keys["a"], lifted="poisoned")
    cure = brawl.cast.last
    brawl.passes()
    assert len(brawl.undo(cure)) == 2


@every_game
@pytest.mark.parametrize(("order", "turns"), [("xayb", 0), ("xbay", 1), ("axyb", 2), ("xayb", 6)])
def test_a_bite_that_is_ruled_a_miss_gives_back_every_tick(game, order, turns):
    brawl, whole = venomous(game, order)
    brawl.passes(order.index("x"))
    bite = brawl.hits("x", "a")
    brawl.passes(turns)
    if not brawl.turn:
        brawl.new_round()
    assert brawl.effects("a")["poisoned"] < 3

    brawl.rule(bite, AS_A_MISS[game])
    assert (brawl.health("a"), brawl.effects("a")) == (whole, {})


@every_game
def test_a_miss_that_is_ruled_a_bite_ticks_on_the_turn_that_has_begun(game):
    brawl, _ = venomous(game, "xbay")
    miss = brawl.misses("x", "a")
    brawl.hits("b", "y")

    assert brawl.rule(miss, AS_A_HIT[game]) == []
    assert (brawl.turn, brawl.effects("a")) == ("a", {"poisoned": 2})


@every_game
def test_a_stunning_blow_of_the_creatures_is_ruled_a_miss(game):
    brawl, whole = venomous(game, lays="stunned")
    for name in "xy":
        encounter = brawl.cast.fight
        encounter.fight = encounter.fight.changing(brawl.keys[name], targets=(brawl.keys["a"],))
        encounter.save()
    brawl.send(CreaturesAct(), HIT[game])
    second, first = brawl.cast.campaign.entries.order_by("-number")[:2]
    assert brawl.turn == "b"

    assert brawl.rule(first, AS_A_MISS[game]) == [second]
    assert (brawl.turn, brawl.health("a")) == ("a", whole)


def test_a_ruling_names_no_hidden_effect_or_foe():
    brawl = on_their_last_legs("talishar")
    brawl.lay("b", "bleeding", hidden="on")
    brawl.rm.does("combatant", brawl.encounter, brawl.keys["y"], hidden="on", side="foes")
    brawl.lay("y", "poisoned")
    brawl.rule(brawl.hits("x", "a"), "miss")

    seen = brawl.cast.ben.read("table") + brawl.cast.ben.read("history")
    assert (brawl.turn, brawl.effects("b")) == ("a", {"bleeding": 5})
    assert not any(word in seen for word in ("Bleeding", "Poisoned"))


@pytest.mark.parametrize(
    ("game", "route", "answer", "poisoned"),
    [
        ("talislanta", "talislanta-damage", {"points": 0}, False),
        ("talislanta", "talislanta-damage", {"points": 1}, True),
        ("terrisi", "terrisi-hit", {"location": "chest", "wounds": 0}, False),
        ("terrisi", "terrisi-hit", {"location": "chest", "wounds": 1}, True),
        ("terrisi", "terrisi-ruling", {"ruling": "harmless"}, False),
    ],
)
def test_a_blow_that_waits_for_the_gm_poisons_only_if_it_hurts(game, route, answer, poisoned):
    brawl, whole = venomous(game, at_once=False)
    blow = brawl.hits("x", "a")
    brawl.rm.does(route, brawl.keys["a"], **answer)
    assert brawl.health("a") == whole - poisoned * (1 + POISON[game])
    assert brawl.effects("a") == ({"poisoned": 2} if poisoned else {})

    brawl.rule(blow, AS_A_MISS[game])
    assert (brawl.health("a"), brawl.effects("a")) == (whole, {})


def test_a_poisoned_blow_that_landed_at_once_is_ruled_to_do_no_damage():
    brawl, whole = venomous("talislanta")
    brawl.rule(brawl.hits("x", "a"), "0")
    assert (brawl.health("a"), brawl.effects("a")) == (whole, {})


def test_a_killing_bite_that_is_halved_poisons():
    brawl = Brawl("talishar", "abxy")
    brawl.arm("a", "poisoned")
    brawl.weaken("x", 1)
    blow = brawl.hits("a", "x")
    assert brawl.row("x").condition.gone
    brawl.rule(blow, "half")
    assert brawl.effects("x") == {"poisoned": 3}


@pytest.mark.parametrize(("game", "result"), [("talishar", "none"), ("terrisi", "hits-0")])
def test_each_target_of_a_blow_at_several_has_its_own_ruling(game, result):
    brawl = Brawl(game, "abxy")
    brawl.arm("a", "poisoned")
    whole, blow = brawl.health("x"), brawl.hits("a", "xy")
    hurt = brawl.health("y")
    assert f"{brawl.row('x').name} alone" in brawl.rm.read("overrule", blow)

    brawl.rule(blow, f"{result}@{brawl.keys['x']}")
    assert (brawl.health("x"), brawl.effects("x")) == (whole, {})
    assert (brawl.health("y"), brawl.effects("y")) == (hurt, {"poisoned": 3})
    assert brawl.rm.url("overrule", blow) in brawl.rm.read("table")
    for again in (AS_A_MISS[game], f"{result}@{brawl.keys['x']}"):
        brawl.rm.is_refused("overrule", blow, result=again)
    brawl.rule(blow, f"{result}@{brawl.keys['y']}")
    assert (brawl.health("y"), brawl.effects("y")) == (whole, {})


def test_a_miss_at_several_that_hits_each_in_turn_earns_its_xp_once():
    brawl = Brawl("talishar", "abxy")
    miss = brawl.misses("a", "xy")
    for name in "xy":
        brawl.rule(miss, f"hit@{brawl.keys[name]}")
    assert brawl.row("a").sheet.skills["swords"].xp == 10


def test_a_power_on_several_fails_for_one():
    brawl = Brawl("talishar", "bayx")
    lull = Power(
        name="Lull", roll="casting", targets=Targets(number=2), results=results(gives="Asleep")
    )
    brawl.edit("b", powers={"lull": lull})
    targets = [brawl.keys[name] for name in "xy"]
    cast = brawl.send(UsePower(brawl.keys["b"], "power:lull", targets), (6,))
    brawl.rule(cast, f"nobody@{targets[0]}")
    assert (brawl.effects("x"), brawl.effects("y")) == ({}, {"asleep": 3})


def test_a_ruling_on_a_private_spell_reaches_its_target():
    brawl = Brawl("terrisi")
    brawl.rm.does("fight-end", brawl.encounter)
    brawl.weaken("a", 1)
    brawl.edit("b", spells={"knit": Spell(name="Knit", results=results(healing=3))})
    cast = brawl.send(CastSpell(brawl.keys["b"], "knit", "private", [brawl.keys["a"]]), (6,))
    assert brawl.health("a") == 4
    brawl.rule(cast, "Fails")
    assert brawl.health("a") == 1


@every_game
@pytest.mark.parametrize(
    ("how", "turns"),
    [({}, "aybxayb"), ({"hidden": "on"}, "aybxayb"), ({"length": 2}, "aybaybx")],
)
def test_a_stun_on_whoever_is_up_counts_the_turn_that_it_takes(game, how, turns):
    brawl = Brawl(game)
    stun = brawl.lay("x", "stunned", **how)
    assert brawl.passes(7) == turns
    brawl.undo(stun.campaign.entries.filter(kind="effect").get())
    assert (brawl.turn, brawl.effects("x")) == ("x", {})


@every_game
def test_poison_ticks_on_one_who_has_fled_and_ends_with_the_fight(game):
    brawl = Brawl(game)
    whole = brawl.health("a")
    brawl.lay("a", "poisoned")
    brawl.passes()
    brawl.cast.ana.does("flee", brawl.keys["a"])
    for ticks in (1, 2):
        brawl.new_round()
        assert brawl.health("a") == whole - ticks * POISON[game]

    assert "rounds left" in brawl.rm.is_refused("fight-end", brawl.encounter)
    brawl.rm.does("fight-end", brawl.encounter, effects="run")
    assert (brawl.health("a"), brawl.effects("a")) == (whole - 3 * POISON[game], {})


def test_a_foe_who_has_left_suffers_unseen_and_no_round_counts_twice_on_its_return():
    brawl = Brawl("talishar")
    sheet = brawl.cast.talishar_sheet((12, 10, 10))
    brawl.keys["n"] = brawl.cast.add(brawl.rm, "Osk", sheet, npc=True).key
    brawl.rm.does("fight-add", brawl.encounter, others=brawl.keys["n"], side="foes")
    brawl.rm.does("combatant-move", brawl.encounter, brawl.keys["n"], to="last")
    brawl.new_round()  # The round in which a latecomer arrives does not count against them.
    brawl.rm.does("combatant-remove", brawl.encounter, brawl.keys["n"])
    brawl.lay("n", "poisoned")
    brawl.new_round()
    assert brawl.health("n") == 10
    assert "Osk loses" not in brawl.cast.ana.read("table")

    brawl.rm.does("fight-add", brawl.encounter, others=brawl.keys["n"], side="foes")
    brawl.rm.does("combatant-move", brawl.encounter, brawl.keys["n"], to="last")
    brawl.new_round()
    assert brawl.health("n") == 8


@every_game
def test_a_number_given_to_an_open_ended_effect_is_rounds(game):
    brawl = Brawl(game)
    brawl.lay("a", "frightened", length=2)
    assert brawl.row("a").borne["frightened"].left(0) == "2 rounds"
    both = {"who": brawl.keys["b"], "effect": "poisoned", "lasts": "rest", "length": 2}
    assert "takes no number" in brawl.rm.is_refused("effects", **both)


def test_a_fight_holds_the_largest_party_and_its_foes(cast):
    sheet = cast.sheet(cast.fighter)
    for number in range(98):
        cast.campaign.characters.create(name=f"Guard {number}", data=cast.fighter.data)
    cast.rm.does("fight-new", creature="goblin", number=100, verb="start")
    cast.rm.does("round-new")
    assert (len(cast.fight.fight.order), cast.sheet(cast.fighter)) == (200, sheet)


def test_a_killing_blow_that_is_ruled_a_miss_reopens_its_fight_until_that_is_undone():
    brawl = Brawl("talishar", "axyb")
    brawl.weaken("x", 1)
    blow = brawl.hits("a", "x")
    brawl.rm.does("fight-end", brawl.encounter)
    end, ended = brawl.cast.last, brawl.state()

    assert brawl.rule(blow, "miss") == [end]
    assert brawl.turn == "x"
    brawl.undo(brawl.cast.last)
    assert (brawl.state(), brawl.cast.campaign.fight) == (ended, "")


@pytest.mark.parametrize("targets", ["xy", "yx"])
def test_the_targets_are_offered_in_the_order_that_the_card_names_them(targets):
    brawl = Brawl("talishar", "abxy")
    blow = brawl.hits("a", targets)
    page, names = brawl.rm.read("overrule", blow), [brawl.row(each).name for each in targets]
    assert sorted(names, key=lambda name: page.index(f"{name} alone")) == sorted(
        names, key=blow.report.title.index
    )


@every_game
def test_an_effect_given_again_does_not_outlive_a_ruling_on_the_first_giving(game):
    brawl = Brawl(game)
    brawl.arm("x", "bleeding")
    first, again = brawl.hits("x", "a"), brawl.lay("a", "bleeding")
    assert again in brawl.rule(first, AS_A_MISS[game])
    assert brawl.effects("a") == {}
