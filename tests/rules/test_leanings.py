"""What helps and what harms is read from numbers, and never from names."""

import pytest

from rules.abilities.leanings import Leaning, leaning
from rules.effects import Effect
from rules.talishar.items import Power
from rules.talishar.powers import leaning_of
from rules.terrisi.items import Gear, Spell, TerrisiEffect

HELPS, HARMS, EITHER, NEITHER = Leaning.HELPS, Leaning.HARMS, Leaning.EITHER, Leaning.NEITHER
GOOD, BAD = Effect(name="Doomed", attack=1), Effect(name="Blessed", damage=1)
KNOWN = {effect.key: effect for effect in (GOOD, BAD)}


@pytest.mark.parametrize(
    ("numbers", "laid", "lifted"),
    [
        *(({name: 1}, HELPS, HARMS) for name in ("healing", "protection", "checks", "percent")),
        *(({name: -1}, HARMS, HELPS) for name in ("attack", "defence", "initiative", "percent")),
        ({"damage": 1}, HARMS, HELPS),
        ({"stops": True}, HARMS, HELPS),
        ({"attack": 2, "defence": -2}, EITHER, EITHER),
        ({}, EITHER, EITHER),
    ],
)
def test_lifting_an_effect_leans_the_other_way_from_laying_it(numbers, laid, lifted):
    effect = TerrisiEffect(name="Odd", **numbers)
    known = {effect.key: effect}
    assert leaning(Gear(name="Vial", lays=effect.ref), known) is laid
    assert leaning(Gear(name="Vial", lifts=(effect.ref,)), known) is lifted


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ({}, NEITHER),
        ({"damage": 1, "lays": BAD.ref}, HARMS),
        ({"healing": 1, "lifts": (BAD.ref,)}, HELPS),
        ({"healing": 1, "lays": BAD.ref}, EITHER),
        ({"lays": GOOD.ref, "resisted": True}, EITHER),
        ({"healing": 1, "lays": Effect(name="Unknown").ref}, EITHER),
    ],
)
def test_all_that_a_spell_does_counts(numbers, expected):
    assert leaning(Spell(name="Spell", **numbers), KNOWN) is expected


def test_a_power_ignores_the_numbers_of_other_kinds():
    assert leaning_of(Power(name="Ward", effect="protect", damage=3), KNOWN) is HELPS
    assert leaning_of(Power(name="Bolt", effect="attack", healing=3), KNOWN) is HARMS
    assert leaning_of(Power(name="Omen", effect="narrated", lays=BAD.ref), KNOWN) is HARMS
