"""On a phone, with no rulebook. With these, every action that has a budget of clicks is counted."""

import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from campaigns.game import GAMES
from tests.browser.seats import (
    PHONE,
    budget,
    dialog,
    follow,
    newest,
    press,
    prompts,
    submit,
    wait_until_live,
)
from tests.cast import Cast
from tests.journal.desk import write

pytestmark = pytest.mark.slow


@pytest.mark.parametrize("game", GAMES)
def test_a_ready_character_takes_a_name_and_three_taps(seats, game):
    cast = Cast(game)
    ana = seats.signed_in(cast.ana, PHONE)
    ana.goto(cast.ana.url(f"{game}-create"))
    ana.get_by_label("Character's name").fill("Wren")
    ana.locator("main button.primary").click()
    ana.locator(".concepts button").first.click()
    press(ana, "Join the party")
    wait_until_live(ana)
    assert cast.named("Wren").status == "active"


def test_a_call_shows_its_odds_unscrolled_and_prompts_leave_room_for_the_log(cast, seats):
    rm, ana = seats.at_table(cast.rm, PHONE), seats.at_table(cast.ana, PHONE)
    press(rm, "Tools")
    follow(rm, "Call for a roll")
    chances, footer = dialog(rm).locator(".degrees"), dialog(rm).locator("footer")
    expect(chances).to_contain_text("%")
    why = dialog(rm).get_by_label("Why")
    assert chances.bounding_box()["y"] < why.bounding_box()["y"] < footer.bounding_box()["y"] - 40
    before = chances.inner_text()
    dialog(rm).get_by_role("radio", name="Climbing").check()
    expect(chances).not_to_have_text(before, use_inner_text=True)
    dialog(rm).get_by_role("radio", name="Hard").check()
    why.fill("To cross the gorge")
    submit(rm, "Ask them")
    for track in ("mental", "physical", "perception"):
        cast.rm.does("call", who=cast.fighter.key, track=track)

    expect(prompts(ana)).to_contain_text("Show all 4")
    expect(ana.locator(".prompt:visible")).to_have_text(re.compile("To cross the gorge"))
    assert ana.locator("#log").bounding_box()["height"] > prompts(ana).bounding_box()["height"]
    press(ana, re.compile("^Roll Climbing"))
    follow(newest(ana), "needing 6")
    expect(dialog(ana)).to_contain_text("What a die must reach")
    ana.keyboard.press("Escape")
    ana.get_by_text("Show all 3").click()
    expect(ana.locator(".prompt:visible")).to_have_count(3)


def test_the_lesser_budgets(cast, seats):
    write(cast.rm, "The letter", "Come at once.", audience="secret")
    rm = seats.at_table(cast.rm)
    with budget(rm, 2):
        follow(rm, "Show a page")
        submit(rm, re.compile("The letter"))
    expect(newest(rm)).to_contain_text("Come at once.")

    ana = seats.at_table(cast.ana)
    with budget(ana, 4):  # Two for the roll, and one more for each of these.
        follow(ana, "Roll Swords, level 3")
        dialog(ana).get_by_role("radio", name="Only the RM").check()
        dialog(ana).get_by_label("Modifier").click()
        ana.keyboard.type("2")
        submit(ana, "Roll")
    expect(newest(rm)).to_contain_text(re.compile("Brann rolls Swords.*Secret", re.DOTALL))

    rm.get_by_label("Speak as").fill("The sentry")
    for words in ("Who goes there?", "Speak up!"):
        with budget(rm, 2):
            rm.get_by_label("Message or dice").click()
            rm.keyboard.type(words)
            press(rm, "Send")
        expect(newest(ana)).to_contain_text(re.compile(f"The sentry.*{words[:8]}", re.DOTALL))

    cast.rm.does("night-poll", time1=f"{timezone.now() + timedelta(days=7):%Y-%m-%d}T19:00")
    ana.goto("/")
    with ana.expect_navigation():
        follow(ana, "Say when you can play")
    with budget(ana, 1):
        press(ana, "Yes")
    expect(ana.get_by_role("button", name="Yes", pressed=True)).to_be_visible()


def test_a_long_list_is_filtered_as_one_types_and_stays_so_after_an_edit(cast, seats):
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("catalogue", "skill"))
    rm.get_by_label("Filter this list").fill("clim")
    expect(rm.locator("tbody tr")).to_have_count(1)
    follow(rm, "Edit Climbing")
    dialog(rm).get_by_label("Name").fill("Climbing walls")
    submit(rm, "Save")
    expect(rm.locator("tbody tr")).to_have_text(re.compile("Climbing walls"))
