"""Typed text outlasts the form that it was typed in."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, dialog, follow, newest, press, wait_until_live
from tests.cast import PASSWORD

pytestmark = pytest.mark.slow

RESTORED = "Your unsaved changes are back."


def notes(page):
    wait_until_live(page)
    follow(page, "Edit notes")
    return page.locator("textarea[name=notes]")


def drafts(page):
    return page.evaluate("Object.keys(localStorage).filter((key) => key.startsWith('draft '))")


def sign_in(page, name):
    page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    press(page, "Sign in")


def test_notes_outlast_a_reload_and_do_not_bury_anothers_edit(cast, seats):
    ana = seats.at_table(cast.ana)
    notes(ana).fill("Owes the ferryman")
    cast.rm.does("sheet-notes", cast.fighter, notes="Cursed")
    ana.reload()
    expect(notes(ana)).to_have_value("Owes the ferryman")
    press(ana, "Discard them")
    expect(ana.locator("textarea[name=notes]")).to_have_value("Cursed")
    press(ana, "Undo")
    press(ana, "Save")
    expect(ana.locator(".notes .prose")).to_have_text("Cursed Owes the ferryman")
    assert drafts(ana) == []


def test_a_draft_of_a_list_that_was_empty_does_not_bury_anothers_choice(cast, seats):
    goblin = cast.campaign.items.get(kind="creature", name="Goblin")
    mine, theirs, *_ = cast.campaign.items.filter(kind="power").order_by("name")
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("item-edit", "creature", goblin))
    rm.get_by_label(mine.name, exact=True).check()
    cast.rm.does("item-edit", "creature", goblin, powers=[theirs.data["key"]])
    rm.reload()
    expect(rm.get_by_label(mine.name, exact=True)).to_be_checked()
    press(rm, "Save")
    expect(rm.get_by_text(f"Someone changed this to “{theirs.name}”")).to_be_visible()
    press(rm, "Save")
    expect(rm).to_have_url(rm.url.split("/campaigns")[0] + cast.rm.url("catalogue", "creature"))
    goblin.refresh_from_db()
    assert [ref["name"] for ref in goblin.data["powers"]] == [mine.name]


def test_a_recap_outlasts_esc_and_a_lost_connection(cast, seats):
    cast.rm.does("night-begin")
    cast.rm.does("night-end", cast.campaign.nights.get())
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("night", cast.campaign.nights.get()))
    write = rm.locator("a[href$='/edit/']").first
    recap = dialog(rm).locator("textarea[name=recap]")
    write.click()
    recap.fill("They crossed the ford")
    rm.keyboard.press("Escape")
    write.click()
    expect(recap).to_have_value("They crossed the ford")
    rm.context.set_offline(True)
    press(dialog(rm), "Save")
    expect(dialog(rm)).to_contain_text("cannot be reached")
    rm.context.set_offline(False)
    rm.reload()
    write.click()
    expect(recap).to_have_value("They crossed the ford")


def test_a_draft_outlasts_signing_out_and_is_for_its_own_account(cast, seats):
    page = seats.signed_in(cast.rm)
    sheet = cast.rm.url("sheet", cast.fighter)
    page.goto(sheet)
    notes(page).fill("He is the traitor")
    for name, text in (("Ana", ""), ("Rae", "He is the traitor")):
        press(page, "Sign out")
        sign_in(page, name)
        page.goto(sheet)
        expect(notes(page)).to_have_value(text)


def test_a_plain_form_is_kept_through_back_and_errors_until_it_is_taken(cast, seats):
    ana = seats.signed_in(cast.ana, PHONE)
    ana.goto(cast.ana.url("talishar-paper"))
    ana.get_by_label("Character's name").fill("Tam")
    ana.goto("/")
    ana.go_back()
    expect(ana.get_by_label("Character's name")).to_have_value("Tam")
    press(ana, "Create character")
    expect(ana.get_by_text("needs another look")).to_be_visible()
    ana.goto(cast.ana.url("talishar-paper"))
    expect(ana.get_by_text(RESTORED)).to_be_visible()
    for name in ("physical", "mental", "perception"):
        ana.locator(f"[name={name}]").fill("10")
    press(ana, "Create character")
    expect(ana.get_by_role("heading", name="Tam", exact=True)).to_be_visible()
    assert drafts(ana) == []


def test_a_whisper_whose_reader_has_gone_is_kept_and_never_public(cast, seats):
    ana = seats.at_table(cast.ana)
    box, says = ana.get_by_label("Message or dice"), ana.locator("#say output")
    ana.locator("#say").get_by_text("More", exact=True).click()
    ana.get_by_text("Whisper to Ben").click()
    box.fill("I take the gem")
    expect(says).to_have_text("Whispers it to Ben and the RM.")
    cast.rm.does("member-role", cast.ben.member, role="rm")
    expect(says).to_contain_text("Choose who sees it")
    ana.reload()
    box.press("Enter")
    expect(ana.locator("#say .problem")).to_contain_text("Choose who sees it")
    expect(box).to_have_value("I take the gem")
    ana.get_by_role("radio", name="Me and the RM").check()
    box.press("Enter")
    expect(newest(ana)).to_contain_text("I take the gem")
    expect(box).to_have_value("")
    assert (cast.last.audience, drafts(ana)) == ("private", [])


def test_new_fight_outlasts_esc_and_improvising_a_creature(cast, seats):
    rm = seats.at_table(cast.rm)
    follow(rm, "New fight")
    dialog(rm).locator("[name=name]").fill("The ford")
    rm.keyboard.press("Escape")
    follow(rm, "New fight")
    dialog(rm).get_by_label("Hidden from the players").check()
    follow(rm, "Improvise a creature")
    expect(dialog(rm)).to_contain_text("New creature")
    dialog(rm).locator("[name=name]").fill("Mud eel")
    press(dialog(rm), "Save")
    expect(dialog(rm).locator("[name=creature] :checked")).to_have_text("Mud eel")
    expect(dialog(rm).locator("[name=name]")).to_have_value("The ford")
    expect(dialog(rm).get_by_label("Hidden from the players")).to_be_checked()


def test_an_editor_stays_when_its_row_is_removed(cast, seats):
    ana = seats.at_table(cast.ana)
    follow(ana, "Edit Climbing")
    ana.locator(".editor [name=name]").fill("Scrambling")
    query = ana.locator(".editor form").get_attribute("action").partition("?")[2]
    cast.rm.does("sheet-edit", cast.fighter, "skills", query=query, verb="remove")
    expect(ana.locator("[data-gone] [name=name]")).to_have_value("Scrambling")
    press(ana, "Save")
    expect(ana.get_by_role("link", name="Edit Scrambling")).to_be_visible()
    expect(ana.locator("[data-gone]")).to_be_hidden()


def test_a_page_that_must_reload_waits_for_its_typist(cast, seats):
    ana = seats.at_table(cast.ana)
    box = ana.get_by_label("Message or dice")
    box.press_sequentially("I take ")
    cast.rm.does("member-role", cast.ana.member, role="rm")
    with ana.expect_event("load"):
        ana.keyboard.type("the gem and run", delay=40)
    expect(box).to_have_value("I take the gem and run")
