"""A formula in a page is rolled whole or not offered, and a table is read as it was meant."""

import re
from itertools import product

import pytest

from journal.markdown import ranges
from journal.markdown.dice import dice_in, request_of
from journal.markdown.document import Document
from journal.markdown.table_faults import faults
from journal.markdown.tables import possible, tables
from rules.dice import Dice, TypedDice
from rules.notation.formula import roll
from tests.journal.desk import Taps, write
from tests.journal.test_running import lines

WHOLE = [
    *("1d6 - 1", "1d6 – 1", "1d6 − 1", "1d6-1", "1d6 -1", "2d6 + 1d4 - 2", "(1d6+1) x 10"),
    *("4d6kh3", "4d6 kh3", "1d6/2", "1d6 ÷ 2", "1d6!", "4dF", "4dF + 2", "2 + 1d6", "10-1d6"),
    *("2 × (1d6 + 1)", "3d6x10", "2d6 x 1,000", "floor(1d6/2)", "max(1, 1d4 - 1)", "5d6 >= 4"),
    *(
        "2d6ro1",
        "1d6 * 1.5",
        "-1d4",
        "1d6 + (1d4 - 1) * 2",
        "2d6[fire] + 3",
        "1d4 x 1d6",
        "1d6·10",
        "1d6 % 2",
    ),
]


def offered(text):
    return [each.dice for each in dice_in(text)]


def table_of(die, *numbers):
    document = Document(f"|{die}|Met|\n|-|-|\n" + "".join(f"|{n}|x|\n" for n in numbers))
    [(_, table)] = tables(document, document.tokens)
    return table


@pytest.mark.parametrize("dice", WHOLE)
def test_a_formula_is_offered_whole_wherever_it_stands(dice):
    for sentence in ("{}", "Hit: 2 ({}) fire.", "It takes {}, or so.", "(They lose {} hp)"):
        assert offered(sentence.format(dice)) == [dice]


@pytest.mark.parametrize(
    "text",
    [
        *("1d6 + Strength", "Strength + 1d6", "1d6 - STR", "1d6 - your level in damage", "1d6 +"),
        *("1d6 − cunning points", "(1d6 - Climbing)", "1d6 x level", "1d6/level", "level x 1d6"),
        *("2d6 + 1 + STR", "(1d6 + Dex) x 10", "4d6, drop the lowest", "d20 with advantage"),
        *("1d6 plus 2", "2d6 (+3)", "1d6 + 10%", "1d6^2", "1d6r1", "1d4d6", "1d6 + 1d1", "1d6/0x"),
        *(
            "Room 3 - 1d6 rats",
            "1d6 - 1-3 rain, 4-6 sun",
            "1d6+½",
            "[1d6]+2",
            "1d6 - (level)",
            "1d6" + "+1" * 200,
        ),
    ],
)
def test_no_part_of_a_formula_is_offered_alone(text):
    assert offered(text) == []


@pytest.mark.parametrize(
    ("text", "dice"),
    [
        ("1d6 - the goblins flee", ["1d6"]),
        ("Goblins - 1d6", ["1d6"]),
        ("1d6 - 3 goblins", ["1d6 - 3"]),
        ("It deals +1d6 fire, 1d4/round", ["1d6", "1d4"]),
        ("1d8/1d10 slashing + 1d6 fire", ["1d8", "1d10", "1d6"]),
        ("7 (1d8 + 3) plus 3 (1d6) + 2 (1d4)", ["1d8 + 3", "1d6", "1d4"]),
        ("3d6x10gp and 1d6 xp, 2d6,1d4", ["3d6x10", "1d6", "2d6", "1d4"]),
        ("1d6\n-2 to hit", ["1d6"]),
    ],
)
def test_punctuation_is_not_arithmetic(text, dice):
    assert offered(text) == dice


def test_marks_within_a_formula_or_a_check_do_not_part_it(cast, faces):
    text = (
        "**1d6** - 1, *2d6 +* ==3==, `1d8` + 2, **1d4** + [[Strength]], 1d12 + **luck**.\n\n"
        "a **Climbing** check at 1, a *Mental check* at **2**, **[[Climbing]]** at _3_."
    )
    taps = Taps(cast.rm, write(cast.rm, "Cliff", text))
    assert taps.words("dice") == ["1d6 - 1", "2d6 + 3", "1d8 + 2"]
    assert {words: taps.query(words)["task"] for words in taps.words("deed")} == {
        "Climbing check at 1": "1",
        "Mental check at 2": "2",
        "Climbing at 3": "3",
    }
    faces(1)
    taps.press("1d6 - 1")
    assert cast.last.report.verdict == "0"


def test_a_heading_keeps_its_words_and_rolls_its_whole_formula(cast, faces):
    page = write(cast.rm, "Sky", "|Roll **1d6** - 3 at dawn|Sky|\n|-|-|\n|-2 - -1|Hail|\n|0+|Sun|")
    assert re.search(r"<th>Roll .*1d6 - 3</button></strong> at dawn<", cast.ana.read("page", page))
    for face, verdict, row in ((1, "−2", "Hail"), (4, "1", "Sun")):
        faces(face)
        Taps(cast.ana, page).press("Roll 1d6 - 3 on Sky")
        assert (cast.last.report.verdict, lines(cast.last)) == (verdict, [row])


