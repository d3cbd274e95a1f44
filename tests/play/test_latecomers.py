"""Someone who joins a fight after their place in the round has lost no turn."""

from unittest import mock

import pytest

from tests.play.brawl import FOES, Brawl, Told

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("game", FOES)
def test_an_effect_waits_for_their_first_turn(game):
    brawl = Brawl(game)
    brawl.passes(4)
    with mock.patch("campaigns.commands.Dice", return_value=Told(*range(1, 21))):
        brawl.rm.does("fight-add", brawl.encounter, creature=FOES[game], number=1)
    [brawl.keys["z"]] = set(brawl.cast.fight.fight.order) - set(brawl.keys.values())
    brawl.rm.does("effects", who=brawl.keys["z"], words="Cursed", lasts="rounds", length=1)
    brawl.new_round()
    while brawl.turn != "z":
        brawl.passes()
    assert brawl.effects("z")
    brawl.passes()
    assert not brawl.effects("z")
