"""Ruling the last roll to a result leaves the table as rolling that result would have."""

import random

import pytest

from campaigns.game import GAMES
from games.talishar.combat import UsePower
from games.talislanta.combat import CastSpell as TalislantaCast
from games.terrisi.spells import CastSpell as TerrisiCast
from play.effects import LayEffect
from rules.talishar.items import Power
from rules.talislanta.items import Spell as TalislantaSpell
from rules.terrisi.items import Spell as TerrisiSpell
from rules.things import Ref
from tests.play.brawl import HIT, MISS, Brawl
from tests.rules.things import results

SEEDS = [1, 2, *(pytest.param(seed, marks=pytest.mark.drill) for seed in range(3, 21))]
EFFECTS = ["poisoned", "stunned", "bleeding", "blessed", "frightened"]
TURNS = 6


def spell(brawl, rng, caster, target):
    """One that heals or not, gives an effect and ends another."""
    given, ended = (key.title() for key in rng.sample(EFFECTS, 2))
    does = results(healing=rng.choice([0, 3]), gives=given, ends=[ended])
    terms = {"name": "Hex", "roll": "casting", "results": does}
    key, at = brawl.keys[caster], brawl.keys[target]
    if brawl.game == "talishar":
        brawl.edit(caster, powers={"hex": Power(**terms)})
        return UsePower(key, "power:hex", [at])
    if brawl.game == "talislanta":
        brawl.edit(caster, spells={"hex": TalislantaSpell(skill=Ref(name="Hexes"), **terms)})
        return TalislantaCast(key, "hex", [at])
    brawl.edit(caster, spells={"hex": TerrisiSpell(**terms)})
    return TerrisiCast(key, "hex", "public", [at])


def two_throws(game, rng):
    if game == "talislanta":
        return [(face,) for face in rng.sample([1, 5, 9, 13, 20], 2)]
    # In Terrisi the sixes run out part of the way through, so that some shots hit.
    return rng.sample([MISS, HIT[game], *([(6, 6, 6, 1)] if game == "terrisi" else [])], 2)


def ruling_for(game, report):
    """The ruling that names the result on this card."""
    basis, passed = report.basis, report.tone != "bad"
    if game == "talislanta":
        return basis["row"]
    if basis["type"] == "casting":
        return report.verdict
    if game == "terrisi":
        return f"hits-{sum(shot.get('succeeded', False) for shot in basis['landings'])}"
    if basis["type"] == "attack":
        return "hit" if passed else "miss"
    return basis["rollers"][0]["key"] if passed else "nobody"


def a_brawl(game, seed):
    rng = random.Random(f"{game} {seed}")
    brawl = Brawl(game, "".join(rng.sample("abxy", 4)), at_once=bool(seed % 2))
    for name in "abxy":
        brawl.arm(name, rng.choice(EFFECTS))
        brawl.weaken(name, rng.randint(1, brawl.health(name)))
    return brawl, rng


def living(brawl):
    return [name for name in "abxy" if not brawl.row(name).condition.gone]


def a_move(brawl, rng, *, spells):
    """An attack or a spell, now and then out of turn. None if nobody can make one."""
    if not brawl.turn or len(alive := living(brawl)) < 2:
        return None
    actor = brawl.turn if rng.random() < 0.85 else rng.choice(alive)
    if spells and rng.random() < 0.3:
        return spell(brawl, rng, actor, rng.choice(alive))
    others = [name for name in alive if name != actor]
    most = 1 if brawl.game == "talislanta" else len(others)
    return brawl.attack(actor, rng.sample(others, rng.randint(1, most)))


def rolls(brawl, rng):
    """Yields a move, the dice that are wanted, those that are thrown, and every other die."""
    for _ in range(TURNS):
        bearer, hidden = brawl.keys[rng.choice(living(brawl))], rng.random() < 0.2
        brawl.send(LayEffect([bearer], rng.choice(EFFECTS), hidden=hidden))
        if not brawl.turn and any(brawl.row(name).condition.able for name in "abxy"):
            brawl.new_round()
        if move := a_move(brawl, rng, spells=True):
            yield move, *two_throws(brawl.game, rng), rng.randint(1, 6)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_a_ruled_result_is_as_good_as_a_rolled_one(db, game, seed):
    (brawl, rng), compared = a_brawl(game, seed), 0
    for move, wanted, thrown, face in rolls(brawl, rng):
        before = brawl.state()
        rolled = brawl.send(move, wanted, face)
        expected = brawl.state()
        brawl.undo(rolled)
        assert brawl.state() == before

        entry, result = brawl.send(move, thrown, face), ruling_for(game, rolled.report)
        if result == ruling_for(game, entry.report):
            continue
        unruled = brawl.state()
        assert brawl.rule(entry, result, face) == []
        assert brawl.state() == expected
        compared += 1
        if rng.random() < 0.3:
            brawl.undo(entry.sequels.get(kind="ruling"))
            assert brawl.state() == unruled
    assert compared


# With odd seeds blows land at once. One that waits for the GM may change its place in the queue.
@pytest.mark.parametrize("seed", SEEDS[::2])
@pytest.mark.parametrize("game", GAMES)
def test_so_is_an_earlier_one_with_the_moves_that_the_ruling_lets_stand(db, game, seed):
    (brawl, rng), compared = a_brawl(game, seed), 0
    for move, wanted, thrown, face in rolls(brawl, rng):
        start = brawl.cast.campaign.length
        result = ruling_for(game, brawl.send(move, wanted, face).report)
        brawl.undo_since(start)
        entry = brawl.send(move, thrown, face)
        if result == ruling_for(game, entry.report):
            continue
        later = {}
        for _ in range(rng.randint(1, 3)):
            if next_move := a_move(brawl, rng, spells=False):
                played = next_move, rng.choice([MISS, HIT[game]]), rng.randint(1, 6)
                later[brawl.send(*played)] = played
        undone = brawl.rule(entry, result, face)
        ruled = brawl.state()

        brawl.undo_since(start)
        for played in [(move, wanted, face), *(later[e] for e in later if e not in undone)]:
            brawl.send(*played)
        assert ruled == brawl.state()
        compared += 1
    assert compared
