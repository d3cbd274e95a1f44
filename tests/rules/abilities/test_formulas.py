"""Reading amounts, working them out, and their odds against icepool."""

import icepool
import msgspec
import pytest
from icepool import d

from rules import formulas
from rules.dice import TypedDice
from rules.formulas import Formula, Mistake
from rules.refusal import Refusal
from rules.things import Ref, map_references
from tests.rules.things import refs

NAMES = {
    "attributes": refs("Mental"),
    "skills": refs("Magic", "Magic Defense", "Common (spoken)", "Swords"),
    "counters": refs("Rage"),
}


class Sheet:
    def number(self, source, key):
        known = {"mental": 12, "magic": 5, "magic defense": 2, "common (spoken)": 1, "rage": -3}
        return known.get(key, 0)


def worth(typed, *faces, level=3, dealt=0):
    dice = TypedDice(faces)
    amount, _ = formulas.rolled(formulas.filled(formulas.read(typed, NAMES), Sheet(), level), dice)
    dice.check_all_used()
    return formulas.value(amount, dealt)


@pytest.mark.parametrize(
    ("typed", "faces", "expected"),
    [
        (" 7 ", (), 7),
        ("2 * level", (), 6),
        ("2×LEVEL", (), 6),
        ("1d6 + magic", (4,), 9),
        ("Magic Defense + Magic", (), 7),
        ("Common (spoken) + Mental", (), 13),
        ("Swords", (), 0),
        ("5 / Swords + 1", (), 1),
        ("level / 2 * 4", (), 4),
        ("ceil(level / 2)", (), 2),
        ("1d4 - 9", (4,), 0),
        ("10 - Rage * 2", (), 16),
        ("level d6", (1, 2, 3), 6),
        ("(level / 2)d6 + 1", (5,), 6),
        ("Swords d6 + 1", (), 1),
        ("max(1, Magic - 9)", (), 1),
        ("9999 * 9999", (), formulas.MAX_AMOUNT),
    ],
)
def test_what_an_amount_comes_to(typed, faces, expected):
    assert worth(typed, *faces) == expected


def test_dice_are_rolled_once_whatever_was_dealt():
    amount, _ = formulas.rolled(formulas.read("dealt / 2 + 1d6", {}), TypedDice([4]))
    stored = msgspec.convert(msgspec.to_builtins(amount), Formula)
    assert [formulas.value(stored, dealt) for dealt in (0, 7)] == [4, 7]


def test_a_formula_survives_a_rename():
    amount = formulas.read("1d6 + Magic * Magic", NAMES)
    renamed = map_references(amount, lambda pointer, ref: Ref(key=ref.key, name="Sorcery"))
    assert str(renamed) == "1d6 + Sorcery * Sorcery"
    assert formulas.filled(renamed, Sheet(), 1) == formulas.filled(amount, Sheet(), 1)


@pytest.mark.parametrize(
    ("typed", "pointed_at", "said"),
    [
        ("1d6 + Magik", "Magik", "Did you mean Magic?"),
        ("Magic + levl * 2", "levl", "Did you mean level?"),
        ("2d6 fire", "fire", "is not level"),
        ("2 + dex", "dex", "is not level"),
        ("2 level", "level", "Join the parts"),
        ("1d6 +", "+", "after the +"),
        ("(1 + 2", "2", "Close the ("),
        ("@skills0", "@", "without the @"),
        ("__import__('os')", "__import__", "is not level"),
        ("(1d4)d6", "(1d4)d6", "cannot depend on dice"),
        ("level/2 d6", "level/2 d6", "(level / 2)d6"),
        ("60d6 + 60d6", "60d6 + 60d6", "100 dice at most"),
        ("10000", "10000", "9,999 at most"),
        ("1+" * 100 + "1", "1", "200 characters"),
        ("", "", "Put a number"),
    ],
)
def test_a_mistake_is_pointed_at(typed, pointed_at, said):
    with pytest.raises(Mistake) as raised:
        formulas.read(typed, NAMES)
    mistake = raised.value
    assert mistake.typed[mistake.start : mistake.end] == pointed_at
    assert said in str(mistake)


@pytest.mark.parametrize("text", ["@skills3", "1 +", "@os", "(" * 99 + "1" + ")" * 99])
def test_a_stored_formula_is_checked_too(text):
    with pytest.raises(msgspec.ValidationError, match="cannot be worked out"):
        msgspec.convert({"text": text}, Formula)


@pytest.mark.parametrize("typed", ["100d1000", "4d6!kh3", "1d1000x>=2"])
def test_what_has_no_exact_odds_is_refused(typed):
    with pytest.raises(Refusal, match="too many ways"):
        formulas.insist_exact(formulas.read(typed, {}))


@pytest.mark.parametrize(
    ("typed", "die"),
    [
        ("3d6 + 2", 3 @ d(6) + 2),
        ("4d6kh3", d(6).highest(4, 3)),
        ("5d8kl2", d(8).lowest(5, 2)),
        ("4d6dh1", d(6).lowest(4, 3)),
        ("2d6ro1", 2 @ d(6).reroll([1], depth=1)),
        ("2d6rr<=2", 2 @ d(6).reroll([1, 2], depth="inf")),
        ("2d6!", 2 @ d(6).explode(depth=20)),
        ("1d6!o", d(6).explode(depth=1)),
        ("3d4!!kh1", d(4).explode(depth=24).highest(3)),
        ("1d6!p", d(6).map({6: 6 + (d(6) - 1).explode([5], depth=20)})),
        ("3d6min2", 3 @ d(6).clip(2)),
        ("5d10>=8f1", 5 @ d(10).map(lambda face: (face >= 8) - (face == 1))),
        ("4dF + 4", 4 @ (d(3) - 2) + 4),
        ("1d6 * 1d4 / 3", d(6) * d(4) // 3),
        ("6 / (1d3 - 1)", icepool.Die([0, 6, 3])),
        ("min(1d8, 2d4)", icepool.lowest(d(8), 2 @ d(4))),
    ],
)
def test_odds(typed, die):
    ours, die = formulas.chances(formulas.read(typed, {})), die.clip(0)
    for total in {*ours, *die.outcomes()}:
        assert ours.get(total, 0) == pytest.approx(float(die.probability(total)), abs=1e-11)
