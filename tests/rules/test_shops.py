"""Prices and stock, alike in every game. Sums are in its smallest coin."""

import random
from collections import Counter
from contextlib import suppress

import pytest
from msgspec import structs

from rules import belongings, starters
from rules.belongings import SHELVES, Lot
from rules.refusal import Refusal
from rules.shops import Shop, Till
from rules.talishar.system import SYSTEM as TALISHAR
from rules.talislanta.system import SYSTEM as TALISLANTA
from rules.terrisi import concepts
from rules.terrisi.coins import GOLD
from rules.terrisi.system import SYSTEM as TERRISI
from tests.rules.talishar import cast as talishar
from tests.rules.talislanta import cast as talislanta
from tests.rules.terrisi import cast as terrisi

PEOPLE = {"talishar": talishar.person, "talislanta": talislanta.person, "terrisi": terrisi.person}
WARE, PURSE = "gear:ware", 100_000


@pytest.fixture(params=[TALISHAR, TALISLANTA, TERRISI], ids=lambda system: system.slug)
def system(request):
    return request.param


def ware(system, price, quantity=1, name="Ware"):
    coin = {"coin": "copper"} if system is TERRISI else {}
    gear = system.trade.gear(name=name, price=price, quantity=quantity, **coin)
    return Lot("gear", gear.key, gear)


def till(system, lot, markup=0, left=None, **rest):
    return Till(system.trade, Shop(markup, {lot.place: left}), {lot.place: lot}, **rest)


def customer(system, *lots):
    ann = PEOPLE[system.slug]("Ann")
    sheet = structs.replace(ann.sheet, weapons={}, armour={}, gear={})
    for lot in lots:
        sheet = belongings.put(sheet, lot)
    return ann.having(system.trade.paid(sheet, PURSE - system.trade.coins(sheet), ""))


def goods(*actors):
    held = Counter()
    for lot in (lot for actor in actors for lot in belongings.lots(actor.sheet).values()):
        held[lot.original] += lot.quantity
    return held


def starter_wares(system):
    kinds = (
        (type(thing).__name__.lower(), thing) for thing in starters.load(f"rules.{system.slug}")
    )
    return [Lot(kind, thing.key, thing) for kind, thing in kinds if kind in SHELVES]


@pytest.mark.parametrize(
    ("price", "markup", "asks", "pays"),
    [(7, 50, 11, 3), (45, -60, 18, 9), (7, -50, 4, 2), (45, -100, 0, 0)],
)
def test_a_mark_up_rounds_up_and_selling_gives_half_the_lesser(system, price, markup, asks, pays):
    shop = till(system, lot := ware(system, price), markup)
    assert (shop.asking(WARE, 1), shop.offering(lot)) == (asks, pays)


def test_only_a_shop_that_stocks_a_thing_lowers_what_others_pay(system):
    lot = ware(system, 45)
    for stock, pays in (({WARE: None}, 9), ({WARE: 0}, 9), ({}, 22)):
        assert till(system, lot, 50, rivals=[Shop(-60, stock)]).offering(lot) == pays


def test_seven_arrows_are_bought_and_eighteen_reach_the_shelf(system):
    arrows = ware(system, 4, 20)
    ann, shop = customer(system, arrows.part(11)), till(system, arrows, left=7)
    with pytest.raises(Refusal, match="only Ware × 7"):
        shop.buy(ann, WARE, 8, 2)
    stock, bought = shop.buy(ann, WARE, 7, 2)
    ann, shop = bought.latest(ann), Till(system.trade, stock, shop.wares)
    assert (system.trade.coins(ann.sheet), goods(ann)) == (PURSE - 2, {WARE: 18})
    with pytest.raises(Refusal, match="sold out"):
        shop.buy(ann, WARE, 1, 1)
    stock, sold = shop.sell(ann, WARE, 18, 1)
    assert (system.trade.coins(sold.latest(ann).sheet), stock.stock) == (PURSE - 1, {WARE: 18})


def test_a_shop_shelves_what_it_did_not_stock_unless_that_is_secret(system):
    ann = customer(system, lot := ware(system, 10, 2))
    for secret, stock in (((), {WARE: 2}), ([WARE], {})):
        shop = Till(system.trade, Shop(), {WARE: lot}, secret=secret)
        assert shop.sell(ann, WARE, 2, 5)[0].stock == stock


