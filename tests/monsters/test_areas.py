"""A roll against several targets shows the chance against each."""

import re

import pytest

from rules.abilities.model import Targets
from rules.abilities.results import Damage
from rules.terrisi.items import Spell
from tests.counters.helpers import hold
from tests.monsters.fights import hero_of, lead_with

AREA = {"name": "Blast", "targets": Targets(shape="cone"), "results": (Damage(amount=2),)}


@pytest.mark.parametrize("mould", ["talislanta", "terrisi"], indirect=True)
def test_each_target_has_a_chance(cast, boss):
    cast.rm.does("fight-new", creature=boss.thing, number=2, verb="start")
    lead_with(cast, hero := hero_of(cast))
    keys = [cast.named(f"{boss.name} {number}").key for number in (1, 2)]
    if cast.campaign.game == "terrisi":
        hold(cast, hero, spells=[Spell(**AREA)])
        page = cast.ana.read("terrisi-cast", hero, spell="blast", target=keys)
    else:
        hold(cast, hero, abilities=[type(hero.sheet.unarmed)(**AREA)])
        page = cast.ana.read("talislanta-attack", hero, action="ability:blast", targets=keys)
    assert re.findall(rf"<b>{boss.name} (\d)</b> <span>[\d.]+%", page) == ["1", "2"]
