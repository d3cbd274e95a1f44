"""The box's reader follows what is being answered, and no longer than that."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import dialog, newest, press, submit, wait_until_live
from tests.play.test_whispers import seat

pytestmark = pytest.mark.slow


def reply(page, words):
    page.locator(".entry", has=page.locator(".words", has_text=words)).locator(
        "[data-reply]"
    ).click()


def test_a_reply_chooses_its_reader_and_then_lets_go(cast, seats):
    cal = seat(cast, "Cal", rm=True)
    cast.ben.does("say", text="Left or right?")
    cast.ana.does("say", text="/w gm I take the gem")
    cast.rm.does("say", text="/w cal It is cursed")
    page = seats.at_table(cal)
    box, says = page.get_by_label("Message or dice"), page.locator("#say output")
    box.fill("Good")
    reply(page, "the gem")
    expect(says).to_have_text("Whispers it to Ana and the other RM (Rae).")
    reply(page, "Left or")
    expect(says).to_have_text("Says it to everyone.")
    reply(page, "cursed")
    page.reload()
    wait_until_live(page)
    expect(says).to_have_text("Whispers it to Rae.")
    box.press("Enter")
    expect(newest(page)).to_contain_text("Cal, to Rae")
    box.fill("Onward")
    expect(says).to_have_text("Says it to everyone.")

    page.get_by_text("Only RMs").click()
    reply(page, "the gem")
    page.reload()
    press(page, "Drop the quote")
    expect(says).to_have_text("Whispers it to the other RM (Rae) alone.")


def test_revealing_asks_and_withdrawn_words_leave_an_open_table(cast, seats):
    cast.ana.does("say", text="/w gm I poison the cup [[d20]]")
    ana, rm = seats.at_table(cast.ana), seats.at_table(cast.rm)
    press(newest(ana), "Reveal to everyone", "link")
    expect(dialog(ana)).to_contain_text("I poison the cup")
    submit(ana, "The words too")
    expect(newest(rm)).to_contain_text("Revealed")
    reply(rm, "poison")
    expect(rm.locator("#replying")).to_contain_text("poison")
    ana.on("dialog", lambda asked: asked.accept())
    press(newest(ana), "Withdraw")
    expect(newest(rm)).to_contain_text("Words withdrawn")
    assert "poison the" not in rm.content()
