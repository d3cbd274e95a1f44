from campaigns.models import Campaign


def purse(cast, character):
    return str(cast.sheet(character).purse.coins)


def test_buying_from_the_sheet_is_at_a_shop_and_gives_change(cast):
    assert "No shop is open" in cast.ana.read("terrisi-buy", cast.warrior)
    cast.rm.does("shops", name="The tinker", kinds="gear")
    shop = cast.campaign.stores.get()
    link = f"{cast.ana.url('shop', shop)}?for={cast.warrior.key}"
    assert cast.ana.get("terrisi-buy", cast.warrior)["Location"] == link
    cast.ana.post("shop", shop, verb="buy:gear:rations")
    assert purse(cast, cast.warrior) == "29 silver and 3 copper"
    cast.rm.does("shops", name="The smith", kinds="weapon")
    choice = cast.ana.read("terrisi-buy", cast.warrior)
    assert link in choice
    assert "The smith" in choice


def test_the_gm_shops_for_an_npc(cast):
    npc = cast.add(cast.rm, "Wat", cast.sheet(cast.warrior), npc=True)
    cast.rm.does("shops", name="The tinker", kinds="gear")
    cast.rm.post(
        "shop", cast.campaign.stores.get(), query=f"for={npc.key}", verb="buy:gear:rations"
    )
    assert purse(cast, npc) == "29 silver and 3 copper"
    assert "Wat" not in cast.ana.read("table")


def test_paying_each_other_shows_each_player_only_their_own_purse(cast):
    cast.ana.does("terrisi-pay", cast.warrior, silver=4, payee=cast.mystic.key, reason="the bet")
    assert (purse(cast, cast.warrior), purse(cast, cast.mystic)) == (
        "26 silver",
        "1 gold and 4 silver",
    )
    assert "Issik's purse" not in cast.ana.read("table")
    assert cast.ana.post("terrisi-pay", cast.mystic, gold=1).status_code == 404


def test_spending_gaining_and_the_gm_s_reward(cast):
    cast.ana.does("terrisi-pay", cast.warrior, gold=1)
    cast.ana.does("terrisi-pay", cast.warrior, copper=25, verb="gain")
    cast.rm.does("terrisi-coins", silver=28, who=[cast.warrior.key, cast.mystic.key])
    assert purse(cast, cast.warrior) == "1 gold and 5 copper"
    assert purse(cast, cast.mystic) == "1 gold and 28 silver"


def test_players_who_may_not_edit_numbers_mint_no_coins(cast):
    Campaign.objects.update(players_edit_numbers=False)
    assert "GM hands out" in cast.ana.is_refused("terrisi-pay", cast.warrior, gold=9, verb="gain")
