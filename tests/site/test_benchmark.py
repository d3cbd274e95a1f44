import os

import pytest
from django.core.management import CommandError, call_command

from campaigns.models import Entry, Member
from talishar_site.benchmark import club, neighbours, rolls, scratch, seeding
from talishar_site.benchmark.group import Group, differences
from talishar_site.benchmark.plan import Plan
from tests.planting import write


@pytest.fixture
def plan(transactional_db, monkeypatch):
    monkeypatch.setenv("TALISHAR_TEST_SERVER", "1")
    monkeypatch.setenv("DJANGO_SETTINGS_MODULE", "tests.settings")
    monkeypatch.setattr(rolls, "MOVES_A_FIGHT", 4)
    monkeypatch.setattr(club, "SPELLS", 2)
    return Plan(fights=1, tables=2, spell=0.3)


@pytest.mark.slow
def test_a_roll_is_the_median_after_warming_up_taken_turn_about_with_the_floor(plan, monkeypatch):
    """The moves are really made on both servers, but take the times given here."""
    warming, make, order = [5000] * 8, Group.make, []
    # Four moves without a map, and then four with one.
    ms = {
        "roll": [*warming, 30, 900, 10, 20, 40, 900, 10, 20],
        "floor": [*warming, 4, 400, 6, 1, 5, 400, 5, 1],
    }

    async def scripted(group, move):
        await make(group, move)
        order.append("floor" if group.rm.cards[-1] == "floor" else "roll")
        return ms[order[-1]].pop(0) / 1000

    monkeypatch.setattr(Group, "make", scripted)
    figures = rolls.roll(plan)
    assert order == ["roll", "floor"] * 16
    measured = [figures[name] for name in ("roll_ms", "floor_ms", "roll_vs_floor", "map_roll_ms")]
    assert measured == pytest.approx([25, 5, 5, 30])


@pytest.mark.drill
def test_a_small_club_loses_nothing(plan):
    assert club.club(plan)["lost"] == 0


@pytest.mark.drill
def test_all_that_the_noisy_neighbour_asks_for_is_really_done(plan):
    plan.pages, plan.crowd, plan.side, plan.repeats = 20, 2, 200, 2
    assert neighbours.neighbours(plan)["noisy_failed"] == 0


def test_a_log_is_lengthened_with_what_was_played(db):
    played, table = seeding.copies(seeding.first_table(), 2)
    with write(Member.objects.get(campaign=played.campaign_id, is_rm=True)) as action:
        action.note("chat", "Again")
    seeding.lengthen(played, table, table.length + 3)
    added = Entry.objects.filter(key__in=seeding.logged_since(table), campaign=table.campaign_id)
    assert [entry.report.title for entry in added] == ["Again"] * 3


@pytest.mark.parametrize(("shown", "lost"), [("abc", 0), ("ac", 1), ("abbc", 1), ("acb", 2)])
def test_cards_missing_doubled_or_out_of_order_are_counted(shown, lost):
    assert differences("abc", shown) == lost


def test_it_refuses_any_database_but_its_own():
    with pytest.raises(CommandError, match="would fill a real database"):
        call_command("benchmark")


def test_its_site_has_none_of_the_hosts_settings(monkeypatch, tmp_path):
    hosts = {"DATABASE_URL": "postgres:///real", "TALISHAR_DATA_DIR": str(tmp_path)}
    monkeypatch.setattr(os, "environ", dict(hosts))
    with scratch.scratch_site():
        assert "DATABASE_URL" not in os.environ
        assert os.environ["TALISHAR_DATA_DIR"] != str(tmp_path)
        assert not scratch.is_scratch(tmp_path)
