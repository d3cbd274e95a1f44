"""Making a character, amid Back, refusals and the GM's rulings."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, press
from tests.cast import Cast

pytestmark = pytest.mark.slow


def test_a_draft_is_redrawn_under_its_typist_and_what_back_left_joins(seats):
    cast = Cast("terrisi")
    cast.ana.does("terrisi-create", name="Hild")
    draft = cast.named("Hild")
    cast.ana.does("terrisi-draft", draft, "attributes", concept="knight")
    cast.ana.does("terrisi-draft", draft, "class", verb="next", **{"class": "dal-thri/warlord"})
    ana = seats.signed_in(cast.ana)
    ana.goto(cast.ana.url("terrisi-draft", draft, "cash"))
    ana.locator("nav.pills a[href$='/class/']").click()
    ana.get_by_label("Occupation").fill("Salt ")
    cast.rm.does("terrisi-draft-ruling", draft, ruling="allow")
    expect(ana.get_by_text("The GM has allowed the")).to_be_visible()
    with ana.expect_response(lambda response: "miner" in (response.request.post_data or "")):
        ana.keyboard.type("miner")
    ana.go_back()
    press(ana, "Join the party")
    expect(ana).to_have_url(seats.server + cast.ana.url("table"))
    assert cast.sheet(draft).identity.occupation == "Salt miner"


def test_a_refusal_is_brought_into_view_and_is_not_sent_again_by_a_reload(seats):
    cast = Cast("talishar")
    ana = seats.signed_in(cast.ana, PHONE)
    ana.goto(cast.ana.url("talishar-paper"))
    ana.get_by_label("Character's name").fill("Tam")
    for name in ("physical", "mental", "perception"):
        ana.locator(f"[name={name}]").fill("10")
    ana.get_by_label("Other gear").fill("Tarp 10 x12")
    press(ana, "Create character")
    expect(ana.get_by_role("alert").filter(has_text="a size or")).to_be_in_viewport()
    expect(ana.get_by_label("Other gear")).to_be_focused()
    assert ana.reload().request.method == "GET"
    expect(ana.get_by_label("Other gear")).to_have_value("Tarp 10 x12")


def test_back_shows_the_form_that_goes_with_the_page(cast, seats):
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("history"))
    words = rm.locator(".filters [name=q]")
    words.fill("ferryman")
    with rm.expect_navigation():
        words.press("Enter")
    rm.go_back(wait_until="networkidle")
    expect(words).to_have_value("")
