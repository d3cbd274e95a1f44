"""Belongings and numbers, as people copy them from paper."""

import pytest

from characters.gear_lines import GearReader
from rules.refusal import Refusal
from rules.terrisi.attributes import ATTRIBUTES
from tests.cast import Cast

read = GearReader(["Dagger", "Torch", "Arrows", "Knife", "Rope, 50 ft", "Mark 2"]).read
NUMBERS = {
    "talishar": {"physical": 10, "mental": 10, "perception": 10},
    "talislanta": {"hit_points": 20},
    "terrisi": {"character_class": "dal-thri/knight", **dict.fromkeys(ATTRIBUTES, 7)},
}
MARKED = ["{} x2", "{} X 2", "{}×2", "{} * 2", "{}, x2", "{} 2x", "{} (2)", "{}(x2)", "{} [2]"]
MARKED += ["2x {}", "2 × {}", "(2) {}", "x2 {}", "- {} x2", "{}\u00a0x\u202f2", "{} qty 2"]


def test_a_count_is_read_however_it_is_marked():
    for name in ("Dagger", "Wax box", "Mark 2"):
        assert {form: read(form.format(name)) for form in MARKED} == {
            form: [(name, 2)] for form in MARKED
        }


@pytest.mark.parametrize(
    ("line", "things"),
    [
        *((line, [("Dagger", 2)]) for line in ("2 daggers", "Two Daggers", "dagger 2", "2xDagger")),
        *((line, [("Dagger", 2)]) for line in ("Dagger: 2", "Dagger, 2", "Daggers - 2")),
        ("a pair of daggers", [("Dagger", 2)]),
        ("Arrows 20", [("Arrows", 20)]),
        ("Dagger +1 x2", [("Dagger +1", 2)]),
        ("Dagger -1", [("Dagger -1", 1)]),
        ("Torch 50", [("Torch 50", 1)]),
        ("3 knives", [("Knife", 3)]),
        ("a dozen arrows", [("Arrows", 12)]),
        ("Arrow x1,250", [("Arrows", 1250)]),
        ("Rope, 50 ft x 2", [("Rope, 50 ft", 2)]),
        ("Chain 10 ft x2", [("Chain 10 ft", 2)]),
        ("Tarp 10 x 12 x2", [("Tarp 10 x 12", 2)]),
        ("Tarp 10x12 (2)", [("Tarp 10x12", 2)]),
        ("2x Tarp 10 x 12", [("Tarp 10 x 12", 2)]),
        ("2 x 10 ft pole", [("10 ft pole", 2)]),
        ("3x50' silk rope", [("50' silk rope", 3)]),
        ("2 x 10-foot poles", [("10-foot poles", 2)]),
        ("10 x 12 ft tarp", [("10 x 12 ft tarp", 1)]),
        ("Dagger x2, 3 torches", [("Dagger", 2), ("Torch", 3)]),
    ],
)
def test_a_line_is_read_as_it_was_meant(line, things):
    assert read(line) == things


def test_a_size_is_no_count():
    tarps = ["Tarp 10 x 12", "Tarp 10x12", "10 x 12 tarp", "Tarp (10 × 12)", "Tarp 10' x 12'"]
    for line in [*tarps, "10 ft x 12 ft tarp", "Crate 2 x 3 x 4", "10 foot pole", "Box 2"]:
        assert read(line) == [(line, 1)]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Tarp 10 x12", "a size or in a count"),
        ("Tarp 10 ft x 12", "a size or in a count"),
        ("Dagger x2, bent spoon x3", "in the middle"),
        ("2x Dagger x3", "two counts"),
        ("Dagger x0", "1 or more"),
        ("Cheese x1.5", "a whole number"),
    ],
)
def test_a_line_that_is_unclear_is_refused_with_its_cause(line, cause):
    with pytest.raises(Refusal, match=cause):
        read(line)


@pytest.mark.parametrize("game", NUMBERS)
def test_typed_weapons_are_weapons(db, game):
    cast, typed = Cast(game), {"name": "Wat", **NUMBERS[game]}
    blade = "Knife" if game == "talislanta" else "Dagger"
    route, lines = f"{game}-paper", f"{blade} x2\nTarp 10 x 12"
    assert "ticked above" in cast.ana.is_refused(
        route, **typed, other_gear=lines, weapon=blade.lower()
    )
    assert "20 or fewer" in cast.ana.is_refused(route, **typed, other_gear=f"{blade} x500")
    purse = {"gold" if game == "terrisi" else "coins": "1.000"}
    assert "thousands or for decimals" in cast.ana.is_refused(route, **typed, **purse)
    cast.ana.does(route, **typed, other_gear=lines)
    sheet = cast.named("Wat").sheet
    assert [weapon.name for weapon in sheet.weapons.values()] == [blade, blade]
    assert [(gear.name, gear.quantity) for gear in sheet.gear.values()] == [("Tarp 10 x 12", 1)]
