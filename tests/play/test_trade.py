"""Handing things over, the stash, loot and shops, over HTTP."""

import pytest

from play.trade.stash import stash_of
from tests.cast import Cast, Person
from tests.play.test_concurrency import at_once
from tests.play.test_effects import give, physical

POTION = "thing=gear:healing potion"


def coins(cast):
    purses = (cast.sheet(cast.fighter), cast.sheet(cast.mage), stash_of(cast.campaign).goods)
    return [each.purse.coins for each in purses]


def open_shop(cast, ware, count=""):
    cast.rm.does("shops", name="The tinker", markup=50)
    shop = cast.campaign.stores.shops().get()
    cast.rm.does("shop-edit", shop, name="The tinker", markup=50, wares=ware, count=count)
    return shop


def test_a_potion_that_was_handed_over_and_drunk_goes_back_with_the_gift(cast):
    give(cast, "Healing potion", cast.mage)
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=1)
    cast.ben.does("hand-over", cast.mage, query=POTION, to=cast.fighter.key)
    gift = cast.last
    cast.ana.does("use", cast.fighter, query=POTION)
    assert physical(cast, cast.fighter) == 12
    assert "no longer has that" in cast.ana.is_refused("use", cast.fighter, query=POTION)
    cast.rm.does("undo", gift, through=cast.last.key)
    assert physical(cast, cast.fighter) == 11
    assert cast.sheet(cast.mage).gear["healing potion"].quantity == 1


def test_using_a_thing_takes_the_turn(skirmish):
    for character in (skirmish.fighter, skirmish.mage):
        give(skirmish, "Healing potion", character)
    assert "not Ilva's turn" in skirmish.ben.is_refused("use", skirmish.mage, query=POTION)
    skirmish.ana.does("use", skirmish.fighter, query=POTION)
    assert "waiting for Goblin 1" in skirmish.ana.read("table")


def test_nobody_gives_more_than_they_have(cast):
    to = {"to": cast.mage.key}
    assert "1 coin short" in cast.ana.is_refused("hand-over", cast.fighter, coins=16, **to)
    assert "has only" in cast.ana.is_refused(
        "hand-over", cast.fighter, query="thing=gear:rations", number=99, **to
    )


def test_odd_coins_wait_in_the_stash_until_they_can_be_shared(cast):
    party = [cast.fighter.key, cast.mage.key]
    for _ in range(4):
        cast.rm.does("talishar-coins", coins=5, who=party, split="on")
    assert "leaves 1 over for the stash" in cast.ben.read("table")
    assert coins(cast) == [15 + 8, 10 + 8, 4]
    cast.ben.does("stash", who=party)
    assert coins(cast) == [15 + 10, 10 + 10, 0]


@pytest.mark.parametrize(("verb", "found"), [("", 3), ("leave", 0)])
def test_what_the_fallen_had_is_offered_to_the_rm_alone_and_once(skirmish, verb, found):
    cast = skirmish
    cast.rm.does("talishar-wound", cast.goblins[0], where="physical", amount=40)
    cast.rm.does("fight-end", cast.fight)
    assert "Into the stash" in cast.rm.read("table")
    assert "3 coins" not in cast.ana.read("table")
    loot = cast.campaign.stores.get(status="loot")
    for _ in range(2):
        cast.rm.does("loot", loot, **({verb: "on"} if verb else {}))
    assert coins(cast) == [15, 10, found]


def test_a_shop_asks_its_mark_up_and_pays_half(cast):
    shop = open_shop(cast, "weapon:hand axe")
    cast.ana.post("shop", shop, verb="buy:weapon:hand axe")
    assert coins(cast)[0] == 15 - 11
    assert "7 coins short" in cast.ana.is_refused("shop", shop, verb="buy:weapon:hand axe")
    assert "does not sell" in cast.ana.is_refused("shop", shop, verb="buy:gear:rope")
    cast.ana.post("shop", shop, verb="sell:weapon:hand axe")
    assert coins(cast)[0] == 15 - 11 + 3
    cast.rm.does("shop-door", shop, status="closed")
    assert "closed" in cast.ana.is_refused("shop", shop, verb="sell:weapon:short sword")


