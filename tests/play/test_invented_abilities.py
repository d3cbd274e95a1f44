"""Abilities made up at random can be undone and ruled on, and keep a creature's secrets."""

import random
import re

import pytest
from msgspec import structs

from campaigns.game import ABILITY, GAMES
from campaigns.log.cards import may_overrule
from campaigns.viewer import Viewer
from play import rulings
from play.abilities import UseAbility
from play.combat.rounds import CreaturesAct
from rules.counters import Counter
from rules.resistances import Resistances
from rules.sheets import Nature
from tests.play.brawl import AS_A_HIT, AS_A_MISS, HIT, MISS, Brawl
from tests.rules.abilities.invented import invent, traits
from tests.rules.things import blow, refs

SEEDS = [1, 2, *(pytest.param(seed, marks=pytest.mark.drill) for seed in range(3, 13))]
MOVES = 6
IT = "ability:it"
FACES = (1, 2, 3)  # Of every other die. A d4 that always showed 4 would explode for ever.


def endow(brawl, rng, name, rolls=("attack", "save", "none"), called="It"):
    """One new ability, which is also their routine, and new traits."""
    kind = GAMES[brawl.game].kind(ABILITY).record
    resistances = Resistances(**{how: refs(*kinds) for how, kinds in traits(rng).items()})
    brawl.edit(
        name,
        abilities={"it": kind(name=called, key="it", **invent(rng, rolls).fields)},
        nature=Nature(actions=rng.randint(1, 2), routine=(IT,), resistances=resistances),
        counters={"luck": Counter(name="Luck")},
    )


def a_brawl(game, seed):
    rng = random.Random(f"{game} {seed}")
    return Brawl(game, "".join(rng.sample("abxy", 4)), at_once=bool(seed % 2)), rng


def turns(brawl, rng, rolls=("attack", "save", "none")):
    """Yields whose turn it is, newly endowed, and the command that uses their ability."""
    for _ in range(MOVES):
        alive = [name for name in "abxy" if not brawl.row(name).condition.gone]
        if not brawl.turn and any(brawl.row(name).condition.able for name in alive):
            brawl.new_round()
        if not (name := brawl.turn) or len(alive) < 2:
            return
        endow(brawl, rng, name, rolls)
        ability, others = (
            brawl.row(name).sheet.ability(IT),
            [each for each in alive if each != name],
        )
        targets = rng.sample(others, 1 if rolls == ["attack"] else rng.randint(1, len(others)))
        if ability.roll == "attack":
            yield name, structs.replace(brawl.attack(name, targets), action=IT)
        else:
            keys = [brawl.keys[each] for each in (targets if ability.touches_targets else [name])]
            yield name, UseAbility(brawl.keys[name], IT, keys)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_each_use_and_each_ruling_on_it_is_undone_whole(db, game, seed):
    (brawl, rng), ruled = a_brawl(game, seed), 0
    for name, move in turns(brawl, rng):
        command = CreaturesAct() if name in "xy" and rng.random() < 0.5 else move
        before, start = brawl.state(), brawl.cast.campaign.length
        played = command, rng.choice([MISS, HIT[game]]), rng.choice(FACES)
        brawl.send(*played)
        assert brawl.state() != before
        brawl.undo_since(start)
        assert brawl.state() == before

        brawl.send(*played)
        entry, after = brawl.cast.campaign.entries.as_they_stand().latest("number"), brawl.state()
        found = rulings.alternatives(game, entry)
        options = [f"{n}:{result}" if n else result for n in found for result in found[n]]
        if options and may_overrule(Viewer(brawl.rm.member), entry):
            brawl.rule(entry, rng.choice(options))
            brawl.undo(entry.sequels.get(kind="ruling"))
            assert brawl.state() == after
            ruled += 1
    assert ruled


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", GAMES)
def test_a_ruled_attack_is_as_good_as_a_rolled_one(db, game, seed):
    (brawl, rng), compared = a_brawl(game, seed), 0
    for _, move in turns(brawl, rng, ["attack"]):
        hit = (15,) if game == "talislanta" else HIT[game]
        results = [(hit, AS_A_HIT[game]), ((2,) if game == "talislanta" else MISS, AS_A_MISS[game])]
        (wanted, _), (thrown, _) = rng.sample(results, 2)
        start, face = brawl.cast.campaign.length, rng.choice(FACES)
        rolled, expected = brawl.send(move, wanted, face), brawl.state()
        brawl.undo_since(start)
        entry = brawl.send(move, thrown, face)
        result = rolled.report.basis["row"] if game == "talislanta" else dict(results)[wanted]
        if result in GAMES[game].alternatives(entry.report):
            brawl.rule(entry, result, face)
            assert brawl.state() == expected
            compared += 1
    assert compared


@pytest.mark.parametrize("seed", SEEDS[:1] + SEEDS[2:])
@pytest.mark.parametrize("game", GAMES)
def test_a_player_learns_nothing_of_a_creatures_traits(db, game, seed):
    brawl, rng = a_brawl(game, seed)
    ana, hero = brawl.cast.ana, brawl.keys["a"]
    for _, move in turns(brawl, rng):
        brawl.send(move, HIT[game], rng.choice(FACES))
    endow(brawl, rng, "a", ["attack"])

    def odds():
        aimed = {"action": IT, "targets": brawl.keys["x"], "preview": ""}
        page = ana.get(f"{game}-attack", hero, **aimed).content.decode()
        return re.sub(r'name="(once|csrfmiddlewaretoken)" value="[^"]*"', "", page)

    before = odds()
    endow(brawl, rng, "x", called="Xyzzy")
    assert odds() == before
    seen = "".join(ana.get(page).content.decode() for page in ("table", "history"))
    foes = "|".join(brawl.row(name).name for name in "xy")
    assert "Xyzzy" not in seen
    assert not re.search(rf"({foes})(:| resists \w| is weak to| is immune to)(?! It hums)", seen)


@pytest.mark.parametrize("game", GAMES)
def test_a_fallen_creature_can_burst_out_of_turn(db, game):
    brawl = Brawl(game, "aybx")
    burst = GAMES[game].kind(ABILITY).record(name="It", roll="none", free=True, results=blow(1))
    brawl.edit("x", abilities={"it": burst})
    brawl.weaken("x", 0)
    health = brawl.health("a")
    brawl.rm.does("use", brawl.keys["x"], query=f"thing={IT}", target=brawl.keys["a"])
    assert (brawl.health("a"), brawl.turn) == (health - 1, "a")
