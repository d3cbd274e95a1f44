"""The RM's ruling dialog, and a player's Undo, in a real browser."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import dialog, submit
from tests.cast import Cast
from tests.play.brawl import Brawl

pytestmark = pytest.mark.slow


def test_a_ruling_for_one_target_shows_what_goes_with_it(seats):
    brawl = Brawl("terrisi", "axyb")
    brawl.arm("a", "stunned")
    blow = brawl.hits("a", "xy")
    brawl.hits("b", "y")
    rm = seats.at_table(brawl.rm)

    rm.locator(f"#entry-{blow.key}").get_by_role("link", name="Rule on").click()
    dialog(rm).locator(f"label:has([value='hits-0@{brawl.keys['x']}'])").click()
    expect(dialog(rm).locator(".preview")).to_contain_text("Issik attacks")
    submit(rm, "Make the ruling")
    expect(rm.locator(f"#entry-{blow.key}")).to_contain_text("Miss for Bandit 1 alone")
    assert (brawl.turn, brawl.effects("x"), brawl.effects("y")) == ("x", {}, {"stunned": 1})


def test_a_players_undo_goes_when_more_builds_on_it(seats):
    cast = Cast.talishar()
    ana = seats.at_table(cast.ana)
    cast.ana.does("sheet-add", cast.fighter, "skills", item="stealth")
    undo = ana.locator(f"#entry-{cast.last.key}").get_by_role("link", name="Undo")
    expect(undo).to_have_count(1)

    cast.ana.does("talishar-check", cast.fighter, track="skill:stealth")
    expect(undo).to_have_count(0)
    cast.rm.does("undo", cast.last)
    expect(undo).to_have_count(1)