def test_a_shop_gives_a_weapons_figures(cast):
    axe = cast.campaign.items.get(name="Hand axe").data
    figures = f"{axe['skill']['name']}, level {axe['level']}. {axe['results'][0]['amount']} damage"
    assert figures in cast.ana.read("shop", open_shop(cast, "weapon:hand axe"))


def test_a_player_cannot_shop_with_anothers_purse(cast):
    shop = open_shop(cast, "gear:rope")
    response = cast.ben.post("shop", shop, query=f"for={cast.fighter.key}", verb="buy:gear:rope")
    assert (response.status_code, coins(cast)) == (404, [15, 10, 0])


def make_secret(cast, name):
    item = cast.campaign.items.get(name=name)
    item.secret = True
    item.save()


def test_a_secret_thing_is_handed_over_sold_and_bought_in_private(cast):
    make_secret(cast, "Healing potion")
    shop = open_shop(cast, "gear:healing potion")
    give(cast, "Healing potion", cast.mage)
    cast.ben.is_refused("hand-over", cast.mage, query=POTION, to="stash")
    cast.ben.does("hand-over", cast.mage, query=POTION, to=cast.fighter.key)
    assert cast.last.audience == "private"
    assert all("gives Healing potion" in each.read("table") for each in (cast.ana, cast.ben))
    cast.rm.does("talishar-coins", coins=99, who=cast.fighter.key)
    for deal in ("sell", "buy"):
        cast.ana.post("shop", shop, verb=f"{deal}:gear:healing potion")
        assert f"{deal}s Healing potion" in cast.ana.read("table")
        assert f"{deal}s Healing potion" not in cast.ben.read("table")
    assert "Healing potion (secret)" in cast.rm.read("shop-edit", shop)


def test_secret_loot_waits_unseen_in_the_stash_for_the_rm_to_hand_out(skirmish):
    cast = skirmish
    make_secret(cast, "Healing potion")
    give(cast, "Healing potion", cast.fighter)
    cast.ana.does("hand-over", cast.fighter, query=POTION, to=cast.goblins[0].key)
    cast.rm.does("talishar-wound", cast.goblins[0], where="physical", amount=40)
    cast.rm.does("fight-end", cast.fight)
    cast.rm.does("loot", cast.campaign.stores.get(status="loot"))
    assert "into the stash: 3 coins" in cast.ben.read("table")
    assert "Healing potion" in cast.rm.read("stash")
    assert "Healing potion" not in cast.ben.read("stash")
    assert "no longer there" in cast.ben.is_refused("stash-take", query=POTION, to=cast.mage.key)
    cast.rm.does("stash-take", query=POTION, to=cast.fighter.key)
    assert "takes Healing potion" in cast.ana.read("table")
    assert "Healing potion" not in cast.ben.read("table")


def test_two_who_take_the_last_one_at_once_get_one_between_them(transactional_db):
    cast = Cast.talishar()
    shop, tabs = open_shop(cast, "gear:rope", 1), [Person(p.member) for p in (cast.ana, cast.ben)]
    give(cast, "Healing potion", cast.mage)
    cast.ben.does("hand-over", cast.mage, query=POTION, to="stash")
    answers = []

    def grab(tab, character):
        answers.append(tab.post("shop", shop, verb="buy:gear:rope").status_code)
        answers.append(tab.post("stash-take", query=POTION, to=character.key).status_code)

    at_once(lambda: grab(tabs[0], cast.fighter), lambda: grab(tabs[1], cast.mage))
    held = [key for each in (cast.fighter, cast.mage) for key in cast.sheet(each).gear]
    assert (held.count("rope"), held.count("healing potion")) == (1, 1)
    assert sorted(answers) == [200, 204, 422, 422]


def test_a_shop_for_later_stays_in_the_list_and_its_removal_can_be_undone(cast):
    shops = cast.rm.url("shops")
    made = cast.rm.client.post(shops, {"name": "The smith", "verb": "closed"})
    assert made["Location"] == shops
    removed = cast.rm.does("shop-edit", cast.campaign.stores.shops().get(), verb="remove")
    assert cast.rm.url("undo", cast.last) in removed["HX-Trigger"]


def test_the_newest_shop_is_offered_first(cast):
    for name in ("The tinker", "The ford stall"):
        cast.rm.does("shops", name=name)
    table = cast.ana.read("table")
    assert table.index("> at The ford stall") < table.index("> at The tinker")
