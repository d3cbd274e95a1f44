"""What the dialogs for using an ability say as they open."""

import pytest

from campaigns.game import ABILITY, GAMES
from rules.abilities.results import Inflict, Words
from rules.things import Ref
from tests.play.brawl import FOES, Brawl
from tests.rules.things import formula

pytestmark = [pytest.mark.django_db, pytest.mark.parametrize("game", FOES)]


def endowed(game, *results):
    brawl = Brawl(game, "xaby")
    ability = GAMES[game].kind(ABILITY).record(name="It", roll="none", results=results)
    brawl.edit("a", abilities={**brawl.row("a").sheet.abilities, "it": ability})
    return brawl


def test_it_says_at_once_that_it_is_not_their_turn(game):
    brawl = endowed(game, Words(text="Boo", to="user"))
    ana, hero = brawl.cast.ana, brawl.row("a")

    def warned():
        pages = ana.read("use", hero, thing="ability:it"), ana.read(f"{game}-attack", hero)
        return [f"It is not {hero.name}" in page for page in pages]

    assert warned() == [True, True]
    brawl.passes()
    assert warned() == [False, False]


@pytest.mark.parametrize(("amount", "said"), [("1", "1 round:"), ("1d4", "1d4 rounds:")])
def test_an_effect_is_described_by_the_time_that_it_is_given_for(game, amount, said):
    brawl = endowed(game, Inflict(effect=Ref(name="Poisoned"), amount=formula(amount)))
    assert f"Poisoned, {said}" in brawl.cast.ana.read("use", brawl.row("a"), thing="ability:it")
