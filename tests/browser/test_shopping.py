"""Counting, prices and taking a deal back, in a shop's dialog."""

import pytest
from playwright.sync_api import expect

from tests.browser.seats import PHONE, dialog, follow, press, scrolls_sideways
from tests.characters.shelves import multiply


@pytest.mark.slow
def test_a_player_counts_out_arrows_and_is_shown_a_new_price(cast, seats):
    multiply(cast.campaign, 5)
    cast.rm.does("shops", name="The tinker", kinds=["gear"])
    ana = seats.at_table(cast.ana, PHONE, reduced_motion="reduce")
    follow(ana, "Shop at The tinker")
    shop = dialog(ana)
    press(shop, "Next")
    expect(shop).to_contain_text("25–48 of")
    shop.get_by_role("searchbox").fill("arrows")
    expect(shop.get_by_role("button", name="Next")).to_be_hidden()
    shop.get_by_label("How many to buy: Arrows", exact=True).fill("7")
    expect(shop.get_by_role("button", name="Buy Arrows × 7 for 2 coins")).to_be_visible()

    cast.rm.does("shop-edit", cast.campaign.stores.get(), markup=200)
    press(shop, "Buy Arrows × 7 for 2 coins")
    expect(shop.get_by_role("alert")).to_contain_text("is now 5 coins")
    shop.get_by_role("button", name="Buy Arrows × 7 for 5 coins").press("Enter")
    expect(shop).to_contain_text("Brann has 10 coins")
    assert not scrolls_sideways(ana)

    follow(shop, "Undo")
    press(shop, "Undo")
    expect(shop).to_contain_text("Brann has 15 coins")


@pytest.mark.slow
def test_a_small_shop_opens_again_on_its_usual_numbers_and_their_prices(cast, seats):
    cast.rm.does("shops", name="The tinker", kinds=["gear"])
    ana = seats.at_table(cast.ana, PHONE, reduced_motion="reduce")
    follow(ana, "Shop at The tinker")
    shop = dialog(ana)
    arrows = shop.get_by_label("How many to buy: Arrows", exact=True)
    arrows.fill("7")
    expect(shop.get_by_role("button", name="Buy Arrows × 7 for 2 coins")).to_be_visible()
    press(shop, "Done")
    expect(shop).to_be_hidden()

    follow(ana, "Shop at The tinker")
    press(shop, "Buy Arrows × 20 for 4 coins")
    expect(shop).to_contain_text("Brann buys Arrows × 20 for 4 coins")
