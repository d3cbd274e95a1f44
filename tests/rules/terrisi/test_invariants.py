"""What must hold whatever is played, in whatever order."""

import random

import msgspec
import pytest

from rules import turns
from rules.clock import DAY
from rules.dice import Dice
from rules.outcome import EVERY_OBJECTION, Actor, RuleContext
from rules.refusal import Refusal
from rules.terrisi import checks, combat, experience, fate, magic, money, wounds
from rules.terrisi.attributes import ATTRIBUTES
from rules.terrisi.belongings import spawn
from rules.terrisi.checks import Ask
from rules.terrisi.coins import Coins
from rules.terrisi.house import PRESETS
from rules.terrisi.items import LOCATIONS, Creature, Gear, Spell
from rules.terrisi.sheet import Sheet
from rules.terrisi.system import SYSTEM
from rules.terrisi.tactics import TACTICS
from rules.turns import Combatant, Fight
from tests.rules.terrisi.cast import HAND, MAGE, SHELVES, person, starting

SECRET = "Xyzzy"
KIT = (
    "Whispering blade",
    "Swords",
    "Longbow",
    "Bows",
    "Arrows",
    "Black mirror",
    "Kindle",
    "Iron helm",
)
SHEET = person("", *KIT, calling=MAGE, fate=8, copper=900, will_power=3).sheet
CAST = {"1": Actor("1", "Ann", SHEET), "2": Actor("2", SECRET, SHEET, "npc", hidden=True)}

MOVES = [
    lambda ref, a, b, n: checks.check(ref, a, Ask(attribute=ATTRIBUTES[n])),
    lambda ref, a, b, n: checks.check(ref, a, Ask(kind="fate"), called=n > 2),
    lambda ref, a, b, n: combat.attack(ref, a, "weapon:whispering blade", [b]),
    lambda ref, a, b, n: combat.attack(ref, a, "weapon:longbow", [b], n),
    lambda ref, a, b, n: combat.place(ref, a, LOCATIONS[n]),
    lambda ref, a, b, n: combat.place_by_dice(ref, a),
    lambda ref, a, b, n: combat.dismiss(a),
    lambda ref, a, b, n: HAND.damage(a, 4, LOCATIONS[n]),
    lambda ref, a, b, n: HAND.heal(a, n),
    lambda ref, a, b, n: wounds.rest(ref, [a, b], n),
    lambda ref, a, b, n: wounds.pass_time(ref, [a, b], n * DAY),
    lambda ref, a, b, n: wounds.confirm_death(a),
    lambda ref, a, b, n: wounds.spare(a),
    lambda ref, a, b, n: wounds.raise_dead(a),
    lambda ref, a, b, n: fate.evil_deed(ref, a, n),
    lambda ref, a, b, n: fate.use_cursed(ref, a, "black mirror"),
    lambda ref, a, b, n: fate.good_deed(a, number=n),
    lambda ref, a, b, n: fate.risk_life(ref, a, n // 2),
    lambda ref, a, b, n: fate.offer_roll(a),
    lambda ref, a, b, n: fate.confirm_demon_spawn(a),
    lambda ref, a, b, n: fate.reprieve(a),
    lambda ref, a, b, n: magic.learn(ref, a, starting(Spell)[-n]),
    lambda ref, a, b, n: magic.cast(ref, a, "kindle"),
    lambda ref, a, b, n: money.pay(a, b, Coins(gold=n, copper=7)),
    lambda ref, a, b, n: money.buy(a, msgspec.structs.replace(starting(Gear)[n], price=0)),
    lambda ref, a, b, n: experience.award_xp(ref, [a, b], n),
]


@pytest.mark.parametrize("house", PRESETS.values(), ids=PRESETS)
def test_sheets_stay_valid_sums_add_up_and_the_hidden_stay_unnamed(house):
    played = set()
    for seed in range(40):
        pick, actors, earned = random.Random(seed), dict(CAST), dict.fromkeys(CAST, 0)
        for step in range(150):
            move, overruling = pick.choice(MOVES), pick.random() < 0.2
            context = RuleContext(
                Dice(seed * 150 + step), house, waived=EVERY_OBJECTION if overruling else ()
            )
            try:
                outcome = move(context, *pick.sample(list(actors.values()), 2), pick.randrange(6))
            except Refusal:
                continue
            played.add(move)
            assert SECRET not in repr((outcome.report().as_seen_with({"1"}), context.overruled))
            for award in outcome.awards:
                assert overruling or not actors[award.character].sheet.fate.evil
                earned[award.character] += award.amount
            actors |= outcome.actors
            assert sum(actor.sheet.purse.copper for actor in actors.values()) == 1800
            for key, actor in actors.items():
                sheet = actor.sheet
                assert msgspec.json.decode(msgspec.json.encode(sheet), type=Sheet) == sheet
                assert sheet.experience.xp == earned[key]
                assert sheet.fate.evil or (sheet.fate.points and not sheet.fate.offered)
                assert all(sheet.wounds_lost(at) <= sheet.full_wounds(at) for at in LOCATIONS)
                assert not (sheet.gone and sheet.blows)
    # Where dice place every hit, none waits for the three moves that deal with one.
    assert len(played) == len(MOVES) - (3 if house.wounding == "dice" else 0)


@pytest.mark.parametrize("seed", range(5))
def test_a_brawl_of_every_starter_creature_is_fought_to_its_end(seed):
    fight, actors = Fight(), {}
    for n, each in enumerate(starting(Creature)):
        actors[each.name] = Actor(each.name, each.name, spawn(each, SHELVES), "creature")
        fight = fight.joined(each.name, Combatant(side="party" if n % 2 else "foes"))
    context = RuleContext(Dice(seed), PRESETS["Hands off"])
    for _ in range(100):
        fight, _ = turns.new_round(SYSTEM, context, fight, actors)
        while key := fight.current(turns.able(SYSTEM, actors)):
            fight, outcome = TACTICS.take_action(context, fight, actors, key)
            actors |= outcome.actors
            fight = fight.after_turn(key, turns.able(SYSTEM, actors))
    assert len({fight.combatants[key].side for key in turns.able(SYSTEM, actors)}) == 1
