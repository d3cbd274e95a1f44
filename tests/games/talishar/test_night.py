"""A Talishar campaign, played by an RM, a player at a laptop and a player on a phone.

The server's dice are real, so whatever a step depends on is typed in or cannot go otherwise.
"""

import re

import pytest
from playwright.sync_api import expect

from accounts.models import User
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
from tests.cast import PASSWORD, Cast


def choose(page, label):
    dialog(page).get_by_label(label, exact=True).check()


def say(page, text):
    page.get_by_label("Message or dice").fill(text)
    page.keyboard.press("Enter")
    expect(page.get_by_label("Message or dice")).to_have_value("")


def wound(rm, name, levels, button="Damage"):
    follow(rm, f"Damage or heal {name}")
    expect(dialog(rm).get_by_label("How much")).to_be_focused()
    rm.keyboard.type(str(levels))
    submit(rm, button)


def join(page, link, name):
    page.goto(link)
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Join the table")
    wait_until_live(page)


def make_character(page, name, skill, kit):
    follow(page, "Make a character")
    page.get_by_label("Character's name").fill(name)
    page.get_by_text("More options").click()
    page.get_by_label("Physical dice").fill("14 12 11 2")
    press(page, "Roll")
    page.get_by_text("Or choose everything yourself").click()
    page.get_by_role("radio", name=kit).check()
    page.get_by_role("spinbutton", name=skill).fill("2")
    expect(page.locator("#left")).to_contain_text("All spent")
    page.reload()
    expect(page.get_by_role("radio", name=kit)).to_be_checked()
    assert not scrolls_sideways(page)
    press(page, "Join the party")
    wait_until_live(page)


@pytest.mark.slow
def test_from_an_empty_site_to_a_nights_rest(seats):
    User.objects.create_user("Rae", PASSWORD)
    rm, ana, ben = seats.visitor(), seats.visitor(), seats.visitor(PHONE)
    rm.goto("/")
    rm.get_by_label("Name").fill("Rae")
    rm.get_by_label("Password").fill(PASSWORD)
    press(rm, "Sign in")
    follow(rm, "New campaign")
    rm.get_by_label("Campaign name").fill("The Salt Road")
    press(rm, "Create campaign")
    follow(rm, "Invite your players")
    link = rm.get_by_label("Invitation link").input_value()
    follow(rm, "Settings")
    rm.get_by_label("Players may type in physical dice").check()
    press(rm, "Save")
    follow(rm, "Table")

    join(ana, link, "Ana")
    join(ben, link, "Ben")
    make_character(ana, "Brann", "Swords", "Sword kit")
    make_character(ben, "Tamsin", "Climbing", "Archer's kit")
    expect(figure(rm, "Tamsin")).to_contain_text("Physical 14")
    expect(figure(ana, "Tamsin")).to_contain_text("Unhurt")

    # A roll from the sheet. On the phone, its result shows without changing tab.
    press(ben, "Sheet")
    with budget(ben, 2):
        follow(ben, "Roll Climbing, level 2")
        expect(dialog(ben)).to_contain_text("97.2%")
        assert not scrolls_sideways(ben)
        submit(ben, "Roll")
    expect(ben.locator("#peek")).to_contain_text("Tamsin rolls Climbing")
    expect(newest(ana)).to_contain_text("Tamsin rolls Climbing")

    with budget(rm, 3):
        follow(rm, "Call for a roll")
        choose(rm, "Climbing")
        expect(dialog(rm)).to_contain_text("Untrained")
        submit(rm, "Ask them")
    expect(ana).to_have_title(re.compile("Your roll"))
    with budget(ana, 1):
        press(prompts(ana), re.compile("^Roll Climbing"))
    expect(newest(rm)).to_contain_text("Brann rolls Climbing, untrained")
    press(rm, "Roll for them")
    expect(prompts(ben)).not_to_contain_text("Climbing")

    follow(rm, "Call for a roll")
    submit(rm, "Roll in secret")
    expect(newest(rm)).to_contain_text("Tamsin rolls Perception")
    say(rm, "2d6+3 weather")
    expect(newest(ana)).to_contain_text("weather")
    expect(ana.locator("#log")).not_to_contain_text("rolls Perception")
    rm.get_by_role("button", name="Reveal").first.click()
    expect(newest(ana)).to_contain_text("Revealed: Brann rolls Perception")

    rm.locator("#say").get_by_text("More").click()
    rm.get_by_label("Whisper to Ben").check()
    say(rm, "Something moves in the reeds")
    expect(ben.locator("#peek")).to_contain_text("reeds")
    expect(ana.locator("#log")).not_to_contain_text("reeds")

    with budget(rm, 2):
        wound(rm, "Brann", 3)
    expect(ana.get_by_role("link", name="Roll Physical, 11 of 14")).to_be_visible()
    with budget(rm, 2):
        follow(rm, "Move the clock")
        submit(rm, "4 hours")
    expect(ben.locator("#clock")).to_contain_text("Day 1, 12:00")

    follow(rm, "New fight")
    dialog(rm).get_by_label("Creature").select_option("Ogre")
    submit(rm, "Start now")
    press(rm, "Begin round 1")
    take_turns_until(rm, "Tamsin")
    expect(ben).to_have_title(re.compile("Your turn"))
    with budget(ben, 2):
        follow(prompts(ben), "Ogre")
        assert not scrolls_sideways(ben)
        submit(ben, "Attack")
    expect(newest(ana)).to_contain_text("Tamsin attacks Ogre with")
    wound(rm, "Brann", 30)
    press(rm, "Confirm the death")
    expect(figure(ana, "Brann")).to_contain_text("Dead")
    follow(rm, "Damage or heal Brann")
    submit(rm, "Raise from the dead")
    press(rm.locator("#desk"), "End the fight")
    expect(newest(ana)).to_contain_text("The fight ends")

    with budget(rm, 2):
        follow(rm, "Rest")
        submit(rm, "Rest until healed")
    expect(ana.locator(".sheet-title")).to_contain_text("Unhurt")
    with budget(rm, 1):
        rm.locator("#undo-last").click()
    expect(ana.get_by_role("link", name="Roll Physical, 1 of 14")).to_be_visible()

    press(ben, "Log")
    assert not scrolls_sideways(ben)
    live = ana.locator("#entries").inner_text()
    ana.reload()
    assert live.endswith(ana.locator("#entries").inner_text())


