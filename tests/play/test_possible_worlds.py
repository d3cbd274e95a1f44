"""After any actions, rulings and undos, in any order, every invariant of each game holds."""

import random
from collections import Counter

import pytest

from campaigns.game import GAMES
from campaigns.log import undo
from campaigns.log.cards import may_overrule
from campaigns.viewer import Viewer
from characters.models import XpEntry
from play import rulings
from rules.clock import DAY, WEEK
from rules.dice import Dice
from tests.play.games import CASTS
from tests.play.test_undo_property import MOVES, Moves, make
from tests.selection import talishar_and

SEEDS = [1, *(pytest.param(seed, marks=pytest.mark.drill) for seed in range(2, 9))]
RECENT = 8


def talishar(sheet, clock):
    assert all(a.current <= a.full for a in sheet.attributes.values())
    if sheet.dead:
        assert any(a.current <= a.fatal_level for a in sheet.vital_attributes)
        assert sheet.course is None
    if (course := sheet.course) and course.ends is not None:
        assert clock < course.ends <= clock + course.level * WEEK + course.missed * DAY


def talislanta(sheet, clock):
    assert 0 <= sheet.hit_points.current <= (0 if sheet.dead else sheet.hit_points.full)
    assert all(when <= clock for when in sheet.improved.values())
    for key, study in sheet.studies.items():
        assert key not in sheet.skills
        assert sheet.dead or clock < study.ends <= clock + study.skill.weeks * WEEK


def terrisi(sheet, clock):
    assert not (sheet.dead and sheet.blows)
    assert sheet.fate.evil or not (sheet.fate.offered or sheet.demon_spawn)


INVARIANTS = {"talishar": talishar, "talislanta": talislanta, "terrisi": terrisi}


def check_all(campaign):
    characters = {each.key: each for each in campaign.characters.existing()}
    logged = Counter()
    rows = XpEntry.objects.filter(character__campaign=campaign)
    for key, track, amount in rows.values_list("character__key", "track", "amount"):
        logged[key, track] += amount
    for key, character in characters.items():
        INVARIANTS[campaign.game](character.sheet, campaign.clock)
        if character.kind != "creature" and character.status != "draft":
            for name, track in campaign.system.tracks(character.sheet).items():
                assert logged[key, name] == track.xp >= 0
    fights = campaign.encounters.filter(void=False)
    assert [f.key for f in fights if f.status == "running"] == list(filter(None, [campaign.fight]))
    for fight in (each.fight for each in fights):
        assert set(fight.order) == fight.combatants.keys() <= characters.keys()
    assert {call.character.key for call in campaign.calls.waiting()} <= characters.keys()


def recent(cast, start):
    entries = cast.campaign.entries.filter(number__gt=start, undoable=True).as_they_stand()
    return list(entries.order_by("-number")[:RECENT])


def undo_something(cast, rng, start):
    if entries := recent(cast, start):
        chain = undo.chain(rng.choice(entries))
        cast.rm.does("undo", chain[0], through=chain[-1].key)
        return True
    return False


def rule_on_something(cast, rng, start):
    options = [
        (entry, step, result)
        for entry in recent(cast, start)
        if may_overrule(Viewer(cast.rm.member), entry)
        for step, results in rulings.alternatives(cast.campaign.game, entry).items()
        for result in results
    ]
    if not options:
        return False
    entry, step, result = rng.choice(options)
    through = [each.key for each in rulings.resting_on(entry, step, result)][-1:]
    result = f"{step}:{result}" if step else result
    answer = cast.rm.post("overrule", entry, result=result, through=through)
    assert answer.status_code in (204, 422)
    return answer.status_code == 204


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("game", talishar_and(GAMES, pytest.mark.drill))
def test_no_undo_or_ruling_leaves_an_impossible_world(db, monkeypatch, game, seed):
    rng = random.Random(seed)
    monkeypatch.setattr(
        "campaigns.models.tracked.get_random_string",
        lambda length, letters: "".join(rng.choices(letters, k=length)),
    )
    monkeypatch.setattr("campaigns.commands.Dice", lambda: Dice(rng.getrandbits(32)))
    cast = CASTS[game]()
    start, done = cast.campaign.length, Counter()
    for each in MOVES[game](Moves(cast, rng)):
        make(cast, *each)
        check_all(cast.campaign)
        for second_thought, chance in ((rule_on_something, 0.5), (undo_something, 0.3)):
            if rng.random() < chance:
                done[second_thought] += second_thought(cast, rng, start)
                check_all(cast.campaign)
    assert done[rule_on_something] > 0
    assert done[undo_something] > 0
