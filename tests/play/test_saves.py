"""Players learn whether a foe resisted, and none of its numbers."""

import pytest

from campaigns.game import ABILITY, GAMES
from play import rulings
from play.abilities import UseAbility
from rules.abilities.results import Damage
from rules.report import Heading, Line
from tests.play.brawl import FOES, HIT, MISS, Brawl

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("game", FOES)
@pytest.mark.parametrize("kind", ["creature", "npc"])
def test_a_foes_save_shows_only_its_result(game, kind):
    brawl = Brawl(game, "axby")
    cast, foe = brawl.cast, brawl.row("x")
    cast.campaign.characters.filter(pk=foe.pk).update(kind=kind)
    record, hurts = GAMES[game].kind(ABILITY).record, (Damage(amount=1, when="failure"),)
    brawl.edit("a", abilities={"hex": record(name="Hex", roll="save", results=hurts)})
    use = UseAbility(brawl.keys["a"], "ability:hex", [foe.key])
    entry = brawl.send(use, HIT[game] if kind == "npc" else MISS)
    assert [roll.character for roll in entry.report.rolls] == [foe.key]
    [heading] = (p for p in entry.report.as_seen_with([]).parts if isinstance(p, Heading))
    assert heading.text == f"{foe.name} tries to resist"

    standing = cast.campaign.entries.as_they_stand().filter(pk=entry.pk)
    brawl.rule(entry, next(iter(rulings.alternatives(game, standing.get())[0])))
    for report in (entry.report, cast.last.report, standing.get().amounts_to):
        seen = report.as_seen_with([brawl.keys["a"]])
        assert not list(seen.rolls)
        assert not [p for p in seen.parts if isinstance(p, Line) and p.topic in ("xp", "level")]
    [roll] = entry.report.rolls
    assert roll.arithmetic not in cast.ana.read("history-export", "json")
