"""Making a calendar, and picking its dates at the table."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, budget, dialog, follow, press, scrolls_sideways, submit

pytestmark = pytest.mark.drill


def test_a_calendar_is_made_beside_its_month_and_reaches_an_open_table(cast, seats):
    ana, rm = seats.at_table(cast.ana, PHONE), seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("game-calendar-edit") + "?from=invented")
    press(rm, "Add a month")
    added = rm.get_by_role("group", name="Month 11").get_by_label("Name")
    expect(added).to_be_focused()
    rm.keyboard.type("Ember")
    rm.locator("[name=month]").select_option(label="Ember")
    month = rm.get_by_role("complementary")
    expect(month).to_contain_text("25 Ember 412 AL.")
    rm.reload()
    expect(added).to_have_value("Ember")
    expect(month).to_contain_text("25 Ember 412 AL.")
    press(rm, "Save")
    expect(ana.locator("#clock")).to_contain_text("25 Ember")
    expect(ana.locator("#entries time").first).to_contain_text("25 Ember 412 AL")

    rm.goto(cast.rm.url("table"))
    with budget(rm, 4):
        rm.locator("#clock a").click()
        press(dialog(rm), "Pick the date from a month")
        dialog(rm).get_by_role("button", name="28 Ember").click()
        submit(rm, "Move it")
    expect(ana.locator("#clock")).to_contain_text("28 Ember")
    ana.locator("#clock a").click()
    follow(dialog(ana), "The month after")
    expect(dialog(ana).get_by_role("table", name="Thawing 413 AL")).to_be_visible()
    assert not scrolls_sideways(ana)
