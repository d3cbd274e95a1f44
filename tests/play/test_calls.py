"""The words for how hard a called roll is: their odds, and what the cards say."""

import re

import pytest

from rules.clock import DAY, HOUR, WEEK
from tests.play.games import CASTS

# For each game, something to roll and an exact number for it.
ROLLS = [
    ("talishar", {"track": "skill:climbing"}, {"task": "2"}),
    ("talislanta", {"ability": "PER"}, {"difficulty": "2"}),
    ("terrisi", {"what": "strength"}, {"needed": "2"}),
    ("terrisi", {"what": "skill:climbing"}, {"modifier": "10"}),
]


def chances(cast, **query):
    return re.findall(r'id="chance-\w+">([^<]*)', cast.rm.read("call", **query))


@pytest.mark.parametrize(("game", "what", "exact"), ROLLS)
def test_a_word_has_its_own_odds_and_is_on_every_card(db, game, what, exact):
    cast = CASTS[game]()
    hero = cast.ana.member.characters.get()
    assert chances(cast, **what, **exact, degree="") == chances(cast, **what)
    assert len(set(chances(cast, **what))) > 2

    cast.rm.does("call", **what, degree="easy", who=hero.key)
    assert "(Easy) from" in cast.last.report.title
    assert "(Easy)" in cast.ana.read("table").partition('id="prompts"')[2]
    cast.ana.does("call-answer", cast.campaign.calls.get())
    assert cast.last.report.title.endswith("(Easy)")
    cast.rm.does("call", **what, degree="severe", who=hero.key, verb="secret")
    assert cast.last.report.title.endswith("(Severe)")
    cast.rm.does("call", **what, **exact, degree="easy", who=hero.key)
    assert "Easy" not in cast.last.report.title


def test_a_roll_that_has_no_difficulty_takes_no_word(db):
    cast = CASTS["terrisi"]()
    assert chances(cast, what="fate") == [""] * 5
    cast.rm.does("call", what="fate", degree="hard", who=cast.warrior.key)
    assert "Hard" not in cast.last.report.title


def test_a_word_is_instead_of_an_opponent(db):
    cast = CASTS["talislanta"]()
    assert chances(cast, opponent=cast.thief.key, degree="") == chances(cast)
    cast.rm.does("call", ability="PER", degree="fair", opponent=cast.thief.key, who=cast.guard.key)
    assert "PER, opposed from" in cast.last.report.title


def test_a_call_that_was_stored_without_a_word_still_opens(cast):
    cast.rm.does("call", track="physical", degree="hard", who=cast.fighter.key)
    call = cast.campaign.calls.get()
    del call.ask["degree"]
    call.save()
    assert "Physical at own level +2" in cast.ana.read("call-answer", call)


def test_the_clocks_card_counts_as_the_rm_did(cast):
    for sent, said in [
        ({"preset": WEEK}, "1 week"),
        ({"preset": 30 * DAY}, "30 days"),
        ({"amount": 36, "unit": HOUR}, "36 hours"),
        ({"amount": 14, "unit": DAY}, "14 days"),
        ({"amount": 2, "unit": WEEK}, "2 weeks"),
    ]:
        cast.rm.does("clock", **sent)
        assert f"moves on {said}, to" in cast.last.report.title
