"""Nothing that a player is sent names a counter that only the RM sees, or tells that it moved."""

import pytest
from msgspec import structs

from characters import catalogue
from characters.edits import AddToSheet, RemoveFromSheet
from characters.giving import GiveItems
from play.abilities import UseAbility
from play.clock import MoveClock
from rules import formulas
from rules.abilities.model import Cost
from rules.abilities.results import Count, Healing
from rules.clock import DAY
from rules.counters import Charges, Counter
from rules.talishar.items import Gear
from tests.counters.helpers import hold, send

DOOM = Counter(name="Doom", most=9, seen_by="rm", drift=1, reminds=True, description="Grim.")
IDOL = Gear(
    name="Idol",
    price=1,
    counter=Charges(name="Hunger", seen_by="rm"),
    cost=Cost(counter=DOOM.ref),
    results=(
        Healing(amount=formulas.read("1d4 + Doom", {"counters": [DOOM.ref]})),
        Count(counter=DOOM.ref, amount=formulas.read("1d2", {})),
    ),
)
USE = "gear:idol"


@pytest.fixture
def items(cast):
    made = [catalogue.item_for(cast.campaign, each) for each in (DOOM, IDOL)]
    for item in made:
        item.save()
    return made


def assert_unaware(*texts):
    for text in texts:
        assert not [word for word in ("doom", "hunger", "grim") if word in text.lower()]


def pages_of(cast):
    ana, brann = cast.ana, cast.fighter
    yield from (ana.read(route) for route in ("table", "updates", "history", "stash"))
    for route in ("sheet", "sheet-history", "profile", "character-export"):
        yield ana.read(route, brann)
    yield ana.read("history-export", "json")
    yield ana.read("sheet-add", brann, "counters")
    yield ana.read("search", q="idol")
    yield ana.read("search", q="doo").replace("doo", "")


def test_it_is_given_used_and_moved_unseen(cast, items):
    brann = cast.fighter
    send(cast.rm, GiveItems({item.key: 1 for item in items}, [brann.key]))
    assert_unaware(cast.ana.read("use", brann, thing=USE))
    assert_unaware(cast.ana.read("sheet-edit", brann, "gear", item="idol"))
    send(cast.ana, UseAbility(brann.key, USE))
    send(cast.rm, MoveClock(9 * DAY))
    cast.rm.does("sheet-counter", brann, query="place=gear:idol", to=0)
    assert "cannot use that just now" in cast.ana.is_refused("use", brann, query=f"thing={USE}")
    for place in ("counters:doom", USE):
        assert (
            cast.ana.post("sheet-counter", brann, query=f"place={place}", by=1).status_code == 404
        )
    assert_unaware(*pages_of(cast))
    assert "Doom" in cast.rm.read("sheet", brann)


def test_it_stays_on_a_thing_in_a_shop_and_in_the_stash(cast, items):
    brann = cast.fighter
    cast.rm.does("shops", name="The tinker", markup=0, kinds="gear")
    shop = cast.campaign.stores.get()
    shelf = cast.ana.read("shop", shop, q="idol")
    assert "Idol" in shelf
    assert "Idol" not in cast.ana.read("shop", shop, q="doom")
    cast.ana.does("sheet-add", brann, "gear", item="idol")
    cast.ana.does("hand-over", brann, query=f"thing={USE}", to="stash")
    assert_unaware(shelf, *pages_of(cast))
    cast.ana.does("stash-take", query=f"thing={USE}", to=brann.key)
    assert cast.sheet(brann).gear["idol"] == IDOL


def test_a_clock_that_moves_it_does_not_enter_the_sheets_history(cast):
    hold(cast, cast.fighter, counters=[DOOM])
    send(cast.rm, MoveClock(DAY))
    assert cast.sheet(cast.fighter).counters["doom"].value == 4
    assert "The clock moves" not in cast.ana.read("sheet-history", cast.fighter)
    cast.rm.does("undo", cast.last)
    assert cast.sheet(cast.fighter).counters["doom"].value == 3


def test_the_rms_edits_of_it_leave_nothing_in_a_players_log(cast, items):
    brann = cast.fighter
    hold(cast, brann, gear=[IDOL])
    before = cast.ana.read("history")
    send(cast.rm, AddToSheet(brann.key, "counters", "doom"))
    cast.rm.does("sheet-edit", brann, "counters", query="item=doom", value=5)
    cast.rm.does("item-edit", "counter", items[0], most=8, copies="on")
    send(cast.rm, RemoveFromSheet(brann.key, "counters", "doom"))
    assert cast.ana.read("history").count("<article") == before.count("<article")
    assert_unaware(*pages_of(cast))


def test_a_player_cannot_find_it_by_guessing(cast):
    brann = cast.fighter
    hold(cast, brann, counters=[secret := structs.replace(DOOM, name="Luck", key="luck")])
    known, unknown = (cast.ana.get("sheet-edit", brann, "counters", item=k) for k in ("luck", "x"))
    assert known.status_code == unknown.status_code != 200
    cast.ana.post("sheet-edit", brann, "counters", query="item=luck", verb="remove")
    cast.ana.does("sheet-add", brann, "counters", item="luck")
    assert "Lower Luck" in cast.ana.read("sheet", brann)
    assert cast.sheet(brann).counters["luck"] == secret
    hold(cast, brann, counters=[DOOM])
    cast.ana.does("sheet-edit", brann, "counters", name="Dread")
    assert_unaware(*pages_of(cast))
    cast.ana.does("sheet-edit", brann, "counters", name="Doom")
    assert cast.sheet(brann).counters["doom"] == DOOM
    assert "Grim" not in cast.ana.read("sheet", brann)


@pytest.mark.parametrize("is_item_secret", [False, True])
def test_its_new_name_reaches_sheets_unseen(cast, items, is_item_secret):
    cast.campaign.items.filter(pk=items[0].pk).update(secret=is_item_secret)
    hold(cast, cast.fighter, counters=[DOOM], gear=[IDOL])
    hold(cast, cast.mage, gear=[IDOL])
    secret = {"secret": "on"} if is_item_secret else {}
    cast.rm.does("item-edit", "counter", items[0], name="Grim fate", seen_by="rm", **secret)
    assert cast.sheet(cast.fighter).counters["doom"].name == "Grim fate"
    for each in (cast.fighter, cast.mage):
        assert "1d4 + Grim fate, raises Grim fate" in cast.sheet(each).gear["idol"].terms
    assert_unaware(*pages_of(cast), cast.ben.read("history"))
