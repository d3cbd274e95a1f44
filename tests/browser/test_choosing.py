"""Choosing many in a list, duplicating and running again, each within its clicks."""

import pytest
from playwright.sync_api import expect

from scenes.models import Scene
from tests.browser.seats import PHONE, follow, press, scrolls_sideways

pytestmark = pytest.mark.slow


def test_a_choice_lasts_through_a_lists_pages_and_one_undo_brings_all_back(cast, seats):
    Scene.objects.bulk_create(
        Scene(campaign=cast.campaign, name=f"Room {n}", width=70, height=70) for n in range(102)
    )
    rm = seats.signed_in(cast.rm, PHONE)
    rm.route("**/tiles/**", lambda route: route.fulfill(status=204))
    rm.goto(cast.rm.url("scenes"))
    bar = rm.get_by_role("group", name="What is chosen")
    expect(bar).to_be_hidden()
    rm.get_by_label("Choose Room 1", exact=True).check()
    rm.get_by_label("Choose Room 3", exact=True).click(modifiers=["Shift"])
    expect(bar).to_be_in_viewport(ratio=1)
    assert not scrolls_sideways(rm)
    follow(rm, "Next")
    rm.get_by_label("Choose Room 101").press("Space")
    expect(bar).to_contain_text("4 chosen, 3 out of view")
    rm.keyboard.press("Enter")
    expect(bar.get_by_role("button", name="All here")).to_be_focused()
    bar.get_by_role("button", name="Delete").press("Enter")
    expect(rm.locator("#toasts")).to_contain_text("4 scenes are deleted.")
    expect(bar).to_be_hidden()
    assert cast.campaign.scenes.existing().count() == 98
    press(rm.locator("#toasts"), "Undo")
    expect(rm.get_by_label("Choose Room 101")).to_be_visible()
    assert cast.campaign.scenes.existing().count() == 102


def test_a_fight_is_duplicated_and_run_again_in_two_clicks(cast, seats):
    cast.rm.does("fight-new", name="Ambush", creature="goblin")
    plan = cast.campaign.encounters.get()
    for step in ("fight-start", "fight-end"):
        cast.rm.does(step, plan)
    rm = seats.signed_in(cast.rm)
    rm.goto(cast.rm.url("fights"))
    rm.get_by_label("Choose Ambush").check()
    follow(rm.get_by_role("group", name="What is chosen"), "Pack")
    expect(rm.locator(f"[value='{plan.key}']")).to_be_checked()
    rm.go_back()
    expect(rm.get_by_role("group", name="What is chosen")).to_be_hidden()
    rm.get_by_label("Choose Ambush").check()
    press(rm, "Duplicate")
    expect(rm.get_by_role("heading", name="Ambush (copy)")).to_be_visible()
    rm.goto(cast.rm.url("fights"))
    rm.get_by_role("link", name="Ambush", exact=True).click()
    press(rm, "Run it again")
    expect(rm.get_by_role("button", name="End the fight")).to_be_visible()
    assert cast.fight.plan == plan.key
