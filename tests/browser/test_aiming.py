"""A dialog's targets follow the weapon or power that is chosen in it."""

import pytest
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
