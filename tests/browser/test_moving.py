"""A character retires, the campaign moves to a new host, and a player follows it."""

import csv
import json

import pytest
from playwright.sync_api import expect

from journal.history.exports import BATCH
from tests.browser.seats import PHONE, follow, press, scrolls_sideways
from tests.cast import PASSWORD
from tests.planting import write

pytestmark = pytest.mark.slow


def downloaded(page, link):
    with page.expect_download() as download:
        follow(page, link)
    return download.value.path()


def test_a_campaign_moves_and_a_player_claims_their_retired_character(seats, cast):
    cast.ana.does("talishar-check", cast.fighter, track="skill:climbing")
    ana = seats.signed_in(cast.ana)
    ana.goto(cast.ana.url("sheet", cast.fighter))
    press(ana, "Retire")
    expect(ana.get_by_role("button", name="Return to play")).to_be_visible()

    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("settings"))
    archive = downloaded(rm, "Export the campaign")

    host = seats.signed_in(cast.ben)
    host.goto("/campaigns/import/")
    host.get_by_label("Exported campaign").set_input_files(archive)
    press(host, "Import")
    expect(host.get_by_text("Unclaimed")).to_have_count(2)

    phone = seats.visitor(PHONE)
    phone.goto(host.get_by_label("Invitation link", exact=True).input_value())
    phone.get_by_label("Ana, who plays Brann").check()
    assert not scrolls_sideways(phone)
    phone.locator("[name=username]").fill("Anastasia")
    phone.locator("[name=password]").fill(PASSWORD)
    press(phone, "Join the table")
    press(phone, "Menu")
    follow(phone.locator("#menu"), "Characters")
    expect(phone.get_by_role("heading", name="Retired")).to_be_visible()
    follow(phone, "Brann")
    follow(phone.get_by_role("navigation", name="Brann"), "History")
    expect(phone.locator(".entry", has_text="Brann rolls Climbing")).to_contain_text("Imported")


def test_a_browser_gets_all_of_a_filtered_history(seats, cast):
    with write(cast.rm.member) as action:
        for number in range(2 * BATCH):
            action.note("settings", f"Salt, no. {number}")
    page = seats.signed_in(cast.ana, PHONE)
    page.goto(cast.ana.url("history"))
    page.get_by_role("searchbox").fill("salt no.")
    press(page, "Search")
    page.wait_for_url("**/?q=salt*")
    assert not scrolls_sideways(page)

    with downloaded(page, "Export as CSV").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == 2 * BATCH
    assert len(json.loads(downloaded(page, "Export as JSON").read_bytes())) == 2 * BATCH


def test_a_spreadsheet_is_previewed_and_imported(seats, cast):
    page = seats.signed_in(cast.rm)
    page.goto(cast.rm.url("catalogue", "gear"))
    follow(page, "Import")
    file = {"name": "gear.csv", "mimeType": "text/csv", "buffer": b"name;quantity\nSalt cake;12\n"}
    page.get_by_label("Spreadsheet").set_input_files(file)
    press(page, "Preview")
    press(page, "Import it")

    expect(page.get_by_role("row", name="Salt cake")).to_contain_text("12")
