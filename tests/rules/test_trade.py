"""Using, shooting, giving and splitting."""

from collections import Counter
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec import structs

from rules import belongings, purse, shops
from rules.abilities import using
from rules.belongings import Lot, Purse
from rules.outcome import Actor
from rules.refusal import Objection, Refusal
from rules.talishar import arms, combat
from rules.talishar.arts import ARTS
from rules.talishar.items import Gear
from rules.talishar.system import SYSTEM
from rules.terrisi import combat as terrisi_combat
from rules.terrisi.system import SYSTEM as TERRISI
from tests.rules.talishar.cast import CATALOGUE, changed, level, person, seeded
from tests.rules.terrisi import cast as terrisi

TRADE = SYSTEM.trade
TORCH = Gear(name="Torch", price=7)


def torches(number, **edits):
    return structs.replace(TORCH, quantity=number, **edits)


def rich(actor, coins):
    return changed(actor, purse=Purse(coins=coins))


def stash(coins=0):
    return Actor("stash", "the stash", TRADE.paid(TRADE.stash(), coins, ""))


def held(actor):
    return [str(lot) for lot in belongings.lots(actor.sheet).values()]


def test_part_of_a_stack_joins_its_like_but_not_an_edited_copy():
    ann = person("Ann", torches(5))
    for theirs, after in (
        (torches(1), ["Torch × 3"]),
        (torches(1, description="Damp"), ["Torch", "Torch × 2"]),
    ):
        bob = person("Bob", theirs)
        outcome = belongings.give(TRADE, ann, bob, "gear:torch", 2)
        assert (held(outcome.latest(ann)), held(outcome.latest(bob))) == (["Torch × 3"], after)


def test_a_cursed_thing_is_neither_given_nor_sold():
    ann, place = terrisi.person("Ann", "Black mirror"), "gear:black mirror"
    with pytest.raises(Refusal, match="cursed"):
        belongings.give(TERRISI.trade, ann, terrisi.person("Bob"), place)
    with pytest.raises(Refusal, match="nothing"):
        shops.Till(TERRISI.trade, shops.Shop(), belongings.lots(ann.sheet)).sell(ann, place, 1, 0)


@given(st.lists(st.tuples(*[st.integers(0, 2)] * 2, st.integers(-1, 6), st.integers(0, 30))))
def test_giving_makes_and_loses_nothing(gifts):
    holders = [rich(person("Ann", torches(5)), 20), person("Bob", torches(1)), stash(9)]
    for giver, taker, number, coins in gifts:
        with suppress(Refusal):
            pair = holders[giver], holders[taker]
            outcome = belongings.give(TRADE, *pair, "gear:torch", number, coins)
            holders = [outcome.latest(each) for each in holders]
    quantities = [stack.quantity for each in holders for stack in each.sheet.gear.values()]
    purses = [TRADE.coins(each.sheet) for each in holders]
    assert (sum(quantities), sum(purses)) == (6, 29)
    assert min(*quantities, *purses) >= 0


def test_a_split_leaves_the_remainder_in_the_stash():
    outcome = belongings.split(TRADE, stash(100), [person(name) for name in "ABC"])
    coins = {key: TRADE.coins(actor.sheet) for key, actor in outcome.actors.items()}
    assert coins == {"a": 33, "b": 33, "c": 33, "stash": 1}


def test_coins_from_nowhere_are_shared_equally_too():
    outcome = purse.share_out([person(name) for name in "ABCD"], 10, split=True)
    assert Counter(actor.sheet.purse.coins for actor in outcome.actors.values()) == {2: 4}


def test_a_potion_heals_another_and_is_gone():
    ann, bob = person("Ann", CATALOGUE["healing potion"]), person("Bob", physical=(-1, 10))
    outcome = using.use(ARTS, seeded(), ann, "gear:healing potion", [bob])
    assert (level(outcome, bob), held(outcome.latest(ann))) == (5, [])


def test_each_shot_takes_ammunition_if_the_weapon_names_some():
    def shoot(actor, weapon):
        blow = arms.strike(actor.sheet, f"weapon:{weapon}")
        return combat.attack(seeded(), actor, blow, [person("Bob")]).latest(actor)

    bolt = structs.replace(CATALOGUE["bolts"], quantity=1)
    ann = shoot(person("Ann", CATALOGUE["crossbow"], CATALOGUE["sling"], bolt), "crossbow")
    assert not ann.sheet.gear
    assert shoot(ann, "sling") == ann
    with pytest.raises(Objection, match="no Bolts left"):
        shoot(ann, "crossbow")


def test_in_terrisi_there_are_no_more_shots_than_bolts():
    ann = terrisi.person("Ann", "Crossbows", "Hunting crossbow", strength=13, bow_skill=1)
    bolt = structs.replace(terrisi.BOOK["Bolts"], quantity=1)
    ann = ann.having(belongings.put(ann.sheet, Lot("gear", "bolts", bolt)))
    assert ann.sheet.attributes.crossbow_attacks > 1
    with terrisi.rolling(1) as context:
        bob = terrisi.person("Bob")
        outcome = terrisi_combat.attack(context, ann, "weapon:hunting crossbow", [bob])
    assert not outcome.latest(ann).sheet.gear
