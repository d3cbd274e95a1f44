"""An NPC is made, hired and taken back, with nobody leaving the table."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, budget, dialog, figure, follow, press, scrolls_sideways
from tests.play.games import CASTS
from tests.selection import talishar_and

STARTS = {"talishar": "Bandit", "talislanta": "Toll robber", "terrisi": "Archer"}


@pytest.mark.slow
@pytest.mark.parametrize("game", talishar_and(STARTS, pytest.mark.drill))
def test_the_party_hires_the_ferryman(seats, game):
    cast = CASTS[game]()
    rm, ana = seats.at_table(cast.rm), seats.at_table(cast.ana, PHONE)

    with budget(rm, 2):
        follow(rm, "New NPC")
        expect(dialog(rm).get_by_label("Name")).to_be_focused()
        rm.keyboard.type("Odo")
        press(dialog(rm), STARTS[game])
        expect(dialog(rm)).to_be_hidden()
    sheet = ana.locator(f"#sheet-{cast.named('Odo').key}")

    with budget(rm, 3):
        follow(rm, "Companions")
        dialog(rm).get_by_text("Odo", exact=True).click()
        press(dialog(rm), "Ana")
        expect(dialog(rm)).to_be_hidden()
    expect(figure(rm, "Odo")).to_be_visible()
    expect(sheet).to_be_attached()
    expect(ana.get_by_label("Speak as").locator("option", has_text="Odo")).to_be_attached()
    assert not scrolls_sideways(ana)

    with budget(rm, 2):
        follow(rm, "Companions")
        press(dialog(rm), "Take back Odo")
        expect(dialog(rm)).to_be_hidden()
    expect(sheet).not_to_be_attached()
    expect(figure(ana, "Odo")).not_to_be_attached()
