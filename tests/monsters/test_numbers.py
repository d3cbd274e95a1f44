"""Sheets, stat blocks and dialogs show a user's numbers, and never a secret counter's."""

from rules.abilities.model import Cost
from rules.abilities.results import Healing
from rules.counters import Charges, Counter
from tests.counters.helpers import hold
from tests.monsters.fights import hero_of
from tests.rules.things import formula

ESSENCE = Counter(name="Essence", value=1)
DOOM = Counter(name="Doom", value=77, most=99, seen_by="rm")


def give(cast, counter, /, **fields):
    hero = hero_of(cast)
    amount = formula(f"1d6 + {counter.name}", counters=[counter.name])
    mend = type(hero.sheet.unarmed)(
        name="Mend", roll="none", results=(Healing(amount=amount),), **fields
    )
    hold(cast, hero, abilities=[mend], counters=[counter])
    return hero


def test_a_dialog_says_what_it_does_and_costs_now(cast):
    charges = Charges(name="Charges", value=4, most=5, drift=1)
    hero = give(cast, ESSENCE, cost=Cost(counter=ESSENCE.ref, points=3), counter=charges)
    dialog = cast.ana.read("use", hero, thing="ability:mend")
    assert "5 uses (4 left)" in dialog
    assert "costs 3 of your 1 Essence" in dialog
    assert "has too little Essence left" in dialog
    for page in (dialog, cast.ana.read("sheet", hero), cast.rm.read("stat-block", hero)):
        assert "Heals 1d6 + 1" in page
        assert "regains 1 of its charges every day" in page


def test_a_secret_counter_is_worked_out_only_for_the_rm(cast):
    hero = give(cast, DOOM, cost=Cost(counter=DOOM.ref, points=90))
    dialog = cast.ana.read("use", hero, thing="ability:mend")
    assert "Heals 1d6 + ?" in cast.ana.read("sheet", hero)
    assert "Heals 1d6 + ?" in dialog
    assert not [said for said in ("Doom", "too little", "cannot use") if said in dialog]
    assert "Heals 1d6 + 77" in cast.rm.read("use", hero, thing="ability:mend")
