import random

import pytest

from campaigns.game import GAMES
from rules.dice import Dice
from tests.live.watching import Watch
from tests.play.games import CASTS
from tests.play.test_undo_property import MOVES, Moves, make
from tests.scenes.maps import change, lit
from tests.selection import talishar_and


@pytest.mark.parametrize("seed", [1, pytest.param(2, marks=pytest.mark.drill)])
@pytest.mark.parametrize("game", talishar_and(GAMES, pytest.mark.drill))
def test_screens_keep_up_with_an_evening_in_order_and_then_shuffled(db, monkeypatch, game, seed):
    rng = random.Random(seed)
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(rng.getrandbits(32)))
    cast = CASTS[game]()
    change(cast.rm, "token-new", scene := lit(cast.rm), who="party")
    watch, moves = Watch(cast, scene.key, monkeypatch, rng), MOVES[game](Moves(cast, rng))
    watch.catch_up()
    for move in moves + rng.sample(moves, len(moves) // 2):
        if make(cast, *move):
            watch.check(move[0])
    assert not watch.faults, "\n".join(watch.faults)
    assert watch.kinds[False] > len(moves) / 3
