"""What must hold whatever is played, in whatever order, under any house rules."""

import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from rules import turns
from rules.clock import MONTH
from rules.outcome import Actor, Outcome
from rules.refusal import Refusal
from rules.talishar import arms, checks, combat, powers, rest, tactics, training, wounds
from rules.talishar.house import House
from rules.talishar.sheet import Sheet
from rules.talishar.system import SYSTEM
from rules.talishar.traits import trait, traits
from tests.rules.talishar.cast import (
    BOLT,
    HAND,
    LEATHER,
    LIGHT,
    SHIELD,
    SWORD,
    fight_between,
    person,
    seeded,
)

SECRET = "Xyzzy"


def fighter(name, prefix=""):
    items = [
        structs.replace(i, name=prefix + i.name) for i in (SWORD, LEATHER, BOLT, SHIELD, LIGHT)
    ]
    sheet = person(name, *items, physical=12, mental=7, swords=2, defense=2, magic=2).sheet
    return sheet.with_skill("swords", xp=295, cap=3).with_attribute("physical", xp=1295)


ANN = Actor("1", "Ann", fighter("Ann"))
LURKER = Actor("2", SECRET, fighter(SECRET, SECRET), "npc", hidden=True)


def strike(actor, n):
    return arms.strike(actor.sheet, list(actor.sheet.offered)[n % 5], n // 5 or None)


def subject(actor, n):
    return traits(actor.sheet)[n % 6]


MOVES = [
    lambda ref, a, b, n: checks.check(ref, a, subject(a, n), n),
    lambda ref, a, b, n: checks.opposed(ref, a, subject(a, n), b, trait(b.sheet, "mental")),
    lambda ref, a, b, n: combat.attack(ref, a, strike(a, n), [b]),
    lambda ref, a, b, n: combat.attack(ref, a, strike(a, n), [a, b]),
    lambda ref, a, b, n: powers.use(ref, a, strike(a, n), [b]),
    lambda ref, a, b, n: powers.use(ref, a, strike(a, n), task=2),
    lambda ref, a, b, n: tactics.TACTICS.take_action(ref, *fight_between([a], [b]), a.key)[1],
    lambda ref, a, b, n: turns.new_round(SYSTEM, ref, *fight_between([a], [b]))[1],
    lambda ref, a, b, n: HAND.damage(a, n, "mental"),
    lambda ref, a, b, n: HAND.heal(a, n, "physical"),
    lambda ref, a, b, n: [wounds.spare, wounds.confirm_death, wounds.raise_dead][n % 3](a),
    lambda ref, a, b, n: rest.rest(ref, [a, b]),
    lambda ref, a, b, n: rest.rest_until_healed(ref, [a, b]),
    lambda ref, a, b, n: training.ask(ref, a, subject(a, n)),
    lambda ref, a, b, n: training.begin(ref, a, n % 2),
    lambda ref, a, b, n: training.miss(ref, a, 1 + n),
    lambda ref, a, b, n: training.pass_time(ref, [a, b], MONTH),
]

houses = st.fixed_dictionaries(
    {
        field.name: st.sampled_from(list(field.type.__metadata__[0].extra["options"]))
        for field in structs.fields(House)
    }
)


def play(random, house):
    """Each of 60 moves, as its actors beforehand, its outcome, and any words of refusal."""
    cast = [ANN, LURKER]
    for _ in range(60):
        context = seeded(random.getrandbits(32), overruling=random.random() < 0.3, **house)
        random.shuffle(cast)
        try:
            outcome = random.choice(MOVES)(context, *cast, random.randrange(20))
        except Refusal as refusal:
            yield cast, Outcome(""), [str(refusal)]
        else:
            yield cast, outcome, context.overruled
            cast = [outcome.latest(actor) for actor in cast]


def games(test):
    randoms = st.randoms(use_true_random=True)
    return settings(derandomize=True, database=None, deadline=None)(given(randoms, houses)(test))


@games
def test_nothing_that_a_player_gets_names_the_hidden_or_their_arms(random, house):
    for _, outcome, refusals in play(random, house):
        sent = [outcome.report().as_seen_with({ANN.key}), refusals, outcome.latest(ANN).sheet]
        assert SECRET.lower() not in msgspec.json.encode(sent).decode().lower()


@games
def test_sheets_stay_valid(random, house):
    for _, outcome, _ in play(random, house):
        for sheet in (actor.sheet for actor in outcome.actors.values()):
            assert msgspec.json.decode(msgspec.json.encode(sheet), type=Sheet) == sheet
            assert all(t.current <= t.level and t.xp < t.next_level_xp for t in traits(sheet))


@games
def test_awards_account_for_all_xp_outside_training(random, house):
    def lifetime(actor):
        return sum(t.xp + 50 * t.level * (t.level + 1) for t in traits(actor.sheet))

    for cast, outcome, _ in play(random, house):
        if not any("finishes training" in getattr(part, "text", "") for part in outcome.parts):
            gained = sum(lifetime(outcome.latest(actor)) - lifetime(actor) for actor in cast)
            assert gained == sum(award.amount for award in outcome.awards)


def test_the_rm_is_told_who_the_unseen_attacker_is():
    outcome = combat.attack(seeded(), LURKER, strike(LURKER, 0), [ANN])
    assert outcome.title == "Someone unseen attacks Ann"
    assert outcome.parts[0].text == "It is Xyzzy, with XyzzySword."


def test_hidden_dice_leave_the_result_but_no_faces_or_working():
    goblin = structs.replace(LURKER, hidden=False, dice_hidden=True)
    for seed in range(20):
        outcome = combat.attack(seeded(seed), goblin, strike(goblin, 0), [ANN])
        seen = outcome.report().as_seen_with({ANN.key})
        assert [roll.name for roll in seen.rolls] == ["Ann"]
        assert not any(" = " in getattr(part, "text", "") for part in seen.parts)
