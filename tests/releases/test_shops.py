"""Version 2 counted a shop's stock in lots, and let Terrisi's players buy with no shop."""

from io import BytesIO
from zipfile import ZipFile

import pytest
from django.core.management import call_command
from django.db import connection

from tests.cast import Person
from tests.releases.conftest import VERSION_1, VERSION_2, restored
from tests.releases.test_every_release import every_game
from transfer.archive.importing import import_campaign
from transfer.upgrades import shops_v2

ARROWS = "gear:arrows"  # In lots of 20.
# The release's shops have no counted stock. This leaves 7 lots, after an entry that found 8.
COUNT_THE_ARROWS = """
    ALTER TABLE campaigns_entry DISABLE TRIGGER USER;
    UPDATE play_store SET data = jsonb_set(data, '{stock,gear:arrows}', '7')
    WHERE name = 'The chandler';
    UPDATE campaigns_entry e SET changes = jsonb_build_array(jsonb_build_object(
        'model', 'play.store', 'key', s.key, 'path', '["data", "stock", "gear:arrows"]'::jsonb,
        'before', 8, 'after', 7
    ))
    FROM play_store s
    WHERE s.name = 'The chandler' AND e.campaign_id = s.campaign_id
        AND e.facts->>'title' = 'The chandler opens.';
"""


@pytest.fixture(scope="module")
def upgraded(django_db_setup, django_db_blocker, tmp_path_factory):
    with django_db_blocker.unblock(), restored(VERSION_2, tmp_path_factory.mktemp("media")):
        connection.cursor().execute(COUNT_THE_ARROWS)
        connection.cursor().execute("ALTER TABLE campaigns_entry ENABLE TRIGGER USER")
        call_command("migrate", verbosity=0)
        yield


def stock(campaign, name="The chandler"):
    return campaign.stores.get(name=name).goods.stock


def imported(cast, release, game, **lots):
    """The release's archive, with that many `lots` of gear in its shops."""
    edited = BytesIO()
    with ZipFile(release / f"{game}-campaign.zip") as old, ZipFile(edited, "w") as new:
        for name in old.namelist():
            content = old.read(name)
            for key, count in lots.items() if name == "stores.jsonl" else ():
                content = content.replace(*(f'"gear:{key}":{n}'.encode() for n in ("null", count)))
            new.writestr(name, content)
    return import_campaign(edited, cast.rm.member.user)


@every_game
def test_lots_become_single_things_in_the_stock_and_in_what_undo_restores(resumed, game):
    cast = resumed(game)
    assert (stock(cast.campaign)[ARROWS], stock(cast.campaign)["gear:rope"]) == (140, None)
    cast.rm.does("undo", cast.campaign.entries.get(facts__title="The chandler opens."))
    assert stock(cast.campaign)[ARROWS] == 160


@every_game
def test_an_archive_s_lots_become_single_things(resumed, game):
    left = stock(imported(resumed(game), VERSION_2, game, arrows=9999, rope=3))
    assert (left[ARROWS], left["gear:rope"], left["gear:lantern"]) == (199_980, 3, None)


def test_a_removed_item_s_size_counts_unless_another_has_its_key():
    def gear(key, quantity, void):
        return {"kind": "gear", "void": void, "data": {"key": key, "quantity": quantity}}

    items = [gear("a", 5, False), gear("a", 9, True), gear("b", 3, True), gear("c", 0, False)]
    old = {"data": {"stock": dict.fromkeys(["gear:a", "gear:b", "gear:c", "weapon:a"], 2)}}
    assert list(shops_v2.Stock(items).store(old)["data"]["stock"].values()) == [10, 6, 2, 2]


@pytest.mark.parametrize("archive", [None, VERSION_1, VERSION_2], ids=["database", "1", "2"])
def test_terrisi_gets_a_shop_that_sells_what_its_sheets_did(resumed, archive):
    cast = resumed("terrisi")
    campaign = imported(cast, archive, "terrisi") if archive else cast.campaign
    wares = campaign.items.filter(kind__in=["weapon", "armour", "gear"], secret=False)
    assert stock(campaign, "The market") == {f"{each.kind}:{each.thing}": None for each in wares}
    rm, market = Person(campaign.members.get(is_rm=True)), campaign.stores.get(name="The market")
    assert market.is_open
    assert "Buy Arrows × 20 for 10 silver" in rm.read("shop", market)
    assert not resumed("talishar").campaign.stores.filter(name="The market").exists()
