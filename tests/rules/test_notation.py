import doctest

import pytest

from rules.dice import Dice, TypedDice
from rules.notation import parse, parse_faces, roll
from rules.notation.detection import spot
from rules.refusal import Refusal
from tests.servers import ROOT


def rolled(text, *faces):
    dice = TypedDice(faces)
    outcome = roll(parse(text), dice, "Ann")
    dice.check_all_used()
    return outcome


@pytest.mark.parametrize(
    ("text", "faces", "verdict"),
    [
        ("2d6+3", [2, 5], "10"),
        ("d20", [17], "17"),
        ("d%", [100], "100"),
        ("3 + 1d4 - 2d6 − 10", [4, 1, 2], "−6"),
        ("4d6kh3", [1, 6, 3, 3], "12"),
        ("4d6k3", [1, 6, 3, 3], "12"),
        ("2d20kl", [14, 6], "6"),
        ("4d6dh1", [1, 6, 3, 3], "7"),
        ("4d6dl2", [1, 6, 3, 3], "9"),
        ("3d6!", [6, 6, 2, 1, 4], "19"),
        ("3d6x", [6, 6, 2, 1, 4], "19"),
        ("2d6!!", [6, 6, 2, 1], "15"),
        ("2d6!kh1", [6, 3, 5], "6"),
        ("2d6!!kh1", [6, 3, 5], "9"),
        ("2d6kh1!!", [6, 3, 5], "9"),
        ("5d6>=4", [1, 4, 3, 6, 2], "2 successes"),
        ("5d6cs>=4", [1, 4, 3, 6, 2], "2 successes"),
        ("2d6 ≥ 4", [1, 2], "0 successes"),
        ("d20<=12", [12], "1 success"),
        ("2d6>=4+1", [4, 1], "2 successes"),
        ("3d6!!>=8", [6, 3, 4, 1], "1 success"),
        ("3d6!>=4", [6, 5, 4, 1], "3 successes"),
        ("3d6xcs>=4", [6, 5, 4, 1], "3 successes"),
        ("/r 2d6", [1, 2], "3"),
        ("/ROLL\t4 D 6 KH 3 + 1 ", [1, 6, 3, 3], "13"),
    ],
)
def test_notation_gives_its_result(text, faces, verdict):
    assert rolled(text, *faces).verdict == verdict


def test_the_card_has_every_die_and_the_arithmetic():
    outcome = rolled("3d6!!kh2 - d4 + 3 # Fire", 6, 3, 1, 4, 2)
    (made,) = outcome.parts
    assert outcome.title == "Ann rolls 3d6!!kh2−1d4+3: Fire"
    assert [(die.sides, die.faces, die.mark) for die in made.dice] == [
        (6, (6, 3), ""),
        (6, (1,), "dropped"),
        (6, (4,), ""),
        (4, (2,), ""),
    ]
    assert (made.arithmetic, made.numbers, made.typed) == ("13 − 2 + 3 = 14", {"total": 14}, True)


def test_counted_dice_are_marked():
    assert [d.mark for d in rolled("3d6dl>=4", 1, 3, 4).parts[0].dice] == ["dropped", "miss", "hit"]


@pytest.mark.parametrize(
    "label", ["damage", "khan's guard", "dagger", "xorn bite", "Kläger", "(stealth)", "<b>hi</b>"]
)
def test_a_label_needs_no_hash_and_is_not_mistaken_for_a_suffix(label):
    mark = " # " if label.startswith("<") else " "
    request = parse(f"2d6{mark}{label}")
    assert (str(request.throws[0].formula), request.label) == ("2d6", label)


@pytest.mark.parametrize(
    ("text", "hint"),
    [
        ("5d6>4", "Write >= or <="),
        ("5d6cs", "give a target"),
        ("d20+5>=15", "straight after its dice"),
        ("4d6+2 kh3", "straight after the dice"),
        ("2d6+", "after the +"),
        ("d20 + str", "after the +"),
        ("2d6 3", "Join a number"),
        ("2d6 1d8", "Join dice"),
        ("3d6xx", "cannot take !"),
        ("2d6(1d4)", "brackets"),
        ("2d6foo", "“foo” is not dice notation"),
        ("4d6kh3kl1", "cannot take kl1"),
        ("4d6kh5", "no more than it rolls"),
        ("4d6dl4", "at least one die"),
        ("5d6>=4+d8", "either adds"),
        ("/r", "Start with the dice"),
        ("/r 2d", "with their sides"),
        ("0d6", "at least one die"),
        ("d1!", "2 to 1,000 sides"),
        ("d1001", "2 to 1,000 sides"),
        ("60d6+41d6", "100 dice at most"),
        ("d6+1000001", "1,000,000 at most"),
        ("d6 " + "a" * 200, "200 characters"),
    ],
)
def test_a_mistake_gets_a_hint(text, hint):
    with pytest.raises(Refusal) as refusal:
        parse(text)
    assert hint in str(refusal.value)


@pytest.mark.parametrize(
    "text", ["do we rest?", "2 doors", "3d printer", "/rest", "d", "", "I rolled 2d6", "20"]
)
def test_chat_is_not_dice(text):
    assert spot(text) is None


def test_percentile_dice_give_each_of_1_to_100():
    dice, expression = Dice(1), parse("d%")
    assert {int(roll(expression, dice, "").verdict) for _ in range(2000)} == set(range(1, 101))


def test_typed_faces_take_any_separator():
    assert parse_faces(" 6+3, 4 1;2\n") == [6, 3, 4, 1, 2]
    assert parse_faces(" ") == []


@pytest.mark.parametrize("text", ["6 x", "-1", "2.5", "²", "1 " * 501])
def test_typed_faces_are_numbers_and_few(text):
    with pytest.raises(Refusal):
        parse_faces(text)


def test_the_documented_example_works():
    failed, tried = doctest.testfile(str(ROOT / "docs/interface.md"), module_relative=False)
    assert tried
    assert not failed
