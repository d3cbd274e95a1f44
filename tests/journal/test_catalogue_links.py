"""Links to shops, and to every list of each game's catalogue."""

import re

import pytest

from campaigns.game import GAMES
from campaigns.viewer import Viewer
from characters.models import Item
from journal.links.finding import Finder
from tests.journal.desk import Taps, links_in, write

LASTING = {"lasts": "removed"}


@pytest.mark.parametrize("game", GAMES)
def test_every_list_of_a_catalogue_can_be_linked_by_the_rm_alone(cast, game):
    rm, ana = Viewer(cast.rm.member), Viewer(cast.ana.member)
    rm.campaign.game = ana.campaign.game = game
    for kind in GAMES[game].kinds:
        name = f"My {kind.slug}"
        item = Item.objects.create(campaign=rm.campaign, kind=kind.slug, name=name, data={})
        assert Finder(rm).find(name).key == item.key
        assert Finder(ana).find(name) is None


def test_a_link_opens_a_shop_which_is_then_the_players_to_follow(cast):
    page = write(cast.rm, "Market", "[[My shop]]")
    cast.rm.does("shops", name="My shop", verb="closed")
    shop = cast.campaign.stores.shops().get()
    cast.rm.does("shop-edit", shop, name="Xyzzy", markup=0)
    sent = cast.ana.read("page-beside", page) + cast.ana.read("page-links", q="shop:")
    assert not re.search(f"Xyzzy|{shop.key}", sent)
    Taps(cast.rm, page).press("Open Xyzzy")
    assert cast.campaign.stores.shops().get().is_open
    assert links_in(cast.ana, page) == [("My shop", cast.ana.url("shop", shop))]
    assert Taps(cast.rm, page)["My shop"]["href"] == cast.rm.url("shop", shop)


def test_a_link_offers_to_lay_its_effect_after_a_rename(cast):
    page = write(cast.rm, "Belfry", "They are [[Bell-struck]].")
    cast.rm.does("item-new", "effect", name="Bell-struck", **LASTING)
    effect = cast.campaign.items.get(kind="effect", name="Bell-struck")
    cast.rm.does("item-edit", "effect", effect, name="Ringing ears", **LASTING)
    assert "unwritten" not in cast.rm.read("page", page)
    dialog = cast.rm.read("effects", **Taps(cast.rm, page).query("Bell-struck"))
    assert re.search(r'name="effect"[^>]* checked[^>]*>\s*(<\w+>)?Ringing ears', dialog)
