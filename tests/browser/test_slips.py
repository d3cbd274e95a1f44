"""Enter at the wrong time publishes nothing, and a wrong tap is taken back where it was made."""

import time

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, dialog, follow, press, wait_until_live
from tests.scenes.maps import lit

pytestmark = pytest.mark.slow


def test_enter_neither_starts_a_fight_nor_finishes_a_character(cast, seats):
    cast.rm.does("talishar-create", name="Newt", kind="npc", faces="9 9 9 1")
    rm = seats.at_table(cast.rm)
    follow(rm, "New fight")
    dialog(rm).locator("[name=name]").fill("The ford")
    dialog(rm).locator("[name=name]").press("Enter")
    expect(rm.get_by_role("heading", name="The ford")).to_be_visible()
    assert cast.campaign.encounters.get().status == "prepared"

    rm.goto(cast.named("Newt").get_absolute_url())
    rm.get_by_text("Or choose everything yourself").click()
    level = rm.locator("[name=level-climbing]")
    with rm.expect_request(lambda request: request.method == "POST") as sent:
        level.fill("1")
        level.press("Enter")
    assert "finish" not in sent.value.post_data
    assert cast.named("Newt").status == "draft"


def test_undo_is_offered_on_live_pages_and_on_those_that_reload(cast, seats):
    ana = seats.signed_in(cast.ana, PHONE)
    ana.goto(cast.fighter.get_absolute_url())
    wait_until_live(ana)
    follow(ana, "Edit Climbing")
    press(ana, "Remove")
    expect(ana.locator("#toasts")).to_contain_text("Climbing is removed.")
    expect(ana.get_by_role("link", name="Edit Climbing")).to_have_count(0)
    press(ana.locator("#toasts"), "Undo")
    expect(ana.get_by_role("link", name="Edit Climbing")).to_be_visible()
    expect(ana.locator("#toasts").get_by_role("button")).to_have_count(0, timeout=5000)

    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("catalogue", "creature"))
    wolf = cast.campaign.items.get(name="Wolf")
    link = rm.locator(f'a[href="{cast.rm.url("item", "creature", wolf)}"]')
    link.click()
    follow(dialog(rm), "Edit")
    press(dialog(rm), "Remove")
    expect(link).to_have_count(0)
    press(rm.locator("#toasts"), "Undo")
    expect(link).to_be_visible()


def test_an_offer_to_undo_goes_when_it_is_undone_another_way(cast, seats):
    cast.rm.does("shops", name="The tinker", markup=0, kinds=["gear"])
    rm = seats.at_table(cast.rm)
    follow(rm, "Shops")
    follow(dialog(rm), "The tinker")
    press(dialog(rm), "Remove")
    offer = rm.locator("#toasts").get_by_role("button", name="Undo")
    offer.hover()  # So that it cannot merely expire.
    rm.keyboard.press("U")
    expect(rm.get_by_role("link", name="Shop at The tinker")).to_be_visible()
    expect(offer).to_have_count(0)


def test_a_fight_is_typed_over_and_its_undo_is_in_reach_whatever_its_name(cast, seats):
    cast.rm.does("fight-new", name="Ambush", creature="goblin", number=6)
    rm = seats.signed_in(cast.rm, PHONE)
    rm.goto(cast.campaign.encounters.get().get_absolute_url())
    follow(rm, "Rename")
    expect(dialog(rm).locator("[name=name]")).to_be_focused()
    rm.keyboard.type("W" * 60 + "\n")
    expect(rm.get_by_role("heading", name="W" * 60)).to_be_visible()
    press(rm, "Discard")
    expect(rm.locator("#toasts").get_by_role("button", name="Undo")).to_be_in_viewport(ratio=1)


def test_a_tab_follows_the_name_of_its_sheet_or_scene(cast, seats):
    scene, ana = lit(cast.rm), seats.signed_in(cast.ana)
    for row, route in ((cast.fighter, "sheet-name"), (scene, "scene-edit")):
        ana.goto(row.get_absolute_url())
        wait_until_live(ana)
        cast.rm.does(route, row, name=f"{row.name} <II>", known="on")
        expect(ana).to_have_title(f"{row.name} <II> · The Salt Road")


def tap(page, x, y, at):
    """At a time of our choosing, however late a slow machine comes to hear of it."""
    browser = page.context.new_cdp_session(page)
    where = {"x": x, "y": y, "button": "left", "clickCount": 1, "timestamp": at}
    for kind in ("mousePressed", "mouseReleased"):
        browser.send("Input.dispatchMouseEvent", {"type": kind, **where})


