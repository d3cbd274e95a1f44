"""Counters and a challenge at a live table, within their click budgets."""

import pytest
from playwright.sync_api import expect

from campaigns.models import Audience
from characters.edits import AddToSheet
from journal.editing import CreatePage, Draft
from play.calls import CallForRoll
from play.saved_rolls import KeepRoll
from rules.counters import Counter
from tests.browser.seats import (
    PHONE,
    budget,
    dialog,
    follow,
    newest,
    press,
    prompts,
    scrolls_sideways,
    submit,
)
from tests.counters.helpers import hold, send, shared

pytestmark = pytest.mark.slow


def test_the_table_watches_a_challenge_fill(cast, seats):
    rm, ana = seats.at_table(cast.rm), seats.at_table(cast.ana, PHONE)
    with budget(rm, 3):
        follow(rm, "Start a challenge")
        submit(rm, "Start")
    challenge = prompts(ana).get_by_role("group", name="A challenge")
    expect(challenge).to_contain_text("5 successes before 3 failures")

    send(cast.rm, CallForRoll({"track": "physical"}, [cast.fighter.key]))
    prompts(ana).get_by_role("button", name="Roll Physical").click()
    expect(challenge.locator(".filled")).to_have_count(1)
    assert not scrolls_sideways(ana)
    rm.locator("#undo-last").click()
    expect(challenge.locator(".filled")).to_have_count(0)


def test_a_counter_moves_in_one_click_and_a_saved_roll_rolls_in_one(cast, seats):
    send(cast.rm, AddToSheet(cast.fighter.key, "counters", "luck"))
    send(cast.ana, KeepRoll(cast.fighter.key, "Gamble", "d6 + Luck"))
    ana = seats.at_table(cast.ana)
    luck = ana.get_by_role("group", name="Luck")
    with budget(ana, 1):
        press(luck, "Lower Luck")
    expect(luck.locator(".filled")).to_have_count(2)
    # A second tap that follows at once is another step, and no slip.
    luck.get_by_role("button", name="Lower Luck").dblclick()
    expect(luck.locator(".filled")).to_have_count(0)
    luck.get_by_role("link").click()
    dialog(ana).get_by_label("Now at").fill("3")
    submit(ana, "Set")
    expect(luck.locator(".filled")).to_have_count(3)
    with budget(ana, 1):
        press(ana, "Roll Gamble")
    expect(newest(ana)).to_contain_text("Brann rolls Gamble")


def test_counters_of_the_campaign_and_of_an_open_page_are_live(cast, seats):
    page = send(cast.rm, CreatePage(Draft("The siege", body="Walls.", audience=Audience.PUBLIC)))
    shared(cast, "Breach", page.key, value=0, drawn="clock", seen_by="everyone")
    shared(cast, "Supplies", seen_by="holder")
    rm, ana = seats.at_table(cast.rm), seats.signed_in(cast.ana)
    ana.goto(f"{cast.ana.url('table')}?page={page.key}")
    breach = ana.get_by_role("group", name="Breach")
    expect(breach).to_contain_text("0 of 3")
    press(rm, "Lower Supplies")
    expect(ana.get_by_role("group", name="Supplies").locator(".filled")).to_have_count(2)

    rm.goto(cast.rm.url("page", page))
    press(rm, "Raise Breach")
    expect(rm.get_by_role("group", name="Breach")).to_contain_text("1 of 3")
    expect(breach).to_contain_text("1 of 3")


def test_a_creatures_counter_is_moved_in_its_stat_block(skirmish, seats):
    hold(skirmish, skirmish.goblins[0], counters=[Counter(name="Nerve")])
    rm = seats.signed_in(skirmish.rm)
    rm.goto(skirmish.rm.url("fight", skirmish.fight))
    follow(rm, "Goblin 1")
    press(dialog(rm), "Lower Nerve")
    expect(dialog(rm).get_by_role("group", name="Nerve").locator(".filled")).to_have_count(2)