@pytest.mark.parametrize(
    ("die", "rows"),
    [
        ("1d6-3", {"-2 - -1": [-2, -1], "0": [0], "1–3": [1, 2, 3]}),
        ("1d6 − 3", {"−2–−1": [-2, -1], "0 to +2": [0, 1, 2], "+3": [3]}),
        ("1d6-4", {"-3--2": [-3, -2], "-1-0": [-1, 0], "1--2": [1, 2]}),
        ("dF", {"−1": [-1], "0": [0], "+1": [1]}),
        ("4dF", {"-2 or less": [-4, -3, -2], "+1 to -1": [-1, 0, 1], "+2 or more": [2, 3, 4]}),
        ("2d6", {"<5": [2, 3, 4], "5-9": [5, 6, 7, 8, 9], ">9": [10, 11, 12]}),
        ("d6", {"≤ 2": [1, 2], "3 or 4": [3, 4], "≥5": [5, 6]}),
        ("d6", {"2-": [1, 2], "3, 5": [3, 5], "4 (rare)": [4], "6+ Strong hit": [6]}),
        ("d6", {"under 3": [1, 2], "3, 4, or 5": [3, 4, 5], "more than 5": [6]}),
        ("d4 - Result", {"odd": [1, 3], "Even": [2, 4]}),
        ("d10", {"1-5": [1, 2, 3, 4, 5], "6-0": [6, 7, 8, 9, 10]}),
        ("d10", {"0-4": [1, 2, 3, 4, 10], "5-9": [5, 6, 7, 8, 9]}),
        ("d10", {"0-4": [1, 2, 3, 4], "5-10": [5, 6, 7, 8, 9, 10]}),
        ("d%", {"01-05": [1, 2, 3, 4, 5], "06-98": [*range(6, 99)], "99-00": [99, 100]}),
        (
            "D44",
            {"11-24": [11, 12, 13, 14, 21, 22, 23, 24], "31+": [*range(31, 35), *range(41, 45)]},
        ),
        ("3d6>=5", {"0": [0], "1-3": [1, 2, 3]}),
    ],
)
def test_each_total_has_the_row_that_was_meant(die, rows):
    table, found = table_of(die, *rows), {}
    for total in possible(table.formula).listed:
        found.setdefault(table.row_for(total).numbers, []).append(total)
    assert (found, list(faults(table))) == (rows, [])


@pytest.mark.parametrize("typed", ["", "lots", "1-2-3", "1.5", "2d6", "1, x", "3 or so", "1 2"])
def test_a_row_is_read_whole_or_not_at_all(typed):
    assert ranges.read(typed) == []


@pytest.mark.parametrize(
    ("die", "rows", "told"),
    [
        ("d8", ["1", "4-6"], ["There is no row for 2 to 3 or 7 to 8."]),
        ("d6", ["1-4", "3+"], ["More than one row has 3 to 4. The first counts."]),
        ("2d6", ["1", "2-12", "13+"], ["The rows “1” and “13+” cannot come up on 2d6."]),
        ("1d2*10", ["10", "15", "20"], ["The row “15” cannot come up on 1d2*10."]),
        ("1d6!", ["1-5", "6", "99"], ["There is no row for 7 and up.", "“6” cannot come up"]),
        ("d2", ["1", "two"], ["The row “two” cannot be read.", "There is no row for 2."]),
        ("d2", ["one", ""], ["The rows “one” and with no number cannot be read."]),
    ],
)
def test_a_table_is_checked_against_its_dice(die, rows, told):
    found = list(faults(table_of(die, *rows)))
    assert all(words in fault for words, fault in zip(told, found, strict=True))


@pytest.mark.parametrize(
    "dice",
    ["2d4*3-1d4", "3d4kh2", "3d4dl1min2", "1d4/1d4", "3d4>=3f1", "max(1d4, 1d4*2)", "abs(2d4-5)"],
)
def test_the_possible_totals_are_those_of_every_way_that_the_dice_can_fall(dice):
    request = request_of(dice)
    falls = product(range(1, 5), repeat=sum(each.number for each in request.handfuls))
    rolled = {roll(request, TypedDice(fall), "").parts[0].numbers["total"] for fall in falls}
    assert set(possible(dice).listed) == rolled


@pytest.mark.parametrize("dice", ["1d4!", "2d3!!kh1", "1d4!p", "1d4!o", "2d4rr1", "1d4ro1"])
def test_and_of_dice_that_roll_again(dice):
    source, listed = Dice(1), possible(dice).listed
    rolled = {roll(request_of(dice), source, "").parts[0].numbers["total"] for _ in range(3000)}
    assert {total for total in rolled if total <= listed[-1]} == set(listed)


def test_only_those_who_may_edit_a_table_are_told_of_its_faults(cast):
    text, told = "|d6|Met|\n|-|-|\n|1-5|x|\n|<u>&lt;b></u>|y|", "There is no row for 6."
    page, hers = write(cast.rm, "Road", text), write(cast.ana, "Notes", f"{text}\n\n![[Road]]")
    for route in ("page", "page-beside"):
        assert told in cast.rm.read(route, page)
        assert told not in cast.ana.read(route, page)
        assert cast.ana.read(route, hers).count(told) == 1
    assert told not in cast.rm.read("handout", page)
    preview = cast.ana.post("page-preview", text=text).content.decode()
    assert told in preview
    assert "<b>" not in preview
