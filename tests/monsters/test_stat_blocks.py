import pytest

from campaigns.game import CREATURE, GAMES
from campaigns.viewer import Viewer
from characters import catalogue, stat_blocks
from common import jinja
from tests.cast import Cast


@pytest.mark.parametrize("game", GAMES)
def test_every_starter_creature_has_a_stat_block(db, game):
    rm = Viewer(Cast(game, game).rm.member)
    for creature in catalogue.shelves(rm)[CREATURE].values():
        block = stat_blocks.of_creature(rm, creature)
        html = jinja.macro("characters/stat_block.jinja#stat_block", block)
        assert all(ability.terms in html for ability in creature.abilities)
