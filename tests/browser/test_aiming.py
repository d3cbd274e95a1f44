"""A dialog's targets follow the weapon or power that is chosen in it."""

import pytest
from msgspec import structs
from playwright.sync_api import expect

from tests.browser.seats import PHONE
from tests.play.test_effects import give


@pytest.mark.slow
def test_targets_follow_the_action(seats, cast):
    for name in ("Slumber", "Blessing", "Stone hail"):
        give(cast, name, cast.mage)
    cast.rm.does("fight-new", creature="goblin", number=2, verb="start")
    page = seats.signed_in(cast.ben, PHONE)

    def tap(*names, leaves):
        for name in names:
            page.get_by_label(name, exact=True).click()
        expect(page.locator("label:has([name=targets]:checked)")).to_have_text(leaves)

    page.goto(cast.ben.url("talishar-power", cast.mage) + "?action=power:blessing")
    tap("Brann", leaves=["Ilva", "Brann"])
    tap("Slumber", leaves=["Goblin 1"])
    tap("Nobody here", leaves=["Nobody here"])
    tap("Blessing", leaves=["Ilva"])

    page.goto(cast.ben.url("talishar-attack", cast.mage) + "?action=unarmed")
    tap("Goblin 2", leaves=["Goblin 2"])
    tap("Stone hail", "Goblin 1", leaves=["Goblin 1", "Goblin 2"])
    tap("Unarmed", leaves=["Goblin 1"])
    expect(page.get_by_role("button", name="All foes")).to_be_hidden()


@pytest.mark.slow
def test_the_first_target_is_fetched_if_a_search_has_left_it_out(seats, cast):
    for name in ("Slumber", "Blessing"):
        give(cast, name, cast.mage)
    cast.rm.does("fight-new", creature="goblin", number=30, verb="start")
    page = seats.signed_in(cast.ben, PHONE)
    page.goto(cast.ben.url("talishar-power", cast.mage) + "?action=power:slumber")
    page.get_by_role("searchbox").fill("Goblin 3")
    expect(page.get_by_label("Goblin 2", exact=True)).to_have_count(0)
    page.get_by_label("Blessing", exact=True).click()
    expect(page.locator("label:has([name=targets]:checked)")).to_have_text(["Ilva"])


@pytest.mark.slow
def test_the_level_follows_the_power_and_strain_is_shown_by_the_button(seats, cast):
    cast.mage.sheet = structs.replace(cast.mage.sheet, used_today={"magic": 2})
    cast.mage.save()
    page = seats.signed_in(cast.ben, PHONE)
    page.goto(cast.mage.get_absolute_url())
    page.get_by_role("link", name="Use Barkskin").click()
    level, warning = page.get_by_label("Power level"), page.get_by_text("Strain:")
    level.fill("2")
    expect(warning).to_be_in_viewport()
    page.get_by_label("Fire dart", exact=True).click()
    expect(level).to_have_value("1")
    expect(warning).to_be_hidden()
