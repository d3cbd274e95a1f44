"""Ruling an invented ability to a result leaves every sheet as rolling that result would have."""

import random

import msgspec
import pytest

from rules.outcome import RuleContext
from rules.report import Report
from tests.rules.abilities.arena import Faces, bearing, every_game
from tests.rules.abilities.invented import EFFECTS, invent, traits
from tests.rules.things import blow

# For the roller's own dice. A Talishar attack that is ruled a hit counts one success.
GOOD = {"talishar": (5, 1), "talislanta": (15,), "terrisi": (5,)}
WAITING = {"talishar": {}, "talislanta": {"damage": "suggested"}, "terrisi": {"wounding": "gm"}}
AS_A_HIT = {"talishar": "hit", "talislanta": "FULL", "terrisi": "hits-1"}
AS_A_MISS = {"talishar": "miss", "talislanta": "FAILURE", "terrisi": "hits-0"}


def a_pair(arena, rng, roll):
    def fighter(name, *abilities):
        kind = rng.choice(["player", "creature"])
        one = arena.fighter(name, *abilities, armour=rng.randint(0, 2), kind=kind, **traits(rng))
        outcome = arena.use(arena.context(Faces(1)), scratcher(arena, rng), [one])
        return bearing(outcome.latest(one), arena.effects[rng.choice(EFFECTS[2:]).lower()])

    return fighter("Ann", arena.ability(**invent(rng, [roll]).fields)), fighter("Bo")


def scratcher(arena, rng):
    return arena.fighter("Cat", arena.ability(roll="none", results=blow(rng.randint(0, 4))))


def ruled(arena, outcome, cast, result, context):
    """The sheets after a ruling on the report as it is stored."""
    report = msgspec.json.decode(msgspec.json.encode(outcome.report()), type=Report)
    assert result in arena.rulings.alternatives(report)
    now = {each.key: outcome.latest(each) for each in cast}
    ruling = arena.rulings.overrule(report, now, result, context)
    return [ruling.latest(each).sheet for each in now.values()]


@every_game
@pytest.mark.parametrize("waits", [False, True])
def test_an_attack(arena, waits):
    for seed in range(150):
        rng = random.Random(seed)
        (ann, bo), face = a_pair(arena, rng, "attack"), rng.randint(1, 3)

        def context(*own, face=face):
            house = WAITING[arena.game] if waits else {}
            return arena.context(Faces(face), Faces(*own or [1]), **house)

        hit, miss = (arena.use(context(*own), ann, [bo]) for own in (GOOD[arena.game], [1]))
        for rolled, wanted, result in ((hit, miss, AS_A_MISS), (miss, hit, AS_A_HIT)):
            expected = [wanted.latest(each).sheet for each in (ann, bo)]
            assert ruled(arena, rolled, (ann, bo), result[arena.game], context()) == expected, seed


@every_game
def test_a_save(arena, monkeypatch):
    for seed in range(150):
        rng = random.Random(seed)
        (ann, bo), face = a_pair(arena, rng, "save"), rng.randint(1, 3)

        def saving(*own, face=face, ann=ann, bo=bo):
            monkeypatch.setattr(RuleContext, "own_dice", Faces(*own))
            return arena.use(arena.context(Faces(face)), ann, [bo])

        passed, failed = saving(*GOOD[arena.game]), saving(1 + (arena.game == "talislanta"))
        results = {"talishar": ("bo", "nobody"), "talislanta": ("FULL", "FAILURE")}
        to_pass, to_fail = results.get(arena.game, ("Success", "Failure"))
        for rolled, wanted, result in ((passed, failed, to_fail), (failed, passed, to_pass)):
            expected = [wanted.latest(each).sheet for each in (ann, bo)]
            context = arena.context(Faces(face))
            assert ruled(arena, rolled, (ann, bo), f"{result}@bo", context) == expected, seed
