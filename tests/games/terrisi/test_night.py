"""A Terrisi campaign, played by a GM at a laptop and a player on a phone.

The server's dice are real, so whatever a step depends on is typed in or cannot go otherwise.
"""

import pytest
from playwright.sync_api import expect

from campaigns.models import Campaign
from tests.browser.seats import (
    PHONE,
    budget,
    dialog,
    figure,
    follow,
    newest,
    press,
    prompts,
    scrolls_sideways,
    submit,
    wait_until_live,
)
from tests.cast import Cast


def next_step(ana, step):
    assert not scrolls_sideways(ana)
    press(ana, "Next")
    expect(ana.locator("#step")).to_have_text(step)


def make_a_lord(gm, ana):
    press(ana, "Sheet")
    follow(ana, "Make a character")
    ana.get_by_label("Character's name").fill("Hrodna")
    ana.get_by_text("More options").click()
    ana.get_by_label("Physical dice").fill("5 5, 3 3, 1 2, 3 4, 6 6, 3 3, 1 1, 3 3")
    press(ana, "Roll")
    next_step(ana, "Race")
    ana.get_by_role("radio", name="Dalthwin").check()
    expect(ana.locator("#so-far")).to_contain_text("Damage bonus+2")
    next_step(ana, "Class")
    ana.get_by_role("radio", name="Lord").check()
    next_step(ana, "Skills")

    expect(ana.locator("#consent")).to_contain_text("waits for the GM")
    for skill in ("Mining", "Smithing", "History"):
        ana.get_by_label(skill).fill("100")
    ana.get_by_label("Climbing").fill("46")
    expect(ana.locator("#remark")).to_contain_text("54 percentage points left")
    ana.reload()
    ana.get_by_label("Riding").fill("54")
    expect(ana.locator("#remark")).to_contain_text("All set")
    press(prompts(gm), "Allow it")
    expect(ana.locator("#consent")).to_contain_text("has allowed")
    next_step(ana, "Weapon skills")
    ana.get_by_label("Axes").check()
    next_step(ana, "Cash")
    ana.get_by_label("Physical dice").fill("1 2")
    press(ana, "Roll for cash")
    press(ana, "Join the party")
    wait_until_live(ana)


def shop_and_climb(gm, ana):
    press(ana, "Sheet")
    expect(ana.locator(".purse")).to_have_text("48 gold 0 silver 0 copper")
    follow(gm, "Shops")
    dialog(gm).get_by_label("Name").fill("The market")
    dialog(gm).get_by_role("checkbox", name="Weapons").check()
    submit(gm, "Open it")
    follow(ana, "Buy")
    for ware in ("Battle axe", "Rations"):
        dialog(ana).get_by_role("button", name=f"Buy {ware}").press("Enter")
        expect(dialog(ana)).to_contain_text(f"buys {ware}")
    press(dialog(ana), "Done")
    expect(ana.locator(".purse")).to_have_text("40 gold 29 silver 3 copper")

    follow(gm, "Call for a roll")
    dialog(gm).get_by_role("radio", name="Climbing").check()
    expect(dialog(gm)).to_contain_text("46.0%")
    submit(gm, "Ask them")
    with budget(ana, 1):
        press(ana, "Roll Climbing (Fair) for Hrodna")
    expect(newest(gm)).to_contain_text("needing 46 or under")


def fight(gm, ana):
    follow(gm, "New fight")
    dialog(gm).get_by_label("Creature", exact=True).select_option(label="Bandit")
    dialog(gm).get_by_role("button", name="Start").click()
    press(gm, "Begin round 1")
    follow(prompts(ana), "Bandit")
    expect(dialog(ana)).to_contain_text("on 3+")
    dialog(ana).get_by_text("Modifiers").click()
    dialog(ana).get_by_label("Physical dice").fill("1 2 3")
    submit(ana, "Attack")

    follow(gm, "Place a hit on Bandit")
    dialog(gm).get_by_role("radio", name="Chest").focus()
    gm.keyboard.press("ArrowUp")
    expect(dialog(gm)).to_contain_text("Wounds to the head")
    dialog(gm).get_by_role("spinbutton").fill("9")
    expect(dialog(gm)).to_contain_text("9 in place of")
    submit(gm, "Place the hit")
    press(gm, "Confirm the death")
    expect(figure(ana, "Bandit")).to_contain_text("Dead")
    press(prompts(gm), "End the fight")

    follow(gm, "Damage or heal Hrodna")
    dialog(gm).get_by_role("radio", name="Left leg").check()
    dialog(gm).get_by_label("How much").fill("6")
    submit(gm, "Damage")
    expect(ana.locator(".body .left_leg.disabled")).to_be_visible()
    ana.locator(".body .left_leg").press("Enter")
    expect(dialog(ana)).to_contain_text("the limb is disabled")
    ana.keyboard.press("Escape")
    gm.locator("#undo-last", has_text="6 damage to the left leg").click()
    expect(ana.locator(".body .left_leg.whole")).to_be_visible()


def fall_and_turn_back(gm, ana):
    follow(gm, "Record a deed")
    dialog(gm).get_by_label("An evil deed").check()
    dialog(gm).get_by_label("How many").fill("5")
    expect(dialog(gm)).to_contain_text("90.0%")
    dialog(gm).locator("summary").click()
    dialog(gm).get_by_label("Physical dice").fill("9 1")
    submit(gm, "Record it")
    expect(ana.locator(".sheet")).to_contain_text("Turned evil")

    follow(gm, "Award XP")
    dialog(gm).get_by_label("XP each").fill("50")
    press(dialog(gm), "Award")
    expect(dialog(gm).get_by_role("alert")).to_contain_text("earn no XP")
    press(dialog(gm), "Close")
    follow(gm, "Record a deed")
    dialog(gm).get_by_label("Risked their life").check()
    dialog(gm).get_by_label("How many").fill("5")
    submit(gm, "Record it")
    follow(ana, "Roll to turn back")  # At 50 again, it cannot fail.
    submit(ana, "Roll")
    expect(newest(gm)).to_contain_text("Turns back from evil")
    expect(ana.locator(".sheet")).not_to_contain_text("Turned evil")


@pytest.mark.slow
def test_a_game_night(seats):
    cast = Cast("terrisi")
    Campaign.objects.update(typed_dice=True, house_rules={})  # So that the GM places hits.
    gm, ana = seats.at_table(cast.rm), seats.at_table(cast.ana, PHONE)
    make_a_lord(gm, ana)
    shop_and_climb(gm, ana)
    fight(gm, ana)
    fall_and_turn_back(gm, ana)
    assert not scrolls_sideways(ana)
