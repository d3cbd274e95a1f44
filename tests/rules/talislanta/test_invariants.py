"""What must hold whatever is played, in whatever order."""

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st

from rules import turns
from rules.clock import WEEK
from rules.dice import Dice
from rules.outcome import EVERY_OBJECTION, Actor, RuleContext
from rules.refusal import Refusal
from rules.talislanta import combat, creation, experience, rolls, tactics, wounds
from rules.talislanta.asks import ask_for
from rules.talislanta.house import PRESETS, House
from rules.talislanta.items import Creature, SkillKind
from rules.talislanta.sheet import Sheet
from rules.talislanta.system import SYSTEM
from tests.rules.talislanta.cast import HAND, SHELVES, fight_between, person, starting

SECRET = "Xyzzy"
SHEET = person("", "Sabre", "Boiled leather", xp=30, long_blades=2, climbing=0, CR=1).sheet
CAST = {"1": Actor("1", "Ann", SHEET), "2": Actor("2", SECRET, SHEET, "npc", hidden=True)}
SKILL = starting(SkillKind)

MOVES = [
    lambda ref, a, b, n: rolls.state_intent(ref, a, ask_for(SKILL[n], intent=a.true_name)),
    lambda ref, a, b, n: rolls.roll(ref, a, ask_for(SKILL[n], difficulty=n, intent=a.true_name)),
    lambda ref, a, b, n: rolls.roll(ref, a, ask_for("STR").against(b.key, SKILL[n]), b),
    lambda ref, a, b, n: combat.attack(ref, a, [b], "weapon:sabre"),
    lambda ref, a, b, n: tactics.TACTICS.take_action(ref, *fight_between([a], [b]), a.key)[1],
    lambda ref, a, b, n: turns.new_round(SYSTEM, ref, *fight_between([a], [b]))[1],
    lambda ref, a, b, n: experience.award([a, b], n, "Luck"),
    lambda ref, a, b, n: experience.improve(ref, a, "climbing"),
    lambda ref, a, b, n: experience.learn(ref, a, SKILL[n]),
    lambda ref, a, b, n: experience.abandon(a, SKILL[n].key),
    lambda ref, a, b, n: experience.pass_time(ref, [a, b], n * WEEK),
    lambda ref, a, b, n: HAND.damage(a, n),
    lambda ref, a, b, n: wounds.rule_on_damage(ref, a),
    lambda ref, a, b, n: HAND.heal(a, n),
    lambda ref, a, b, n: wounds.rest(ref, [a, b]),
    lambda ref, a, b, n: wounds.declare_dead(a),
    lambda ref, a, b, n: wounds.revive(a),
]


class CountedDice(Dice):
    rolled = 0

    def roll(self, sides):
        self.rolled += 1
        return super().roll(sides)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.sampled_from(list(PRESETS.values())),
    st.lists(
        st.tuples(
            st.sampled_from(MOVES),
            st.permutations("12"),
            st.integers(0, len(SKILL) - 1),
            st.booleans(),
        ),
        min_size=15,
        max_size=40,
    ),
)
def test_sheets_stay_valid_xp_adds_up_and_the_hidden_stay_unnamed(house, moves):
    actors, earned = dict(CAST), dict.fromkeys(CAST, 30)
    for step, (move, (own, other), n, overruling) in enumerate(moves):
        context = RuleContext(
            CountedDice(step + n),
            house,
            step * WEEK // 3,
            waived=EVERY_OBJECTION if overruling else (),
        )
        try:
            outcome = move(context, actors[own], actors[other], n)
        except Refusal:
            assert context.dice.rolled == 0
            continue
        assert SECRET not in repr((outcome.report().as_seen_with({"1"}), context.overruled))
        actors |= outcome.actors
        for award in outcome.awards:
            earned[award.character] += award.amount
        for key, actor in actors.items():
            sheet = actor.sheet
            assert msgspec.json.decode(msgspec.json.encode(sheet), type=Sheet) == sheet
            assert sheet.experience.xp == earned[key]
            assert sheet.hit_points.current <= (0 if sheet.dead else sheet.hit_points.full)


def test_a_brawl_of_every_starter_creature_is_fought_to_its_end():
    beasts = [
        Actor(each.name, each.name, creation.spawn(each, SHELVES), "creature")
        for each in starting(Creature)
    ]
    fight, actors = fight_between(beasts[::2], beasts[1::2])
    context = RuleContext(Dice(1), House(damage="at once"))
    for _ in range(30):
        fight, _ = turns.new_round(SYSTEM, context, fight, actors)
        while key := fight.current(turns.able(SYSTEM, actors)):
            fight, outcome = tactics.TACTICS.take_action(context, fight, actors, key)
            actors |= outcome.actors
            fight = fight.after_turn(key, turns.able(SYSTEM, actors))
    assert len({fight.combatants[key].side for key in turns.able(SYSTEM, actors)}) == 1
