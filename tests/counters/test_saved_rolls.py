import pytest

from rules.counters import Counter
from tests.counters.helpers import hold, undo_last


@pytest.fixture
def brann(cast):
    hold(cast, brann := cast.named("Brann"), counters=[Counter(name="Luck", value=2)])
    return brann


@pytest.mark.parametrize(
    ("dice", "rolled", "total"),
    [("1d6 + Luck", [4], "6"), ("1d4 - 3 * Luck", [1], "−5"), ("(Luck)d6", [3, 5], "8")],
)
def test_one_tap_rolls_it_with_the_sheets_numbers(cast, brann, faces, dice, rolled, total):
    cast.ana.does("saved-roll-edit", brann, name="Gamble", dice=dice)
    assert "Roll Gamble" in cast.ana.read("table")
    faces(*rolled)
    cast.ana.does("saved-roll", brann, key="gamble")
    assert cast.last.report.verdict == total
    assert "Brann rolls Gamble" in cast.ben.read("table")
    assert cast.ben.post("saved-roll", brann, key="gamble").status_code == 404


def test_it_survives_renames_and_can_be_removed(cast, brann, faces):
    cast.ana.does("saved-roll-edit", brann, name="Gamble", dice="1d6 + Luck")
    cast.rm.does("sheet-edit", brann, "counters", query="item=luck", name="Fortune")
    assert "1d6 + Fortune" in cast.ana.read("sheet", brann)
    cast.ana.does("saved-roll-edit", brann, query="roll=gamble", name="Bet", dice="1d6 + Fortune")
    faces(1)
    cast.ana.does("saved-roll", brann, key="gamble")
    assert (cast.last.report.title, cast.last.report.verdict) == (
        "Brann rolls Bet: 1d6 + Fortune",
        "3",
    )
    cast.ana.does("saved-roll-edit", brann, query="roll=gamble", verb="remove")
    assert not cast.sheet(brann).saved_rolls
    undo_last(cast.ana, cast)
    assert cast.sheet(brann).saved_rolls


@pytest.mark.parametrize(
    ("dice", "reason"),
    [("3", "needs dice"), ("d6 + Lukc", "Did you mean Luck?"), ("d6 + level", "not a skill")],
)
def test_a_mistake_is_explained(cast, brann, dice, reason):
    assert reason in cast.ana.is_refused("saved-roll-edit", brann, name="Gamble", dice=dice)


def test_it_cannot_read_a_secret_counter(cast, brann, faces):
    cast.ana.does("saved-roll-edit", brann, name="Gamble", dice="1d6 + Luck")
    hold(
        cast,
        brann,
        counters=[Counter(name="Luck", seen_by="rm"), Counter(name="Doom", seen_by="rm")],
    )
    assert "Doom" not in cast.ana.is_refused("saved-roll-edit", brann, name="A", dice="d6 + Dom")
    faces(1)
    cast.ana.does("saved-roll", brann, key="gamble")
    assert cast.last.report.verdict == "1"


def test_a_new_one_starts_from_the_dice_last_typed(cast, brann, faces):
    faces(1, 2, 3, 4)
    cast.ana.does("say", text="4d6kh3+1")
    offered = cast.ana.get("saved-roll-edit", brann).context["form"].initial["dice"]
    cast.ana.does("saved-roll-edit", brann, name="Again", dice=offered)
    faces(6, 6, 6, 1)
    cast.ana.does("saved-roll", brann, key="again")
    assert cast.last.report.verdict == "19"
