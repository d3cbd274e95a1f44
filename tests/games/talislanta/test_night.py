"""A Talislanta campaign, played by a GM at a laptop and a player on a phone.

The server's dice are real, so whatever a step depends on is typed in or cannot go otherwise.
"""

import re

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
from tests.games.talislanta.cast import talislanta, with_a_mage


def make_a_thief(ana):
    press(ana, "Sheet")
    follow(ana, "Make a character")
    ana.get_by_label("Character's name").fill("Keshet")
    press(ana, "Begin")
    ana.get_by_text("Or choose everything yourself").click()
    ana.get_by_role("checkbox", name="Roof runner").check()
    ana.get_by_label("Dexterity").fill("2")
    ana.get_by_label("Speed").fill("30")  # She is sure to go first.
    ana.get_by_role("spinbutton", name="Small blades").fill("40")  # And sure to hit.
    ana.get_by_role("spinbutton", name="Locks").fill("5")
    expect(ana.locator("#so-far")).to_contain_text("+7")
    ana.reload()
    expect(ana.get_by_role("checkbox", name="Roof runner")).to_be_checked()
    expect(ana.get_by_role("spinbutton", name="Locks")).to_have_value("5")
    assert not scrolls_sideways(ana)
    press(ana, "Join the party")
    wait_until_live(ana)


def pick_a_lock(gm, ana):
    press(ana, "Sheet")
    follow(ana, "Roll Locks, rating +7")
    dialog(ana).get_by_label("Intent").fill("Open the strongbox")
    submit(ana, "Ask the GM")
    expect(prompts(ana)).to_contain_text("waiting for the GM")
    expect(prompts(gm)).to_contain_text("Open the strongbox")
    follow(gm, "Set the terms")
    dialog(gm).get_by_label("Difficulty").fill("15")
    expect(dialog(gm).locator(".results dd")).to_have_text(["40%", "25%", "25%", "10%", "0%"])
    submit(gm, "Call for the roll")

    expect(ana).to_have_title(re.compile("Your roll"))
    assert not scrolls_sideways(ana)
    follow(ana, "Type in dice")
    dialog(ana).get_by_label("Physical dice").fill("15")
    submit(ana, "Roll")
    expect(newest(gm)).to_contain_text("Partial success")
    follow(gm, "Rule on: Keshet rolls Locks")
    dialog(gm).get_by_label("What happens").fill("It opens, and a bell rings.")
    submit(gm, "Make the ruling")
    expect(ana.locator("#entries")).to_contain_text("a bell rings")

    follow(ana, "Roll DEX, +2")
    dialog(ana).get_by_label("Intent").fill("Duck behind the counter")
    submit(ana, "Ask the GM")
    with budget(gm, 1):
        press(gm, "Difficulty 4")
    with budget(ana, 1):
        press(ana, "Roll DEX at difficulty 4 for Keshet")
    expect(newest(gm)).to_contain_text("modifier +0")
    with budget(ana, 2):
        follow(ana, "Roll PER, +0")
        submit(ana, "Quick roll")
    expect(newest(gm)).to_contain_text("Keshet rolls PER")


def fight(gm, ana):
    follow(gm, "New fight")
    dialog(gm).get_by_label("Creature", exact=True).select_option(label="Ditch lurker")
    dialog(gm).get_by_role("button", name="Start").click()
    press(gm, "Begin round 1")
    with budget(ana, 2):
        follow(prompts(ana), "Ditch lurker")
        submit(ana, "Attack")
    press(gm, "Accept the damage to Ditch lurker")
    expect(figure(gm, "Ditch lurker")).to_contain_text("Hit points 2")
    press(gm, "Skip")
    press(gm, "Next round")
    press(ana, "Knife on Ditch lurker")
    follow(gm, "Change the damage to Ditch lurker")
    dialog(gm).get_by_role("spinbutton").fill("2")
    submit(gm, "Deal it")
    expect(figure(ana, "Ditch lurker")).to_contain_text("Down")
    press(prompts(gm), "End the fight")
    expect(newest(gm)).to_contain_text("Fallen: Ditch lurker")


def grow(gm, ana):
    follow(gm, "Award XP")
    dialog(gm).get_by_label("XP each").fill("40")
    dialog(gm).get_by_label("Reason").fill("The strongbox")
    submit(gm, "Award")
    follow(ana, "Improve Locks for 12 XP")
    submit(ana, "Improve it")
    follow(ana, "Improve Locks for 14 XP")
    press(dialog(ana), "Improve it")
    expect(dialog(ana).get_by_role("alert")).to_contain_text("waits until Day 8")
    press(dialog(ana), "Close")
    follow(ana, "Learn a skill")
    dialog(ana).get_by_label("Skill", exact=True).select_option("stealth")
    submit(ana, "Start learning")
    follow(gm, "Move the clock")
    dialog(gm).get_by_label("Or this many").fill("6")
    dialog(gm).get_by_label("Unit").select_option(label="Weeks")
    submit(gm, "Move it")
    stealth = ana.get_by_role("link", name="Roll Stealth, rating +3")
    expect(stealth).to_be_visible()
    expect(gm.locator("#undo-last")).to_contain_text("The clock moves")
    gm.locator("#undo-last").click()
    expect(stealth).to_be_hidden()


@pytest.mark.slow
def test_a_game_night(seats):
    cast = Cast("talislanta")
    Campaign.objects.update(typed_dice=True)
    gm, ana = seats.at_table(cast.rm), seats.at_table(cast.ana, PHONE)
    make_a_thief(ana)
    pick_a_lock(gm, ana)
    fight(gm, ana)
    grow(gm, ana)
    assert not scrolls_sideways(ana)


@pytest.mark.slow
def test_a_casting_shows_its_odds_at_each_level_and_takes_a_modifier(seats):
    cast = with_a_mage(talislanta())
    Campaign.objects.update(house_rules={"tiring": True})
    ana = seats.at_table(cast.ana, PHONE)
    press(ana, "Sheet")
    with budget(ana, 5):
        follow(ana, "Cast Kiln breath")
        dialog(ana).get_by_text("Keshet").click()
        dialog(ana).get_by_text("6", exact=True).click()
        expect(dialog(ana).locator(".preview")).to_contain_text("difficulty 6: modifier −2")
        dialog(ana).get_by_text("Modifiers").click()
        dialog(ana).get_by_label("Penalty").fill("3")
        expect(dialog(ana).locator(".results dd")).to_have_text(["25%", "25%", "25%", "25%", "0%"])
        assert not scrolls_sideways(ana)
        submit(ana, "Cast")
    press(ana, "Sheet")
    expect(ana.get_by_text("Spells today")).to_contain_text("1 of 2")
