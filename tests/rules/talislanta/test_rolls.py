import msgspec
import pytest
from msgspec import structs

from rules.dice import TypedDice
from rules.refusal import Objection, Refusal
from rules.talislanta.asks import Ask, ask_for
from rules.talislanta.rolls import attempt, roll, state_intent
from rules.things import Ref
from tests.rules.talislanta.cast import BOOK, at, person, read_by, rolling

SNEAK = ask_for(BOOK["Stealth"], difficulty=0)
BREW = ask_for(BOOK["Alchemy"], difficulty=0, intent="Brew an antidote")


@pytest.mark.parametrize(
    ("numbers", "ability", "terms", "rating", "modifier"),
    [
        ({"stealth": 4, "DEX": 3}, "Stealth", {"difficulty": 5}, 7, 2),
        ({"stealth": 1, "DEX": -3}, "Stealth", {"difficulty": -5}, -2, 3),
        ({"stealth": 2}, "Stealth", {"bonus": 4, "penalty": 1}, 2, 5),
        ({"STR": 3}, "STR", {"substitution": 9}, 6, 6),
        ({"STR": -2}, "STR", {}, -4, -4),
        (
            {"small_blades": 3, "CR": 2},
            "Hafted weapons",
            {"stand_in": Ref(name="small BLADES"), "substitution": 2},
            5,
            3,
        ),
        ({"DEX": 2}, "Stealth", {"substitution": 3}, 2, -1),
        ({"DEX": 2}, "Locks", {"substitution": 10}, 2, -8),
        (
            {"locks": 0, "DEX": 2},
            "Locks",
            {"stand_in": Ref(name="Music"), "substitution": 10},
            2,
            2,
        ),
    ],
)
def test_rating_and_modifier(numbers, ability, terms, rating, modifier):
    tried = attempt(person(**numbers), ask_for(BOOK.get(ability, ability), **terms))
    assert (tried.rating.value, tried.modifier) == (rating, modifier)


@pytest.mark.parametrize(
    ("ability", "modifier"), [("PER", 1), (BOOK["Tracking"], 2), (BOOK["Foraging"], 4)]
)
def test_an_opponent_sets_the_difficulty_and_only_the_actor_rolls(ability, modifier):
    ann, sentry = person(stealth=4, DEX=3), person("Sentry", PER=3, tracking=2)
    with rolling(8) as context:
        outcome = roll(context, ann, SNEAK.against(sentry.key, ability), sentry)
    [made] = outcome.report().rolls
    assert made.numbers == {"modifier": modifier, "total": 8 + modifier}
    assert outcome.title == "Ann rolls Stealth against Sentry"


def test_the_exchange_from_intent_to_result_and_who_reads_what():
    ann, sentry = person(stealth=4, DEX=3), person("Sentry", PER=3)
    ask = ask_for(BOOK["Stealth"], intent="Slip past")
    assert state_intent(at(), ann, ask).title == "Ann means to use Stealth"
    with pytest.raises(Refusal, match="needs a difficulty"):
        roll(at(), ann, ask)

    stored = msgspec.json.encode(ask.against(sentry.key, "PER"))
    with rolling(8) as context:
        outcome = roll(context, ann, msgspec.json.decode(stored, type=Ask), sentry)
    [made] = outcome.report().rolls
    assert (outcome.verdict, outcome.tone) == ("Partial success", "mixed")
    assert (made.arithmetic, made.passed, made.chance) == ("8 + 1 = 9", True, 0.8)
    assert read_by(outcome) == ["Intent: Slip past"]
    assert read_by(outcome, ann)[1:] == ["Stealth +7, difficulty 6: modifier +1."]
    assert read_by(outcome, sentry)[1:] == ["Sentry opposes with PER doubled +6."]


@pytest.mark.parametrize(
    ("face", "difficulty", "house", "verdict"),
    [
        (1, -19, {}, "Critical success"),
        (20, 20, {}, "Mishap"),
        (9, 0, {"full_from": 9}, "Full success"),
    ],
)
def test_only_the_total_and_the_campaigns_bands_decide(face, difficulty, house, verdict):
    with rolling(face, **house) as context:
        assert roll(context, person(), ask_for("WIL", difficulty=difficulty)).verdict == verdict


def test_a_typed_die_is_used_and_marked():
    context = at()
    context.typed_dice = TypedDice([17])
    outcome = roll(context, person(), SNEAK)
    [made] = outcome.report().rolls
    assert (outcome.title, made.numbers["total"]) == ("Ann rolls Stealth, untrained", 17)
    assert made.typed


@pytest.mark.parametrize("step", [state_intent, roll])
@pytest.mark.parametrize("stand_in", [None, Ref(name="Medicine")])
def test_a_trained_only_skill_is_refused_even_with_a_stand_in(step, stand_in):
    with pytest.raises(Objection, match="Alchemy cannot be attempted"):
        step(at(), person(medicine=5), structs.replace(BREW, stand_in=stand_in))


def test_level_0_is_training_enough_and_the_gm_may_overrule():
    with rolling(11) as context:
        assert roll(context, person(alchemy=0), BREW).verdict == "Full success"
    with rolling(11, overruling=True) as context:
        assert roll(context, person(), BREW).verdict == "Full success"
    assert len(context.overruled) == 1


@pytest.mark.parametrize(
    ("actor", "ask", "opponent", "why"),
    [
        (person(hp=0), SNEAK, None, "is down"),
        (person(), structs.replace(SNEAK, stand_in=Ref(name="Music")), None, "does not know Music"),
        (person(), SNEAK.against("ann", "PER"), person(), "two characters"),
        (person(), SNEAK.against("bob", "PER"), None, "no longer here"),
        (person(), structs.replace(SNEAK, opponent="bob"), person("Bob"), "Choose an attribute"),
    ],
)
def test_refusals_come_before_the_die(actor, ask, opponent, why):
    with pytest.raises(Refusal, match=why):
        roll(at(), actor, ask, opponent)


def test_an_intent_needs_words():
    with pytest.raises(Refusal, match="Say what"):
        state_intent(at(), person(), ask_for("STR", intent=" "))
