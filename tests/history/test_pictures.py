import pytest
from django.db import transaction

from characters import xp_chart
from characters.outcomes import record
from journal.history.luck import Luck
from rules.outcome import Outcome
from tests.counting import queries
from tests.planting import write


def luck(person, **query):
    gauges = person.get("luck", **query).context["gauges"]
    return {each.name: each for each, _ in gauges}


def test_successes_are_set_against_the_odds(cast, climb):
    for face in (5, 4, 1):
        climb(face, by=cast.rm)

    [(name, ana)] = luck(cast.ben).items()

    assert (name, ana.tries, ana.successes) == ("Ana", 3, 2)
    assert ana.expected == pytest.approx(1.5)
    assert ana.faces[6] == {5: 1, 4: 1, 1: 1}


def test_a_secret_roll_counts_once_and_for_players_only_when_revealed(cast, climb):
    secret = climb(5, by=cast.rm, audience="secret")
    private = climb(1, audience="private")
    assert [luck(p)["Ana"].tries for p in (cast.rm, cast.ana)] == [2, 1]
    assert luck(cast.ben) == {}

    cast.rm.does("reveal", secret)
    cast.rm.does("reveal", private)

    assert [luck(p)["Ana"].tries for p in (cast.rm, cast.ana, cast.ben)] == [2, 2, 2]


def test_a_hidden_combatants_dice_are_not_counted_for_players(cast, ambush):
    assert luck(cast.rm)["Ben"].tries == 1
    assert cast.ana.get("luck").context["histograms"] == []


def test_undone_rolls_count_and_typed_ones_do_not(cast, climb):
    cast.rm.does("undo", climb(1))
    climb(by=cast.rm, faces="5")

    assert luck(cast.ana)["Ana"].faces[6] == {1: 1}
    assert "leaves out 1 roll." in cast.ana.read("luck")


def test_percentile_faces_are_grouped_in_tens(cast, faces):
    faces(10, 11, 100, 3)
    cast.ben.does("say", text="3d100 + d7")

    [chart] = cast.ana.get("luck", die=100).context["histograms"]

    assert chart.name == "Ben"
    assert [column.times for column in chart.columns] == [1, 1, 0, 0, 0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize(
    ("tries", "successes", "verdict"),
    [(4, 4, "Too few to tell"), (100, 59, "As the odds say"), (100, 60, "Lucky"),
     (100, 40, "Unlucky")],
)  # fmt: skip
def test_luck_is_named_only_beyond_what_a_fair_coin_usually_does(tries, successes, verdict):
    coin = Luck(tries=tries, successes=successes, expected=tries / 2, variance=tries / 4)
    assert coin.verdict == verdict


def test_the_xp_charts_end_at_what_the_sheet_holds(cast, climb):
    climb(5)
    climb(5)
    skill = cast.sheet(cast.fighter).skills["climbing"]

    xp, level = cast.ana.get("sheet-xp", cast.fighter, track="skill:climbing").context["curves"]

    assert (xp.first, xp.last) == (0, skill.xp)
    assert (level.first, level.last) == (1, skill.level)


def test_a_long_xp_log_is_thinned_but_keeps_its_ends(cast, climb, monkeypatch):
    for _ in range(4):
        climb(6)
    every = xp_chart.moments(cast.fighter.xp_log.all())
    monkeypatch.setattr(xp_chart, "MOST_STEPS", 3)

    assert xp_chart.moments(cast.fighter.xp_log.all()) == every[::2]


def test_the_xp_log_does_not_quote_a_secret_entry(cast):
    with write(cast.rm.member) as action:
        fighter, outcome = cast.named("Brann"), Outcome("The traitor teaches Brann")
        outcome.update(fighter.actor(), fighter.sheet.with_skill("climbing", xp=5))
        record(action, "gift", outcome, [fighter], audience="secret")

    assert "traitor" in cast.rm.read("sheet-xp", fighter)
    assert "traitor" not in cast.ana.read("sheet-xp", fighter)


def test_luck_counts_each_roll_once_however_often_it_is_asked_for(cast, climb):
    climb(5)
    first = queries(luck, cast.ben)
    assert queries(luck, cast.ben) <= first - 2
    climb(1)
    assert luck(cast.ben)["Ana"].faces[6] == luck(cast.ben)["Ana"].faces[6] == {5: 1, 1: 1}


def test_luck_forgets_rolls_that_the_log_no_longer_has(cast, climb):
    with transaction.atomic():
        climb(5)
        luck(cast.ben)
        transaction.set_rollback(True)
    climb(1)
    assert luck(cast.ben)["Ana"].faces[6] == {1: 1}