def test_a_shop_keeps_its_place_and_a_double_tap_makes_one_deal(cast, seats):
    cast.rm.does("shops", name="The tinker", markup=0, kinds=["gear", "weapon"])
    ana = seats.at_table(cast.ana, PHONE, reduced_motion="reduce")
    follow(ana, "Shop at The tinker")
    rope = dialog(ana).get_by_role("button", name="Buy Rope")
    rope.evaluate("(button) => button.scrollIntoView({ block: 'center' })")
    place, length = rope.bounding_box(), cast.campaign.length
    rope.click()
    expect(dialog(ana)).to_contain_text("Brann buys Rope")
    assert rope.bounding_box()["y"] == pytest.approx(place["y"], abs=1)
    expect(rope).to_be_focused()

    dialog(ana).get_by_text("Sell something").click()
    sword = dialog(ana).get_by_role("button", name="Sell Short sword").bounding_box()
    ana.wait_for_timeout(700)  # Clear of the rope's tap.
    tap(ana, sword["x"] + 5, sword["y"] + 5, at := time.time())
    expect(dialog(ana)).to_contain_text("Brann sells Short sword")
    ana.wait_for_timeout(700)  # The page is late to hear the second.
    tap(ana, sword["x"] + 5, sword["y"] + 5, at + 0.2)
    ana.get_by_role("button", name="Buy Torch").press("Enter")
    expect(dialog(ana)).to_contain_text("Brann buys Torch")
    assert cast.campaign.length == length + 3


def test_a_refused_edit_is_shown_in_its_one_form_and_can_be_mended(cast, seats):
    ana = seats.at_table(cast.ana, PHONE, reduced_motion="reduce")
    press(ana, "Sheet")
    follow(ana, "Edit Short sword")
    ana.locator(".editor [name=name]").fill("")
    ana.locator(".editor footer").evaluate("(foot) => foot.parentElement.scrollIntoView(false)")
    press(ana, "Save")
    expect(ana.locator(".editor .field:has(.errorlist)")).to_be_in_viewport(ratio=0.99)
    expect(ana.locator(".editor form")).to_have_count(1)

    ana.locator(".editor [name=name]").fill("Gladius")
    ana.locator(".editor [name=level]").fill("7")
    press(ana, "Save")
    expect(ana.locator("#desk")).to_contain_text("level 7 weapon")


def test_why_a_save_failed_is_not_under_the_buttons(cast, seats):
    ana = seats.at_table(cast.ana, PHONE, reduced_motion="reduce")
    press(ana, "Sheet")
    follow(ana, "Edit Climbing")
    expect(ana.locator(".editor form")).to_be_visible()
    cast.rm.does("settings", name="The Salt Road")
    press(ana, "Save")
    problem = ana.locator(".editor .problem")
    expect(problem).to_contain_text("The RM edits the numbers")
    said, buttons = problem.bounding_box(), ana.locator(".editor footer").bounding_box()
    assert said["y"] + said["height"] <= buttons["y"] + 1
    seats.errors.clear()  # The browser logs the 403.


def test_back_closes_a_dialog_and_only_then_leaves(cast, seats):
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("roster"))
    follow(rm, "Table")
    wait_until_live(rm)

    def open_the_clock():
        follow(rm, "Move the clock")
        expect(dialog(rm)).to_be_visible()

    open_the_clock()
    rm.go_back()
    expect(dialog(rm)).to_be_hidden()
    assert rm.url.endswith(cast.rm.url("table"))

    for _ in range(2):
        open_the_clock()
        rm.keyboard.press("Escape")
    rm.evaluate("history.back()")
    rm.wait_for_url(f"**{cast.rm.url('roster')}")


def test_a_form_with_a_box_named_hidden_says_when_the_server_is_out_of_reach(cast, seats):
    rm = seats.at_table(cast.rm)
    follow(rm, "New fight")
    expect(dialog(rm).locator("[name=hidden]")).to_be_attached()
    rm.route(f"**{cast.rm.url('fight-new')}", lambda route: route.abort())
    dialog(rm).locator("[name=name]").press("Enter")
    expect(dialog(rm)).to_contain_text("The server cannot be reached")
    seats.errors.clear()


def test_a_second_tap_does_not_press_what_was_under_the_dialog(cast, seats):
    ana = seats.at_table(cast.ana, PHONE, reduced_motion="reduce", has_touch=True, is_mobile=True)
    press(ana, "Sheet")
    follow(ana, "Another check")
    box = dialog(ana).get_by_role("button", name="Roll", exact=True).bounding_box()
    place = box["x"] + 20, box["y"] + box["height"] / 2
    tap(ana, *place, at := time.time())
    expect(dialog(ana)).to_be_hidden()
    tap(ana, *place, at + 0.2)
    expect(ana.locator("#desk")).to_be_visible()

    tap(ana, *place, at + 0.5)
    expect(ana.locator("#desk")).to_be_hidden()


def test_a_dialogs_labels_are_its_own_and_not_the_pages(cast, seats):
    cast.rm.does("shops", name="The tinker")
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("shops"))
    follow(rm, "The tinker")
    expect(rm.get_by_role("dialog", name="The tinker").get_by_label("Name")).to_have_value(
        "The tinker"
    )
