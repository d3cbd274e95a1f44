"""Long lists are searched, by keyboard or by thumb."""

from urllib.parse import quote

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, dialog, newest, press, scrolls_sideways, submit
from tests.characters.shelves import multiply

pytestmark = pytest.mark.slow


def test_a_check_is_found_by_keyboard_and_is_offered_first_next_time(cast, seats):
    multiply(cast.campaign, 4)
    ana = seats.at_table(cast.ana)
    opener = ana.locator(f'a[href="{cast.ana.url("talishar-check", cast.fighter)}"]').first
    opener.click()
    dialog(ana).get_by_role("searchbox").first.press_sequentially("3 CLIMB")
    ana.keyboard.press("Enter")
    expect(dialog(ana).get_by_role("radio", name="Climbing 3").first).to_be_focused()
    ana.keyboard.press("Enter")
    expect(newest(ana)).to_contain_text("Climbing 3")
    opener.click()
    expect(dialog(ana).locator("[data-row]").nth(1)).to_contain_text("Climbing 3")
    dialog(ana).locator("[data-row] label").nth(1).click()
    submit(ana, "Roll")


def test_what_was_found_for_a_paper_character_outlasts_other_searches_and_a_reload(cast, seats):
    multiply(cast.campaign, 10)
    rm = seats.signed_in(cast.rm, PHONE)
    rm.goto(cast.rm.url("talishar-paper"))
    rm.get_by_label("Character's name").fill("Tam")
    for name in ("physical", "mental", "perception"):
        rm.locator(f"[name={name}]").fill("9")
    skills, weapons = (rm.locator(f"[data-picker={name}]") for name in ("skills", "weapon"))
    for typed, level in (("swords 7", "3"), ("tracking 9", "2")):
        skills.get_by_role("searchbox").fill(typed)
        rm.keyboard.press("Enter")
        expect(rm.locator(f"[name='level-{quote(typed)}']")).to_be_focused()
        rm.keyboard.type(level)
    weapons.get_by_role("searchbox").fill("dagger 8")
    weapons.get_by_role("checkbox", name="Dagger 8").first.check()
    rm.reload()
    expect(rm.locator("[name='level-swords%207']")).to_have_value("3")
    assert not scrolls_sideways(rm)
    press(rm, "Create character")
    expect(rm.get_by_role("heading", name="Tam", exact=True)).to_be_visible()
    sheet = cast.named("Tam").sheet
    assert {skill.name: skill.level for skill in sheet.skills.values()} == {
        "Swords 7": 3,
        "Tracking 9": 2,
    }
    assert [weapon.name for weapon in sheet.weapons.values()] == ["Dagger 8"]
