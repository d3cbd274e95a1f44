import pytest
from playwright.sync_api import expect

from campaigns.commands import execute
from campaigns.viewer import Viewer
from play.chat.talk import Say
from tests.browser.seats import PHONE, dialog, follow, newest, press
from tests.cast import Cast


def chatter(cast, lines):
    for line in lines:
        execute(Viewer(cast.ben.member), Say(f"line {line}"))


def test_a_live_update_leaves_typing_caret_focus_and_menus_alone(seats):
    cast = Cast.talishar()
    ana = seats.at_table(cast.ana)
    ana.locator("#say").get_by_text("More").click()
    follow(ana, "Edit notes")
    notes = ana.get_by_role("textbox", name="Notes")
    expect(notes).to_be_focused()
    ana.keyboard.type("Half a thought")
    ana.keyboard.press("Home")

    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=5)
    cast.rm.does("settings", name="The Salt Road", typed_dice="on", players_edit_numbers="on")
    expect(ana.get_by_role("link", name="Roll Physical, 7 of 12")).to_be_attached()
    expect(ana.get_by_label("Physical dice")).to_be_visible()
    ana.keyboard.type("So: ")
    expect(notes).to_have_value("So: Half a thought")
    press(ana, "Save")
    expect(ana.locator(".notes .prose")).to_have_text("So: Half a thought")
    expect(notes).to_have_count(0)


def test_a_check_by_keyboard_is_announced_once_and_focus_stays(seats):
    ana = seats.at_table(Cast.talishar().ana)
    skill = ana.get_by_role("link", name="Roll Swords, level 3")
    skill.focus()
    ana.keyboard.press("Enter")
    expect(dialog(ana).get_by_role("button", name="Roll")).to_be_focused()
    ana.keyboard.press("Enter")
    expect(ana.locator("#announcer")).to_contain_text("Brann rolls Swords")
    expect(
        ana.locator("[aria-live], [role=status], [role=log]").filter(has_text="rolls")
    ).to_have_count(1)
    expect(skill).to_be_focused()


def test_a_mistyped_roll_gets_a_hint_and_stays_in_the_box(seats):
    ana = seats.at_table(Cast.talishar().ana)
    box = ana.get_by_label("Message or dice")
    box.fill("5d6>4")
    box.press("Enter")
    expect(ana.get_by_role("alert")).to_contain_text("Write >= or <=")
    expect(box).to_have_value("5d6>4")
    box.fill("5d6>=4")
    box.press("Enter")
    expect(newest(ana)).to_contain_text("Ana rolls 5d6>=4")
    expect(ana.get_by_role("alert")).to_have_count(0)


def test_older_history_loads_on_scrolling_back(seats):
    cast = Cast.talishar()
    chatter(cast, range(70))
    ana = seats.at_table(cast.ana)
    expect(newest(ana)).to_be_in_viewport()
    for oldest in ("line 10", "Ana joins the table."):
        ana.locator("#older").scroll_into_view_if_needed()
        expect(ana.locator("#entries").get_by_text(oldest, exact=True)).to_be_attached()
    expect(ana.locator(".kind-chat")).to_have_count(70)


@pytest.mark.drill
def test_a_table_left_open_all_night_does_not_grow_without_bound(seats):
    cast = Cast.talishar()
    ana = seats.at_table(cast.ana)
    for start in range(0, 320, 80):
        chatter(cast, range(start, start + 80))
        expect(newest(ana)).to_contain_text(f"line {start + 79}")
    expect(ana.locator("#entries > .entry")).to_have_count(200)


def test_looking_as_a_player_cannot_act(seats):
    cast = Cast.talishar()
    rm = seats.at_table(cast.rm)
    follow(rm, "Campaign")
    rm.get_by_role("link", name="See as them").first.click()
    follow(rm, "Roll Swords, level 3")
    cast.ben.does("say", text="Still live")
    expect(newest(rm)).to_contain_text("Still live")
    expect(dialog(rm)).to_be_hidden()


def test_the_rm_reads_a_live_sheet_without_leaving_the_table(seats):
    cast = Cast.talishar()
    rm = seats.at_table(cast.rm)
    rm.locator(f"#figure-{cast.fighter.key} a.who").click()
    expect(rm.locator("#opened")).to_contain_text("15 coins")
    cast.ana.does("sheet-edit", cast.fighter, "purse", coins=3)
    expect(rm.locator("#opened")).to_contain_text("3 coins")
    assert rm.url.endswith(cast.rm.url("table"))


def test_shortcuts_are_listed_act_and_can_be_turned_off(seats):
    cast = Cast.talishar()
    cast.rm.does("call", who=cast.fighter.key, track="mental")
    ana = seats.at_table(cast.ana)
    ana.keyboard.type("/r")
    expect(ana.get_by_label("Message or dice")).to_have_value("r")
    ana.keyboard.press("Escape")
    ana.keyboard.press("r")
    expect(newest(ana)).to_contain_text("Brann rolls Mental")
    ana.keyboard.press("?")
    ana.get_by_label("Use them in this browser").uncheck()
    ana.keyboard.press("/")
    expect(ana.get_by_label("Message or dice")).not_to_be_focused()


def test_a_rename_archiving_and_signing_out_reach_an_open_table(cast, seats):
    ana = seats.at_table(cast.ana, PHONE)
    cast.rm.does("settings", name="The Iron Road")
    expect(ana).to_have_title("Table · The Iron Road")
    expect(ana.locator(".campaign-name")).to_have_text("The Iron Road")
    cast.rm.does("campaign-archive")
    expect(ana.get_by_text("This campaign is archived")).to_be_visible()
    cast.ana.client.post("/accounts/logout/")
    expect(ana.locator("#connection").get_by_role("link", name="Sign in")).to_be_visible()
    press(ana, "Menu")
    follow(ana, "Journal")
    expect(ana.get_by_label("Password")).to_be_visible()


def test_physical_dice_are_matched_before_they_count(cast, seats):
    cast.rm.does("settings", name="The Salt Road", typed_dice="on")
    ana, length = seats.at_table(cast.ana, PHONE), cast.campaign.length
    press(ana, "Sheet")
    follow(ana, "Roll Swords, level 3")
    dialog(ana).locator("[name=task]").fill("12")
    dialog(ana).locator("summary").click()
    match = dialog(ana).locator("output")
    dialog(ana).get_by_label("Physical dice").fill("6 2 1")
    expect(match).to_contain_text("needs more faces")
    dialog(ana).get_by_label("Physical dice").fill("6 2 1 4")
    expect(match).to_have_text("Read as d6: 6 then 2 · d6: 1 · d6: 4.")
    assert cast.campaign.length == length
    press(dialog(ana), "Roll")
    expect(dialog(ana)).to_be_hidden()
    assert [die.faces for die in next(cast.last.report.rolls).dice] == [(6, 2), (1,), (4,)]
