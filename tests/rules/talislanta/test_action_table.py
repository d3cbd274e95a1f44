import icepool
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rules.talislanta.action_table import Result, bands, chance, odds, result_of
from rules.talislanta.house import House


@pytest.mark.parametrize(
    ("result", "totals"),
    [
        ("Mishap", (-30, 0)),
        ("Failure", (1, 5)),
        ("Partial success", (6, 10)),
        ("Full success", (11, 19)),
        ("Critical success", (20, 45)),
    ],
)
def test_both_ends_of_each_band(result, totals):
    assert {result_of(House(), total).value for total in totals} == {result}


@pytest.mark.parametrize(
    ("modifier", "percentages"), [(-8, [40, 25, 25, 10, 0]), (0, [0, 25, 25, 45, 5])]
)
def test_the_odds_of_the_five_results(modifier, percentages):
    assert list(odds(House(), modifier).values()) == [each / 100 for each in percentages]


@settings(derandomize=True, deadline=None)
@given(st.sets(st.integers(-10, 35), min_size=4, max_size=4), st.integers(-35, 35))
def test_the_odds_agree_with_icepool_under_any_bands(starts, modifier):
    house = House(*sorted(starts))
    reached = (icepool.d20 + modifier).map(lambda total: sum(total >= start for start in starts))
    expected = {result: float(reached.probability(n)) for n, result in enumerate(Result)}
    assert odds(house, modifier) == expected
    assert chance(house, modifier) == float(reached.probability(">=", 2))


def test_edited_bands_are_spelt_out():
    spelt = [band.totals for band in bands(House(-2, 4, 5, 25))]
    assert spelt == ["−3 or less", "−2 to 3", "4", "5 to 24", "25 or more"]


def test_bands_must_rise():
    with pytest.raises(msgspec.ValidationError, match="must start above"):
        msgspec.convert({"partial_from": 11}, House)