def take_turns_until(rm, name):
    """Skip everyone else, starting a new round if need be."""
    turn = rm.locator("#turn")
    expect(turn).to_contain_text("Round")
    for _ in range(30):
        if f"{name}'s turn" in (now := turn.locator(".thing").inner_text()):
            return
        press(turn, "Next round" if "is over" in now else "Skip")
        expect(turn.locator(".thing")).not_to_have_text(now, use_inner_text=True)
    raise AssertionError(f"{name} has no turn")


@pytest.mark.slow
def test_the_shaman_fight(seats):
    cast = Cast.talishar()
    scout = cast.add(cast.ben, "Tamsin", cast.talishar_sheet((12, 2, 14), "Archer's kit", Bows=3))
    # So that no run of luck ends the fight early.
    for hero in (cast.fighter, cast.mage, scout):
        tough = (
            {"current": 110, "full": 110, "xp": 0}
            if hero == cast.fighter
            else {"current": 60, "full": 60, "xp": 0}
        )
        cast.rm.does("sheet-edit", hero, "attributes", query="item=physical", **tough)
    rm, ana, ben = (
        seats.at_table(cast.rm),
        seats.at_table(cast.ana),
        seats.at_table(cast.ben, PHONE),
    )

    follow(rm, "New fight")
    dialog(rm).get_by_label("Creature").select_option("Goblin")
    dialog(rm).get_by_label("How many").fill("6")
    press(dialog(rm), "Prepare for later")
    follow(rm, "Add")
    dialog(rm).get_by_label("Creature").select_option("Goblin shaman")
    choose(rm, "Hidden from the players")
    submit(rm, "Add")
    expect(rm.get_by_role("link", name="Goblin shaman", exact=True)).to_be_visible()
    expect(rm.locator("main")).to_contain_text("The party wins", timeout=60_000)
    follow(rm, "Table")
    wait_until_live(rm)

    with budget(rm, 1):
        press(rm, "Start Goblin")
    expect(ana.locator(".figure")).to_have_count(9)
    with budget(rm, 1):
        press(rm, "Begin round 1")

    # Brann's modifier puts him first. He hits the wrong goblin, and the RM undoes it later.
    with budget(ana, 2):
        figure(ana, "Goblin 2").get_by_role("link").click()
        submit(ana, "Attack")
    expect(newest(rm)).to_contain_text("Brann attacks Goblin 2")
    press(prompts(rm), "Skip")
    expect(newest(rm)).to_contain_text("turn ends")
    with budget(rm, 2):
        follow(rm, "Undo: Brann attacks Goblin 2 with Short sword")
        submit(rm, "Undo all 2")
    expect(figure(ana, "Goblin 2")).to_contain_text("Unhurt")
    expect(prompts(ana)).to_contain_text("Your turn")

    # Two darts, the second past the day's allowance.
    for strained in (False, True):
        take_turns_until(rm, "Ilva")
        with budget(ben, 3):
            follow(prompts(ben), "Goblin 6" if strained else "Goblin 5")
            choose(ben, "Fire dart")
            if strained:
                expect(dialog(ben)).to_contain_text("Uses 1 of the 1 level left")
                dialog(ben).get_by_label("Power level").fill("2")
            expect(dialog(ben)).to_contain_text("CN 5, risks 1 level" if strained else "Uses 2 of")
            submit(ben, "Attack")
        expect(newest(rm)).to_contain_text("Fire dart")
        expect(prompts(rm)).not_to_contain_text("Ilva's turn")

    follow(prompts(rm), "Goblin shaman")
    follow(dialog(rm), "Attack")
    choose(rm, "Tamsin")
    choose(rm, "Mind spike")
    dialog(rm).get_by_text("Modifiers").click()
    dialog(rm).get_by_label("Physical dice").fill("6 6 6")
    submit(rm, "Attack")
    expect(newest(ana)).to_contain_text("Leather armour gives no protection against Psionic")
    press(rm, "Rule unconscious")
    expect(newest(ana)).to_contain_text("Tamsin clings to life")
    assert "shaman" not in ana.content().lower()

    take_turns_until(rm, "Goblin 1")
    with budget(rm, 1):
        press(rm, "Creatures act")
    expect(newest(ana)).to_contain_text("Goblin 1 attacks")

    follow(rm, "More for Goblin 3")
    submit(rm, "Take out of the fight")
    follow(rm, "More for Goblin 4")
    dialog(rm).get_by_label("Conditions").fill("prone")
    submit(rm, "Save")
    press(rm, "Pause")
    press(rm, "Resume Goblin")
    expect(figure(ana, "Goblin 4")).to_contain_text("prone")
    expect(figure(ana, "Goblin 3")).to_have_count(0)

    # An attack that cannot fell its target can be made again in one click.
    take_turns_until(rm, "Brann")
    follow(prompts(ana), "Goblin 1")
    dialog(ana).get_by_text("Modifiers").click()
    dialog(ana).get_by_label("Added to the damage").fill("-100")
    choose(ana, "Unarmed")
    submit(ana, "Attack")
    expect(prompts(rm)).not_to_contain_text("Brann's turn")
    take_turns_until(rm, "Brann")
    with budget(ana, 1):
        press(ana, "Unarmed on Goblin 1")
    expect(prompts(ana)).not_to_contain_text("Your turn")

    press(rm.locator("#desk"), "End the fight")
    follow(rm, "Hand out coins")
    dialog(rm).get_by_label("Coins").fill("20")
    submit(rm, "Hand out")
    expect(ana.locator("#desk")).to_contain_text("35 coins")


