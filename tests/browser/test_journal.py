"""Notes, handouts, game nights and paper, in Chromium."""

import re
from datetime import UTC, datetime

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.browser.seats import PHONE, dialog, follow, newest, press, scrolls_sideways, submit
from tests.cast import Cast
from tests.journal.desk import picture, write

pytestmark = pytest.mark.slow

MARKER = "Xyzzy"


@pytest.fixture
def cast(transactional_db):
    return Cast.talishar()


def chosen_file():
    return {"name": f"{MARKER}.png", "mimeType": "image/png", "buffer": picture((900, 500)).read()}


def expect_loaded(image):
    expect(image).to_be_visible()
    expect(image).not_to_have_js_property("naturalWidth", 0)


def expect_usable(page):
    assert not scrolls_sideways(page)
    page.emulate_media(reduced_motion="reduce")  # A card that is fading in has too little contrast.
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()


def test_the_rm_prepares_a_hidden_note_and_shows_it_in_two_clicks(cast, seats):
    ana, rm = seats.at_table(cast.ana, PHONE), seats.at_table(cast.rm)
    follow(rm, "Journal")
    follow(rm, "New page")
    rm.get_by_label("Title").fill("The letter")
    rm.get_by_label("Text", exact=True).fill("Come at **once**, ")
    rm.get_by_label("Text", exact=True).press_sequentially("[[bra")
    expect(rm.locator(".offers [role=option]").first).to_contain_text("Brann")
    expect_usable(rm)
    rm.keyboard.press("Enter")
    with rm.expect_file_chooser() as chooser:
        rm.get_by_role("button", name="Picture").first.click()
    chooser.value.set_files(chosen_file())
    expect(rm.get_by_label("Text", exact=True)).to_have_value(re.compile(r"image:\w+"))
    rm.get_by_role("button", name="Preview").first.click()
    expect_loaded(rm.locator(".writing img"))
    rm.get_by_label("For the RM only").fill(MARKER)
    expect_usable(rm)
    press(rm, "Save")
    expect(rm.get_by_role("heading", name="The letter")).to_be_visible()
    expect_usable(rm)
    assert "The letter" not in cast.ana.read("journal")

    follow(rm, "Table")
    ana.locator("#say [name=text]").fill("Half a thou")
    follow(rm, "Show a page")
    submit(rm, "Show The letter to everyone")
    expect(newest(ana)).to_contain_text("Come at once, Brann")
    expect_loaded(newest(ana).locator("img"))
    expect(ana.locator("#say [name=text]")).to_be_focused()
    follow(ana, "Open The letter")
    expect_loaded(dialog(ana).locator("img"))
    expect_usable(ana)
    assert MARKER not in ana.content()


def test_two_players_write_in_one_page_at_once(cast, seats):
    notes = write(cast.ana, "Notes", "The ford\nThe tower", shared="on")
    ana, ben = seats.signed_in(cast.ana), seats.signed_in(cast.ben, PHONE)
    for page, text in ((ana, "A deep ford\nThe tower"), (ben, "A cold ford\nThe tower\nA lamp")):
        page.goto(cast.ana.url("page-edit", notes))
        page.get_by_label("Text", exact=True).fill(text)
    press(ana, "Save")
    expect(ana.get_by_role("article")).to_contain_text("A deep ford")
    press(ben, "Save")
    area = ben.get_by_label("Text", exact=True)
    expect(area).to_have_value(re.compile(r"A cold ford\n.*\nA deep ford\n[^$]*A lamp"))
    expect_usable(ben)
    area.fill("A deep, cold ford\nThe tower\nA lamp")
    press(ben, "Save")
    expect(ben.get_by_role("article")).to_contain_text("A deep, cold ford")


def test_the_absent_player_reads_what_happened_without_the_secrets(cast, seats):
    rm = seats.at_table(cast.rm)
    press(rm, "Begin the night")
    expect(rm.locator("#night-tools")).to_contain_text("Under way")
    cast.ana.does("say", text="Ready.")
    cast.rm.does("say", text=MARKER, to=cast.ana.member.key)
    cast.rm.does("fight-new", name=MARKER, creature="goblin", number=2, verb="start")
    cast.rm.does("fight-end", cast.fight)
    follow(rm, "End the night")
    recap = dialog(rm).get_by_label("Recap")
    recap.fill("They parleyed.\n\n" + recap.input_value())
    submit(rm, "End the night")
    expect(rm.get_by_role("button", name="Begin the night")).to_be_visible()

    ben = seats.signed_in(cast.ben, PHONE, color_scheme="dark")
    ben.goto("/")
    expect_usable(ben)
    follow(ben, "Catch up on Night 1")
    expect(ben.get_by_role("article")).to_contain_text("They parleyed.")
    expect(ben.get_by_role("article")).to_contain_text("A fight against Goblin 1 and Goblin 2.")
    assert MARKER not in ben.content()
    expect_usable(ben)
    press(ben, "I have read this")
    expect(newest(ben)).to_contain_text("Night 1 ends.")
    expect(ben.get_by_text("Welcome back")).to_have_count(0)


def test_each_viewer_sees_the_next_night_in_their_own_time_zone(cast, seats):
    rm = seats.at_table(cast.rm, timezone_id="America/New_York", locale="en-GB")
    ana = seats.at_table(cast.ana, timezone_id="Asia/Tokyo", locale="en-GB")
    year = datetime.now(UTC).year + 1
    # One of these is across a change of New York's clocks from today.
    for month, in_tokyo in (("01", "11 January.*9:30"), ("07", "11 July.*8:30")):
        rm.locator("#night-plan").click()
        dialog(rm).get_by_label("When").fill(f"{year}-{month}-10T19:30")
        submit(rm, "Save")
        expect(newest(ana)).to_contain_text(re.compile(in_tokyo))
        expect(rm.locator("#night-plan")).to_contain_text(in_tokyo[3:6])
    rm.locator("#night-plan").click()
    expect(dialog(rm).get_by_label("When")).to_have_value(f"{year}-07-10T19:30")
    ana.goto("/")
    expect(ana.locator("time")).to_contain_text(re.compile(in_tokyo))


def test_a_sheet_with_its_portrait_prints_on_one_page_in_black_on_white(cast, seats):
    page = seats.signed_in(cast.ben, color_scheme="dark")
    page.goto(cast.ben.url("sheet", cast.mage))
    follow(page, "Change Ilva's portrait")
    dialog(page).get_by_label("Picture").set_input_files(chosen_file())
    submit(page, "Save")
    expect_loaded(page.locator(".sheet img.portrait"))
    page.evaluate("() => { window.print = () => (document.title = 'Printed') }")
    press(page, "Print")
    expect(page).to_have_title("Printed")

    page.emulate_media(media="print")
    expect(page.locator("body")).to_have_css("color", "rgb(0, 0, 0)")
    expect(page.locator(":is(button, .button, nav):visible")).to_have_count(0)
    expect(page.get_by_text("Quarterstaff")).to_be_visible()
    for paper in ("A4", "Letter"):
        assert len(re.findall(rb"/Type /Page\b", page.pdf(format=paper))) == 1