@pytest.mark.parametrize("off", [-1, 1])
def test_a_deal_is_made_at_the_price_shown_or_not_at_all(system, off):
    ann, shop = customer(system, lot := ware(system, 12)), till(system, lot)
    for deal, price in ((shop.buy, 12), (shop.sell, 6)):
        with pytest.raises(Refusal, match="no deal was made"):
            deal(ann, WARE, 1, price + off)


def test_a_price_typed_on_a_sheet_does_not_move_the_shop(system):
    assert till(system, ware(system, 7)).offering(ware(system, 900)) == 3


def test_two_daggers_are_two(system):
    ann, weapon = customer(system), next(w for w in starter_wares(system) if w.kind == "weapon")
    shop, cost = till(system, weapon), system.trade.cost(weapon.thing)
    assert len(shop.buy(ann, weapon.place, 2, 2 * cost)[1].latest(ann).sheet.weapons) == 2
    with pytest.raises(Refusal, match="99 at a time"):
        shop.buy(ann, weapon.place, 100, 100 * cost)


def test_every_starter_bow_names_ammunition_that_is_for_sale(system):
    wares = {lot.place: lot.thing for lot in starter_wares(system)}
    bows = [thing for place, thing in wares.items() if place.endswith("bow")]
    assert bows
    assert all(system.trade.cost(wares[f"gear:{bow.cost.ammunition.key}"]) for bow in bows)


@pytest.mark.parametrize("gold", range(21))
def test_a_ready_archer_buys_arrows_with_a_bow_and_not_without(gold):
    wares = {lot.key: lot.thing for lot in starter_wares(TERRISI)}
    sheet, archer = terrisi.person("Ann", "Bows").sheet, concepts.CONCEPTS["archer"]
    bought = {each.key for each in concepts.shopping(sheet, gold * GOLD, archer, wares)}
    assert ("arrows" in bought) == bool(bought & {"longbow", "short bow"}) == (gold > 3)


@pytest.mark.parametrize("seed", range(40))
def test_no_series_of_deals_ends_with_the_same_goods_and_more_coin(system, seed):
    chance, trade = random.Random(seed), system.trade
    odd = ware(system, chance.randint(1, 60), chance.choice([1, 3, 7, 20]))
    wares = {lot.place: lot for lot in (odd, chance.choice(starter_wares(system)))}
    shops = [
        Shop(
            chance.choice([-100, -99, -60, -51, -50, -49, 0, 50, chance.randint(-100, 200)]),
            {place: chance.choice([None, 0, 5, 40]) for place in wares if chance.random() < 0.7},
        )
        for _ in range(3)
    ]
    ann = customer(system, *(lot.part(chance.randint(1, 30)) for lot in wares.values()))
    past = [(goods(ann), PURSE)]

    def deal(at, verb, place, number):
        nonlocal ann
        shop = Till(trade, shops[at], wares, shops)
        with suppress(Refusal):
            if verb == "buy":
                shops[at], outcome = shop.buy(ann, place, number, shop.asking(place, number))
            else:
                lots = belongings.lots(ann.sheet).values()
                lot = next((lot for lot in lots if lot.original == place), wares[place])
                offer = shop.offering(lot.part(number))
                shops[at], outcome = shop.sell(ann, lot.place, number, offer)
            ann = outcome.latest(ann)
            held, coins = goods(ann), trade.coins(ann.sheet)
            assert not any(held >= had and coins > purse for had, purse in past)
            past.append((held, coins))

    for _ in range(25):
        # There and back, in one deal one way and in two the other, where rounding could pay.
        place, parts = chance.choice(list(wares)), [chance.randint(1, 12), chance.randint(1, 12)]
        parts = parts if wares[place].kind == "gear" else [1]
        whole, piecemeal = chance.sample(["buy", "sell"], 2)
        steps = [(whole, sum(parts)), *((piecemeal, part) for part in parts)]
        for verb, number in steps[:: chance.choice([1, -1])]:
            deal(chance.randrange(3), verb, place, number)
    assert all(left is None or left >= 0 for shop in shops for left in shop.stock.values())


@pytest.mark.parametrize(("paid", "stacks"), [(4, [11]), (0, [5, 6])])
def test_what_is_bought_stacks_with_what_cost_another_price_but_not_with_what_had_none(
    system, paid, stacks
):
    ann = customer(system, ware(system, paid, 6))
    _, outcome = till(system, ware(system, 9)).buy(ann, WARE, 5, 45)
    assert sorted(gear.quantity for gear in outcome.latest(ann).sheet.gear.values()) == stacks