def test_a_month_of_training(seats):
    cast = Cast.talishar()
    cast.rm.does(
        "sheet-edit", cast.mage, "attributes", query="item=mental", current=40, full=40, xp=0
    )
    rm, ben = seats.at_table(cast.rm), seats.at_table(cast.ben)
    with budget(ben, 3):
        follow(ben, "Train")
        dialog(ben).get_by_label("Attribute or skill").select_option("Magic 3")
        expect(dialog(ben)).to_contain_text("4 weeks")
        submit(ben, "Ask to train")
    follow(rm, "Set a price")
    dialog(rm).get_by_label("Price in coins").fill("8")
    submit(rm, "Begin training")
    expect(ben.locator("#desk")).to_contain_text("Ends Day 29")

    figure(rm, "Ilva").get_by_role("link").first.click()
    follow(rm, re.compile("^Training Magic"))
    dialog(rm).get_by_label("Days missed").fill("2")
    submit(rm, "Mark as missed")
    expect(rm.locator(".sheet")).to_contain_text("Ends Day 31")
    press(rm.locator("#opened"), "Tools")
    follow(rm, "Move the clock")
    submit(rm, "30 days")
    expect(newest(ben)).to_contain_text("Ilva's Magic is now level 4")
    expect(ben.get_by_role("link", name="Use Fire dart, level 3")).to_be_visible()
