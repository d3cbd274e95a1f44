"""Version 2's things, once upgraded, roll the dice that they rolled and leave the same sheets."""

import gzip
import json
from types import SimpleNamespace

import pytest
from msgspec import convert

from campaigns.log.changes import Change
from rules.terrisi.basis import Attack, basis_of
from rules.terrisi.combat import blow_of
from tests.releases.conftest import VERSION_2
from tests.releases.replaying import Play, after
from transfer.upgrades import abilities_v2

RECORDED = [
    json.loads(line)
    for line in gzip.decompress((VERSION_2 / "plays.jsonl.gz").read_bytes()).splitlines()
]


@pytest.fixture(scope="module", params=RECORDED, ids=lambda each: f"{each['game']}-{each['seed']}")
def play(request):
    return Play(request.param)


def commands(play):
    return [(number, entry) for number, entry in enumerate(play.entries) if "command" in entry]


def test_each_command_rolls_and_does_the_same(play):
    for number, entry in commands(play):
        cast, context = play.cast(play.states[number]), play.context(entry["seed"])
        outcome = play.run(context, cast, entry["command"])
        assert context.dice.rolled == entry["dice"]
        assert outcome.verdict == entry["facts"].get("verdict", "")
        assert play.seen(cast, outcome) == play.seen(play.cast(play.states[number + 1]))


def test_a_new_copy_of_a_creature_acts_as_an_old_one_did(play):
    first, cast = play.entries[0], play.cast(play.states[0]) | {"beast": play.spawned()}
    context = play.context(first["seed"])
    outcome = play.run(context, cast, first["command"])
    assert (outcome.title, context.dice.rolled) == (first["facts"]["title"], first["dice"])
    then, now = play.seen(play.cast(play.states[1])), play.seen(cast, outcome)
    assert (now["ann"], now["bob"]) == (then["ann"], then["bob"])
    assert now["beast"]["abilities"].keys() == then["beast"]["weapons"].keys()


def test_each_ruling_on_an_old_entry_does_the_same(play):
    for number, entry in commands(play):
        state, report = play.states[number + 1], play.report(number)
        cast = play.cast(state)
        assert entry["rulings"].keys() <= play.game.alternatives(report).keys()
        for result, then in entry["rulings"].items():
            outcome = play.game.overrule(report, cast, result, context := play.context(7))
            assert context.dice.rolled == then["dice"]
            assert play.seen(cast, outcome) == play.seen(play.cast(after(state, then["changes"])))


def test_each_undo_gives_the_sheets_as_they_were(play):
    rows = {key: SimpleNamespace(**row) for key, row in play.rows(play.states[-1]).items()}
    unlogged = {"nature": None}
    for entry, state in zip(play.log[::-1], play.states[-2::-1], strict=True):
        for change in convert(entry["changes"], list[Change]):
            change.revert(rows[change.key])
        for key, row in play.rows(state).items():
            assert rows[key].data | unlogged == row["data"] | unlogged


def test_a_hit_that_waits_is_the_one_that_its_entry_knows():
    play = Play(next(each for each in RECORDED if each["house"].get("wounding") == "gm"))
    waiting = [
        (blow_of(basis, shot), play.cast(play.states[number + 1])[landing.target].sheet.blows)
        for number, _ in commands(play)
        if isinstance(basis := basis_of(play.report(number)), Attack)
        for shot, landing in enumerate(basis.landings)
        if landing.waits
    ]
    assert waiting
    assert all(blow in blows for blow, blows in waiting)


def test_a_narrated_power_that_gave_an_effect_still_tells_its_description():
    ref = {"name": "Blessed", "key": "blessed"}
    old = {"name": "Hymn", "effect": "narrated", "description": "Bells.", "damage": 9, "lays": ref}
    assert abilities_v2.within("talishar", "", ["data", "powers", "hymn"], old)["results"] == [
        {"type": "inflict", "effect": ref},
        {"type": "words", "to": "user", "text": "Bells."},
    ]
