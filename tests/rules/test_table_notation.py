"""Dice as people bring them from Roll20, Foundry and Avrae."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.dice import Dice, TypedDice
from rules.notation.detection import spot
from rules.notation.formula import roll
from rules.refusal import Refusal


def rolled(text, *faces):
    dice = TypedDice(faces)
    outcome = roll(spot(text), dice, "Ann")
    dice.check_all_used()
    return outcome


@pytest.mark.parametrize(
    ("text", "faces", "verdict"),
    [
        ("1d8 cut + 2d6 flame", [5, 1, 2], "8"),
        ("1d8[cut] + 3[str] - 1d4 bane", [5, 2], "6"),
        ("1d20+3, 1d8+2", [10, 4], "13, 6"),
        ("d20 to hit and d8 damage", [10, 4], "10, 4"),
        ("I swing [[d20+3]] for [[/r d8]]", [10, 4], "13, 4"),
        ("@Ana, [[d20+3]] to catch you", [10], "13"),
        ("2#2d6kh1", [1, 2, 6, 3], "2, 6"),
        ("1d20+5 adv", [4, 15], "20"),
        ("5+d20 sneak with disadvantage", [4, 15], "9"),
        ("d20 no advantage", [4], "4"),
        ("d20+1 is he lying?", [4], "5"),
        ("(1d8+1)*2", [4], "10"),
        ("1+2*d6", [4], "9"),
        ("3d6x10", [1, 2, 3], "60"),
        ("2d6 ÷ 2", [3, 4], "3"),
        ("ceil(2d6/2)", [3, 4], "4"),
        ("d6/2*2", [3], "3"),
        ("1d100 % 7", [23], "2"),
        ("２ｄ８＋１", [3, 4], "8"),  # noqa: RUF001
        ("3dF", [1, 1, 2], "−2"),
        ("2d8!<=2", [2, 1, 8, 5], "16"),
        ("2d6!>5", [5, 1, 4], "10"),
        ("2d6x>4", [5, 1, 4], "10"),
        ("d6xo", [6, 6], "12"),
        ("d6!p", [6, 6, 3], "13"),
        ("2d6e1", [1, 3, 6], "10"),
        ("2d6ro<=2", [1, 2, 5], "7"),
        ("d20rr<3", [1, 2, 3], "3"),
        ("3d6mi3", [1, 2, 6], "12"),
        ("4d6d1", [1, 6, 3, 3], "12"),
        ("4d6ro1ph1", [1, 6, 3, 3, 2], "8"),
        ("{2d6, d8}kh1+1", [1, 2, 7], "8"),
        ("min(d4, 2)", [3], "2"),
        ("3d10cs>7", [7, 8, 9], "2 successes"),
        ("3d10>=8f1", [1, 8, 9], "1 success"),
        ("3d6!>=4", [6, 5, 4, 1], "3 successes"),
        ("Stealth: d20+2", [7], "9"),
        ("`2d6`", [1, 2], "3"),
    ],
)
def test_it_is_rolled_as_meant(text, faces, verdict):
    assert rolled(text, *faces).verdict == verdict


def test_the_card_shows_the_working():
    outcome = rolled("(1d8 cut + 2) / 2 # Élan", 5)
    assert outcome.title == "Ann rolls (1d8[cut]+2)÷2: Élan"
    assert outcome.parts[0].arithmetic == "(5 cut + 2) ÷ 2 = 3, rounded down"


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("d20 attack 1d8 damage", "would not be rolled"),
        ("d20 with my +1 sword", "would not be rolled"),
        ("4d6 drop lowest", "4d6dl1"),
        ("2d6 adv", "one d20"),
        ("2d8r<2", "Tables differ on r"),
        ("2d6ro<2", "<=2 takes in 2, and <=1 does not"),
        ("5d10x10", "5d10*10 to multiply"),
        ("d20+5 x3", "to roll it twice"),
        ("d20cs>19", "Criticals"),
        ("(1d4)d6", "plain numbers"),
        ("@abilities.str.mod+d20", "cannot look up"),
        ("?{How many}d6", "cannot look up"),
        ("(d6+1", "Close the ("),
        ("[[d6", "Close the [["),
        ("Take [[d6]]+2", "between [[ and ]]"),
        ("d6rr<=6", "never stop"),
        ("d6/0", "divides by zero"),
        ("d6*1000000*1000000", "at most"),
        ("100d1000x>=2", "rolled on past"),
        ("(" * 11 + "d6" + ")" * 11, "10 deep"),
        ("99999999999#d6", "20 rolls"),
        ("20#6d6", "100 dice"),
    ],
)
def test_what_cannot_be_rolled_whole_gets_a_hint(text, hint):
    with pytest.raises(Refusal) as refusal:
        roll(spot(text), Dice(0, budget=200_000), "Ann")
    assert hint in str(refusal.value)


@pytest.mark.parametrize(
    "text",
    [
        *("D4 is the room", "d20s hate me", "2d6 or 3d6?", "(d6 seems low)", "I rolled 2d6"),
        *("3d printer", "2 doors", "see [[Room D4]]", "Note: 2d6 is a lot", "D&D", "20", "dfs"),
    ],
)
def test_talk_is_talk(text):
    assert spot(text) is None


PIECES = [*"d%!x+-*/#,<>=()[]{} 016éFr", "kh", "dl", "cs", ">=", "2d6", "ro", "adv", "[[", "]]"]


@settings(derandomize=True, max_examples=600, database=None, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=8))
def test_any_typing_after_dice_is_refused_or_rolled_as_its_card_says(pieces):
    try:
        request = spot("3d6" + "".join(pieces))
        outcome = roll(request, Dice(0), "Ann")
    except Refusal:
        return
    spelled = ", ".join(str(throw.formula) for throw in request.throws)
    assert roll(spot(spelled), Dice(0), "Ann").verdict == outcome.verdict
