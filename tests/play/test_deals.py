"""A shop's dialog and its deals, over HTTP and in every game."""

import pytest

from campaigns.models import Campaign
from tests.cast import QUOTED
from tests.characters.shelves import multiply
from tests.characters.test_copies import change, empty_handed, give
from tests.play.games import CASTS

ARROWS = "gear:arrows"


@pytest.fixture(params=CASTS)
def cast(request, db):
    """Ana's hero has 200 of the smallest coin. Arrows are 4 for 20, and a rope is 12."""
    cast = empty_handed(request.param)
    cast.trade = cast.campaign.system.trade
    coin = {"coin": "copper"} if request.param == "terrisi" else {}
    change(cast, "gear", "arrows", price=4, **coin)
    change(cast, "gear", "rope", price=12, **coin)
    cast.rm.does("sheet-edit", cast.hero, "purse", **{cast.trade.coin: 200})
    cast.rm.does("shops", name="The tinker", kinds="gear")
    cast.shop = cast.campaign.stores.get()
    return cast


def coins(cast):
    return cast.trade.coins(cast.sheet(cast.hero))


def stock(cast):
    return cast.campaign.stores.get(pk=cast.shop.pk).goods.stock


def deal(cast, verb, number=None):
    typed = {f"number:{verb}": number} if number else {}
    assert cast.ana.post("shop", cast.shop, verb=verb, **typed).status_code == 200
    return cast.last


def start_a_fight(cast):
    creature = cast.campaign.items.filter(kind="creature")[0].thing
    cast.rm.does("fight-new", creature=creature, verb="start")


def test_stock_and_deals_count_single_things(cast):
    cast.rm.does("shop-edit", cast.shop, wares=ARROWS, count=7)
    assert "7 left" in cast.ana.read("shop", cast.shop)
    give(cast, "gear", "arrows", 11)
    assert "buys Arrows × 7" in deal(cast, f"buy:{ARROWS}").report.title
    assert (coins(cast), stock(cast)[ARROWS]) == (198, 0)
    deal(cast, f"sell:{ARROWS}", 18)
    assert (coins(cast), stock(cast)[ARROWS]) == (199, 18)


@pytest.mark.parametrize("number", ["", "0", "-3", "1.5", "10000", "many"])
def test_a_number_that_is_not_one_is_refused(cast, number):
    typed = {f"number:buy:{ARROWS}": number}
    assert "Say how many" in cast.ana.is_refused("shop", cast.shop, verb=f"buy:{ARROWS}", **typed)


RISES = {
    "the mark-up": lambda cast: cast.rm.does("shop-edit", cast.shop, markup=200),
    "the price": lambda cast: change(cast, "gear", "rope", price=36),
}


@pytest.mark.parametrize("what", RISES)
def test_a_price_that_rose_meanwhile_is_shown_and_nothing_is_bought(cast, what):
    shown = dict(QUOTED.findall(cast.ana.read("shop", cast.shop)))
    RISES[what](cast)
    told = cast.ana.is_refused("shop", cast.shop, verb="buy:gear:rope", **shown)
    assert f"Buy Rope for {cast.trade.spelled(36)}" in told
    assert f"is now {cast.trade.spelled(36)}" in told
    assert coins(cast) == 200


def test_restocking_keeps_a_mark_up_that_changed_meanwhile(cast):
    opened = cast.rm._prefilled(cast.rm.url("shop-edit", cast.shop))
    cast.rm.does("shop-edit", cast.shop, markup=200)
    cast.rm.does("shop-edit", cast.shop, **opened | {"markup": 0, "wares": ARROWS, "count": 3})
    assert cast.campaign.stores.get().goods.markup == 200


def test_a_cheaper_shop_lowers_the_offer_while_it_is_open(cast):
    give(cast, "gear", "rope")
    cast.rm.does("shops", name="The fence", markup=-50, kinds="gear")
    assert f"Sell Rope for {cast.trade.spelled(3)}" in cast.ana.read("shop", cast.shop)
    cast.rm.does("shop-door", cast.campaign.stores.latest("pk"), status="closed")
    assert f"Sell Rope for {cast.trade.spelled(6)}" in cast.ana.read("shop", cast.shop)


def test_what_a_player_types_in_is_worth_nothing_where_numbers_are_locked(cast):
    Campaign.objects.update(players_edit_numbers=False)
    cast.ana.does("sheet-edit", cast.hero, "gear", name="Lockpicks", quantity=50)
    assert "Sell Lockpicks" not in cast.ana.read("shop", cast.shop)
    assert "nothing" in cast.ana.is_refused("shop", cast.shop, verb="sell:gear:lockpicks")
    give(cast, "gear", "lockpicks")
    assert "sells Lockpicks for" in deal(cast, "sell:gear:lockpicks~2").report.title


def test_a_player_takes_back_their_own_deals_from_the_last(cast):
    cast.rm.does("shop-edit", cast.shop, wares=ARROWS, count=30)
    bought, sold = deal(cast, f"buy:{ARROWS}"), deal(cast, f"sell:{ARROWS}", 10)
    assert cast.ben.post("undo", sold).status_code == 403
    assert "only the" in cast.ana.is_refused("undo", bought)
    cast.ana.does("undo", sold)
    cast.ana.does("undo", bought)
    assert (coins(cast), stock(cast)[ARROWS], cast.sheet(cast.hero).gear) == (200, 30, {})


LATER = {
    "giving it away": lambda cast: cast.ana.does(
        "hand-over", cast.hero, query=f"thing={ARROWS}", to="stash"
    ),
    "a secret restocking": lambda cast: cast.rm.does("shop-edit", cast.shop, wares=ARROWS, count=5),
    "the shop's closing": lambda cast: cast.rm.does("shop-door", cast.shop, status="closed"),
    "a fight": start_a_fight,
}


@pytest.mark.parametrize("what", LATER)
def test_a_deal_stands_after(cast, what):
    cast.rm.does("shop-edit", cast.shop, wares=ARROWS, count=30)
    bought = deal(cast, f"buy:{ARROWS}")
    LATER[what](cast)
    assert "only the" in cast.ana.is_refused("undo", bought)


def test_the_rm_can_overrule_shopping_in_a_fight(cast):
    start_a_fight(cast)
    assert "middle of a fight" in cast.ana.is_refused("shop", cast.shop, verb="buy:gear:rope")
    sent = {"overrule": "buy:gear:rope", "waive": "in-a-fight"}
    cast.rm.post("shop", cast.shop, query=f"for={cast.hero.key}", **sent)
    assert coins(cast) == 200 - 12


def test_a_shop_s_dialogs_do_not_grow_with_the_catalogue(cast):
    multiply(cast.campaign, 20)
    cast.rm.does("shops", name="The market", kinds=["gear", "weapon", "armour"])
    shop = cast.campaign.stores.latest("pk")
    assert len(shop.goods.stock) > 500
    for person, route in ((cast.ana, "shop"), (cast.rm, "shop-edit")):
        assert len(person.read(route, shop)) < 36_000
    assert "25–48 of" in cast.ana.read("shop", shop, page=2)
    found = cast.ana.post("shop", shop, verb="buy:gear:rope", q="ROPE").text
    assert "buys Rope" in found
    assert ("Buy Rope" in found, "Buy Arrows" in found) == (True, False)
