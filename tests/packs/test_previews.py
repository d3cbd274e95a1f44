"""What a preview says of versions, names and dates, and that the import then does just that."""

import pytest

from campaigns.calendar import SetCalendar
from characters.catalogue_edits import SaveItem
from journal.editing import Draft, EditPage
from play.trade.shops import CreateShop, EditShop
from rules.calendars.model import Calendar, Date, Month
from tests.cast import text_of
from tests.packs.carrying import (
    bring,
    campaign_of,
    change,
    elsewhere,
    packed,
    page,
    previewed,
    send,
)
from tests.packs.test_importing import rewrite


@pytest.fixture
def other(cast):
    return elsewhere(cast.rm)


def retitle(person, row, title):
    send(person, EditPage(row.key, Draft(row.title), Draft(title)))


@pytest.mark.parametrize("versions", [("1.9", "1.10"), ("spring", "autumn")])
def test_an_older_version_says_so_and_changes_nothing(cast, other, versions):
    crypt = page(cast.rm, "The crypt", "Cold.")
    old = packed(cast.rm, crypt, version=versions[0])
    rewrite(cast.rm, "The crypt", "Cold.", "Warm.")
    new = packed(cast.rm, crypt, version=versions[1])
    bring(other, old)
    assert "It will update 1 page." in bring(other, new)
    assert "A newer version has been imported" in bring(other, old)
    assert campaign_of(other).pages.get().body == "Warm."
    assert "This version has been imported" in text_of(previewed(other, new))
    bring(other, old, {crypt: "theirs"})
    assert campaign_of(other).pages.get().body == "Cold."


def test_after_keeping_both_what_was_here_still_leads_to_ones_own(cast, other):
    mab = page(cast.rm, "Mab", "Kind.")
    wax = send(cast.rm, SaveItem("gear", {"name": "Ear wax", "price": 3}))
    shop = send(cast.rm, CreateShop("The chandler"))
    send(cast.rm, EditShop(shop.key, wares=["gear:ear wax"]))
    guild = page(cast.rm, "Guild", '---\nally: "[[Mab]]"\n---\nRich.\n\n![[Mab]] [[Ear wax]]')
    bring(other, packed(cast.rm, guild, shop))
    there = campaign_of(other)
    targets = there.links.filter(source=guild.key).values_list("target", flat=True)
    before = set(targets.all())
    for rm, word, price in ((other, "Cruel.", 4), (cast.rm, "Sly.", 5)):
        rewrite(rm, "Mab", "Kind.", word)
        change(rm, "Ear wax", price=price)
    retitle(cast.rm, mab, "Queen Mab")
    send(cast.rm, EditShop(shop.key, wares=["gear:ear wax"], count=5))
    for version, (old, new) in enumerate([("Rich.", "Poor."), ("Poor.", "Gone.")], 2):
        rewrite(cast.rm, "Guild", old, new)
        said = bring(other, packed(cast.rm, guild, shop, version=version), {"clashes": "both"})
        assert new in there.pages.get(title="Guild").body
        assert set(targets.all()) == before
        assert list(there.stores.get().goods.stock) == [f"gear:{wax.thing}"]
        assert ("“Queen Mab” in the pack" in said) == (version == 2)
    assert there.pages.get(title="Queen Mab").key not in other.read("page", guild)


def test_a_date_that_will_read_differently_is_shown_with_both_calendars(cast, other):
    for rm, month, year in ((cast.rm, "Ashfall", 400), (other, "March", 1888)):
        send(rm, SetCalendar(Calendar(months=(Month(name=month, days=30),), start=Date(year=year))))
    fire = page(cast.rm, "The fire", date="3 Ashfall 400")
    said = text_of(previewed(other, packed(cast.rm, fire, "ourseasons")))
    assert "3 Ashfall 400 will become 3 March 1888" in said
    assert "Yours: 1 month (March), 30 days in its first year, starting on 1 March 1888" in said
    assert "will be 3 March 1888" in text_of(previewed(other, packed(cast.rm, fire)))


def test_what_another_game_cannot_use_comes_last_and_folded(cast):
    file = packed(cast.rm, page(cast.rm, "The crypt"), "houserules")
    last = previewed(elsewhere(cast.rm, "terrisi"), file).text.rpartition('class="card findings"')
    assert last[2].startswith(">")
    assert "Left out" in last[2]


def test_copying_only_a_players_page_is_refused_where_it_was_chosen(cast, other):
    diary, here = page(cast.ana, "Diary", audience="public"), cast.rm.url("packs")
    response = cast.rm.client.get(cast.rm.url("pack-copy"), {"keys": diary.key}, HTTP_REFERER=here)
    assert response.url == here
    assert "Nothing that can be packed" in cast.rm.read("packs")
    assert other.url("pack-import") not in cast.rm.read("pack-copy", keys=diary.key)
