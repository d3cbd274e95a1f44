import pytest
from playwright.sync_api import expect

from common.heavy import queues
from tests.browser.seats import PHONE, dialog, follow, press
from tests.journal.desk import picture


@pytest.mark.slow
def test_a_picture_that_must_wait_says_so(seats, cast):
    page = seats.signed_in(cast.ben, PHONE)
    page.goto(cast.ben.url("sheet", cast.mage))
    follow(page, "Change Ilva's portrait")
    file = {"name": "me.png", "mimeType": "image/png", "buffer": picture().read()}
    dialog(page).get_by_label("Picture").set_input_files(file)
    with queues.PICTURES.turn():
        press(page, "Save")
        expect(page.get_by_text("Waiting for a turn…")).to_be_visible(timeout=30_000)
    expect(page.locator(".sheet img.portrait")).to_be_visible(timeout=30_000)
    expect(page.locator("#progress")).to_be_hidden()
