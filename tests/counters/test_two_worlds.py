"""Before a roll, a player is sent the same whatever a secret counter stands at."""

import re

import pytest
from msgspec import structs

from campaigns.game import ABILITY, GAMES
from play.abilities import UseAbility
from rules.abilities.model import Targets
from rules.abilities.results import Damage, Healing
from rules.counters import Counter
from tests.counters.helpers import send
from tests.play.brawl import FOES, Brawl
from tests.rules.things import formula

pytestmark = pytest.mark.django_db

TAINT = Counter(name="Taint", value=0, most=40, seen_by="rm")
TOKENS = re.compile(r"[\w-]{32,}")  # Each page has its own, against forgery.


def tainted(text):
    return formula(text, counters=["Taint"])


def endowed(game):
    """Ana's hero has a weapon and an ability that the counter feeds, and a plain weapon."""
    brawl = Brawl(game, "axby")
    sheet, reach = brawl.row("a").sheet, Targets(number=tainted("1 + Taint"))
    [plain] = (sheet.weapons or sheet.abilities).values()
    hurts = (Damage(amount=tainted("Taint")),)
    fed = structs.replace(plain, key="fed", name="Fed", results=hurts, targets=reach)
    kind, heals = GAMES[game].kind(ABILITY).record, (Healing(amount=tainted("Taint + 1")),)
    mend = kind(name="Mend", roll="none", results=heals, targets=reach)
    shelves = {"weapons": {}, "abilities": {"mend": mend}}
    shelves["weapons" if sheet.weapons else "abilities"] |= {plain.key: plain, "fed": fed}
    brawl.edit("a", counters={"taint": TAINT}, **shelves)
    brawl.weaken("a", 1)
    return brawl


@pytest.mark.parametrize("game", FOES)
def test_dialogs_and_sheets_are_the_same(game):
    brawl = endowed(game)
    ana, hero = brawl.cast.ana, brawl.keys["a"]
    fed = next(action for action in brawl.row("a").sheet.offered if action.endswith(":fed"))

    def pages(value):
        brawl.edit("a", counters={"taint": TAINT.at(value)})
        read = [
            ana.read(f"{game}-attack", hero),
            ana.read(f"{game}-attack", hero, action=fed),
            ana.read("use", hero, thing="ability:mend"),
            *(ana.read(route, hero) for route in ("sheet", "stat-block", "character-export")),
            ana.read("table"),
        ]
        return [TOKENS.sub("", page).splitlines() for page in read]

    for low, high in zip(pages(0), pages(30), strict=True):
        assert low == high
    assert "31" in brawl.rm.read("use", hero, thing="ability:mend")


def test_a_secret_reach_is_learned_only_by_using_it():
    brawl = endowed("talishar")
    brawl.weaken("b", 1)
    both = [brawl.keys["a"], brawl.keys["b"]]
    send(brawl.cast.ana, UseAbility(both[0], "ability:mend", both))
    assert (brawl.health("a"), brawl.health("b")) == (2, 1)
