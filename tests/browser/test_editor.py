"""The editor in a browser: it is redrawn as it is filled in, and loses nothing."""

import pytest
from playwright.sync_api import expect

from characters import catalogue
from tests.browser.seats import PHONE, follow, press


def step(where, name):
    press(where, name)
    expect(where.page.locator("form[aria-busy]")).to_have_count(0)


def test_a_bell_ringer_is_built_beside_its_stat_block_and_outlasts_a_reload(cast, seats):
    rm = seats.signed_in(cast.rm, {"width": 1366, "height": 768})
    rm.goto(cast.rm.url("catalogue", "creature"))
    follow(rm, "New creature")
    form, specimen = rm.locator("dialog form"), rm.get_by_label("How it plays")
    form.locator("[name=name]").fill("Sexton")
    step(form.get_by_role("group", name="Add to abilities"), "Blast")
    toll = form.locator("[data-key=abilities-1]")
    expect(toll.get_by_label("Name", exact=True)).to_be_focused()
    rm.keyboard.type("Toll")
    toll.get_by_label("Size").fill("15")
    toll.get_by_label("Each use costs").select_option("uses")
    uses = toll.get_by_role("group", name="Uses or charges")
    uses.get_by_label("How many").fill("1")
    uses.get_by_label("Refills").select_option("fight")
    step(toll, "Give an effect")
    toll.get_by_label("Effect", exact=True).select_option(label="New effect…")
    effect = toll.get_by_role("group", name="New effect")
    effect.get_by_label("Name", exact=True).fill("Ringing ears")
    effect.get_by_label("To rolls").fill("-2")
    effect.get_by_text("More options").click()
    effect.get_by_role("searchbox").fill("stea")
    effect.get_by_label("Stealth").check()
    form.get_by_label("Actions", exact=True).fill("2")
    form.get_by_label("Action 2").select_option(label="Natural weapons")
    form.get_by_label("Action 1").select_option(label="Toll")
    form.locator("[data-key=resistances-weak_to]").get_by_label("Fire").check()
    expect(specimen).to_contain_text("2 actions a turn: Toll, then Natural weapons")
    expect(specimen).to_contain_text("a 15-foot circle · 1 use a fight")
    expect(specimen).to_contain_text("Weak to fire")
    expect(specimen.get_by_role("table", name="Toll")).to_contain_text("Ringing ears")

    rm.reload()
    follow(rm, "New creature")
    expect(effect.get_by_label("To rolls")).to_have_value("-2")
    press(form, "Save")
    expect(rm.get_by_role("link", name="Sexton", exact=True)).to_be_visible()
    sexton = catalogue.by_key(cast.campaign, "creature")["sexton"]
    assert sexton.routine == ("ability:toll", "ability:natural weapons")
    assert sexton.abilities[1].terms == "If they fail, 1d4 damage, gives Ringing ears"
    assert catalogue.by_key(cast.campaign, "effect")["ringing ears"].terms == "−2 to Stealth rolls"
    assert rm.evaluate("Object.keys(localStorage).filter(key => key.startsWith('draft'))") == []


@pytest.mark.slow
def test_a_player_reorders_and_mends_their_weapon_s_results_on_a_phone(cast, seats):
    ana = seats.signed_in(cast.ana, PHONE, color_scheme="dark")
    ana.goto(cast.ana.url("sheet", cast.fighter))
    follow(ana, "Edit Short sword")
    form = ana.locator(".editor form")
    step(form, "Healing")
    ana.keyboard.press("Control+a")
    ana.keyboard.type("delt / 2")
    expect(form.locator(".errorlist mark")).to_have_text("delt")
    form.locator("[name=results-1-amount]").fill("dealt / 2")
    form.locator("[name=results-1-to]").select_option("user")
    step(form, "Move up: Healing")
    expect(form).to_contain_text("must come after the damage")
    expect(form.get_by_label("Move up: Healing")).to_be_focused()
    step(form, "Move down: Healing")
    expect(form.locator(".entry")).to_contain_text("Brann")
    assert ana.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
    form.locator("[name=results-1-amount]").press("Enter")
    expect(form).to_have_count(0)
    assert "heals half the damage dealt" in cast.sheet(cast.fighter).weapons["short sword"].terms


def test_something_else_opens_from_a_page_of_its_own_and_a_start_is_undone(cast, seats):
    rm = seats.signed_in(cast.rm, PHONE)
    rm.goto(cast.rm.url("sheet-add", cast.fighter, "weapons"))
    follow(rm, "Something else…")
    form = rm.locator("form[data-redraws]")
    form.locator("[name=results-0-amount]").fill("2d6")
    step(form.get_by_role("group", name="Start from"), "Heal")
    expect(form.locator("[name=results-0-amount]")).not_to_have_value("2d6")
    step(form, "Undo the start")
    expect(form.locator("[name=results-0-amount]")).to_have_value("2d6")
