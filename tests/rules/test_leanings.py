"""What helps and what harms is read from numbers, and never from names."""

import pytest

from rules.abilities.leanings import Leaning, leaning
from rules.abilities.results import Ward
from rules.effects import Effect
from rules.talishar.items import Power
from rules.terrisi.items import Gear, Spell, TerrisiEffect
from tests.rules.things import results

HELPS, HARMS, EITHER, NEITHER = Leaning.HELPS, Leaning.HARMS, Leaning.EITHER, Leaning.NEITHER
GOOD, BAD = Effect(name="Doomed", attack=1), Effect(name="Blessed", damage=1)
KNOWN = {effect.key: effect for effect in (GOOD, BAD)}


@pytest.mark.parametrize(
    ("numbers", "given", "ended"),
    [
        *(({name: 1}, HELPS, HARMS) for name in ("healing", "protection", "checks", "percent")),
        *(({name: -1}, HARMS, HELPS) for name in ("attack", "defence", "initiative", "percent")),
        ({"damage": 1}, HARMS, HELPS),
        ({"stops": True}, HARMS, HELPS),
        ({"attack": 2, "defence": -2}, EITHER, EITHER),
        ({}, EITHER, EITHER),
    ],
)
def test_ending_an_effect_leans_the_other_way_from_giving_it(numbers, given, ended):
    effect = TerrisiEffect(name="Odd", **numbers)
    known = {effect.key: effect}
    assert leaning(Gear(name="Vial", results=results(gives="Odd")), known) is given
    assert leaning(Gear(name="Vial", results=results(ends=["Odd"])), known) is ended


@pytest.mark.parametrize(
    ("numbers", "expected"),
    [
        ({}, NEITHER),
        ({"results": results(damage=1, gives=BAD.name)}, HARMS),
        ({"results": results(healing=1, ends=[BAD.name])}, HELPS),
        ({"results": results(healing=1, gives=BAD.name)}, EITHER),
        ({"results": results(gives=GOOD.name), "resisted": True}, EITHER),
        ({"results": results(healing=1, gives="Unknown")}, EITHER),
    ],
)
def test_all_that_a_spell_does_counts(numbers, expected):
    assert leaning(Spell(name="Spell", **numbers), KNOWN) is expected


def test_an_attack_harms_and_any_other_power_leans_as_its_results_do():
    assert leaning(Power(name="Ward", roll="casting", results=(Ward(amount=3),)), KNOWN) is HELPS
    assert leaning(Power(name="Bolt", roll="attack", results=results(healing=3)), KNOWN) is HARMS
    assert (
        leaning(Power(name="Omen", roll="casting", results=results(gives=BAD.name)), KNOWN) is HARMS
    )
