"""What matters most can be seen without scrolling, and no page's styles reach into another's."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, follow, newest, press
from tests.journal.desk import write

pytestmark = pytest.mark.slow


def test_a_die_is_square_and_table_talk_has_no_dashed_frame(cast, seats, faces):
    faces(6, 6, 6)
    cast.ana.does("say", text="3d6>=4")
    cast.ben.does("say", text="Back in five")
    ana = seats.at_table(cast.ana)
    die = ana.locator(".die.hit").first.bounding_box()
    assert die["width"] == die["height"]
    expect(newest(ana)).to_have_css("border-top-style", "solid")


def test_the_rm_sees_the_mark_on_a_link_that_players_lack(cast, seats):
    write(cast.rm, "Lair", audience="secret")
    rm = seats.signed_in(cast.rm)
    rm.goto(write(cast.rm, "Town", "[[Lair]]").get_absolute_url())
    assert rm.locator(".kept-back").bounding_box()["width"] > 8


def test_the_title_of_a_card_taller_than_the_log_stays_in_sight(cast, seats):
    cast.rm.does("fight-new", creature="goblin", number=20, verb="start")
    ana = seats.at_table(cast.ana, PHONE)
    cast.rm.does("say", text="100d8")
    expect(newest(ana)).to_contain_text("100d8")
    assert newest(ana).bounding_box()["height"] > ana.locator("#log").bounding_box()["height"]
    expect(newest(ana).locator(".title")).to_be_in_viewport(ratio=0.9)


def test_the_turn_order_follows_the_turn(cast, seats):
    cast.rm.does("fight-new", creature="goblin", number=20, verb="start")
    cast.rm.does("round-new")
    rm = seats.at_table(cast.rm, {"width": 1280, "height": 600})
    *earlier, last = cast.fight.fight.order
    for key in earlier:
        cast.rm.does("end-turn", key)
    expect(rm.locator(f"#figure-{last}[aria-current]")).to_be_in_viewport(ratio=0.9)


def test_a_result_pops_up_over_a_phones_sheet_but_not_over_typing(cast, seats):
    ana = seats.at_table(cast.ana, PHONE)
    press(ana, "Sheet")
    cast.ben.does("say", text="Look out")
    peek = ana.locator("#peek")
    expect(peek).to_contain_text("Look out")
    peek.click()

    follow(ana, "Edit notes")
    expect(ana.get_by_role("textbox", name="Notes")).to_be_focused()
    cast.ben.does("say", text="Behind you")
    expect(ana.locator("#announcer")).to_contain_text("Behind you")
    assert peek.inner_text() == ""
