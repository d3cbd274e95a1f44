import pytest

from campaigns import snapshots
from campaigns.viewer import Viewer
from play.calls import AnswerCall, CallForRoll
from play.consequences.calls import CallWithResults
from play.consequences.harm import Harm
from play.counters import scores
from play.live.panels.challenges import challenge_rows
from play.table import TableState
from rules.challenges import results_of
from rules.report import Report
from talishar_site.benchmark.sweep.forms import Filled
from tests.archive.files import exported, imported
from tests.counters.helpers import send, shared, undo_last
from tests.play.games import CASTS

ASK = {"track": "skill:climbing", "task": {"level": 2, "relative": False}}


class Chase:
    def __init__(self, cast, faces):
        self.cast, self.faces = cast, faces
        cast.rm.does("challenge-new", name="The chase")
        self.key = cast.campaign.challenges.get().key

    def roll(self, succeeds, secret=False):
        """Brann's Climbing check, whose entry is returned."""
        self.faces(6 if succeeds else 1)
        who = [self.cast.named("Brann").key]
        calls = send(self.cast.rm, CallForRoll(ASK, who, secret=secret, challenge=self.key))
        for call in calls:
            send(self.cast.ana, AnswerCall(call.key))
        return self.cast.last

    def score(self, person):
        viewer = Viewer(self.cast.campaign.members.get(pk=person.member.pk))
        rows = challenge_rows(viewer, TableState(viewer.campaign))
        return [
            (w.successes.value, w.failures.value, w.result) for w, *_ in (r.facts for r in rows)
        ]


@pytest.fixture
def chase(cast, faces):
    return Chase(cast, faces)


def test_a_ruling_turns_a_lost_challenge_into_a_won_one(cast, chase):
    for succeeds in (True, False, True, True, False, True):
        chase.roll(succeeds)
    last = chase.roll(False)
    assert chase.score(cast.ana) == [(4, 3, "lost")]
    cast.rm.does("overrule", last, result=cast.fighter.key)
    assert chase.score(cast.ana) == [(5, 2, "won")]
    undo_last(cast.rm, cast)
    assert chase.score(cast.ana) == [(4, 3, "lost")]
    cast.rm.does("challenge-put-away", chase.key)
    assert chase.score(cast.ana) == []
    assert "The chase is lost, at 4 and 3." in cast.ana.read("table")


def test_rolls_count_in_order_until_a_side_is_full(cast, chase):
    cast.rm.does("challenge-edit", chase.key, failures=1)
    failure = chase.roll(False)
    cast.rm.does("challenge-edit", chase.key, successes=1)
    chase.roll(True)
    assert chase.score(cast.ana) == [(0, 1, "lost")]
    cast.rm.does("undo", failure)
    assert chase.score(cast.ana) == [(1, 0, "won")]


def test_a_secret_roll_moves_nothing_for_players_until_it_is_revealed(cast, chase):
    before = cast.ana.get("updates").json()["panels"]
    secret = chase.roll(False, secret=True)
    assert cast.ana.get("updates").json()["panels"] == before
    assert chase.score(cast.rm) == [(0, 1, "")]
    assert "players see 0 and 0" in cast.rm.read("table")
    cast.rm.does("reveal", secret)
    assert chase.score(cast.ana) == chase.score(cast.rm) == [(0, 1, "")]
    cast.rm.does("overrule", secret, result=cast.fighter.key)
    assert chase.score(cast.ana) == [(1, 0, "")]


def test_only_called_rolls_count_and_none_while_it_is_paused(cast, chase, faces):
    faces(6)
    cast.ana.does("talishar-check", cast.named("Brann"), track="skill:climbing", task="2")
    cast.rm.does("challenge-pause", chase.key)
    chase.roll(True)
    cast.rm.does("challenge-pause", chase.key, resume="on")
    chase.roll(False)
    assert chase.score(cast.ana) == [(0, 1, "")]
    cast.rm.does("challenge-score", chase.key)
    assert chase.score(cast.ana) == [(1, 1, "")]
    undo_last(cast.rm, cast)
    assert chase.score(cast.ana) == [(0, 1, "")]


def test_a_secret_challenge_is_never_sent_to_a_player(cast):
    cast.rm.does("challenge-new", name="The tail", secret="on")
    challenge = cast.campaign.challenges.get()
    cast.rm.does("challenge-score", challenge)
    cast.rm.does("challenge-pause", challenge)
    assert "The tail" in cast.rm.read("table")
    [call] = send(cast.rm, CallForRoll({"track": "physical"}, [cast.fighter.key]))
    send(cast.ana, AnswerCall(call.key))
    seen = cast.ana.read("table") + cast.ana.read("history")
    seen += cast.ana.read("history-export", "json")
    assert "The tail" not in seen
    assert challenge.key not in seen


@pytest.mark.parametrize(("tone", "results"), [("mixed", [True]), ("bad", [False]), ("", [])])
def test_a_partial_success_is_a_success(tone, results):
    assert results_of(Report("", tone=tone)) == results


def test_each_save_of_a_call_with_results_counts_as_it_stands(cast, chase, faces):
    faces(6, 1)
    cast.rm.does("sheet-add", cast.mage, "skills", item="climbing")
    send(cast.rm, CallWithResults(ASK, [cast.fighter.key, cast.mage.key], Harm(damage=1)))
    card = cast.last
    assert chase.score(cast.ana) == [(1, 1, "")]
    cast.rm.does("overrule", card, result=f"{cast.mage.key}@{cast.mage.key}")
    assert chase.score(cast.ana) == [(2, 0, "")]


def test_a_roll_adds_to_the_score_without_a_query(cast, chase, django_assert_num_queries):
    chase.roll(True)
    chase.score(cast.ana)
    chase.roll(False)
    [challenge] = TableState(snapshots.campaign_now(cast.campaign.pk)).challenges
    with django_assert_num_queries(0):
        assert scores.tally(challenge, with_hidden=False) == (1, 1, "")


def test_an_archive_keeps_the_score_and_the_counters(cast, chase):
    chase.roll(True)
    cast.rm.does("overrule", chase.roll(False), result=cast.fighter.key)
    cast.rm.does("challenge-score", chase.key, failure="on")
    cast.rm.does("counter-move", shared(cast, "The guild", value=2, reminds=True), by=1)
    rm = imported(cast.rm, exported(cast.rm))
    [challenge] = TableState(rm.member.campaign).challenges
    assert scores.tally(challenge, with_hidden=False) == (2, 1, "")
    assert "Lower The guild" in rm.read("table")


@pytest.mark.parametrize(
    ("game", "call", "rolls"),
    [
        # On the Action Table, 8 and a small attribute make a partial success.
        ("talislanta", {"ability": "PER"}, [[8], [1]]),
        ("terrisi", {"what": "skill:stealth", "modifier": 20}, [[1, 1], [9, 9]]),
    ],
)
def test_the_other_games_rolls_count(db, faces, game, call, rolls):
    cast = CASTS[game]()
    chase, hero = Chase(cast, faces), cast.ben.member.characters.get()
    for dice in rolls:
        cast.rm.does("call", who=hero.key, **call)
        faces(*dice)
        cast.ben.does("call-answer", cast.campaign.calls.waiting().get())
    assert chase.score(cast.ana) == [(1, 1, "")]


def test_a_roll_counts_only_for_the_challenge_that_it_was_called_for(cast, chase, faces):
    cast.rm.does("challenge-new", name="The bridge", successes=1, failures=1)
    bridge = cast.campaign.challenges.last()

    def called(**chosen):
        form = Filled(cast.rm.get("call").text).values
        cast.rm.does("call", **form | {"track": ASK["track"], "who": cast.fighter.key} | chosen)
        faces(6)
        cast.ana.does("call-answer", cast.campaign.calls.waiting().get())
        return *form["challenge"], [w[0] + w[1] for w in chase.score(cast.ana)]

    assert called(challenge="none") == (bridge.key, [0, 0])
    assert called(challenge=chase.key) == (bridge.key, [1, 0])
    assert called() == (bridge.key, [1, 1])
    assert called() == (chase.key, [2, 1])


def test_only_the_newest_decided_challenge_shows(cast):
    for name in ("The tower", "The bridge"):
        cast.rm.does("challenge-new", name=name, successes=1)
        cast.rm.does("challenge-score", last := cast.campaign.challenges.last())
    assert cast.ana.read("table").count("challenge decided") == 1
    cast.rm.does("challenge-put-away", last)
    assert 'role="group" aria-label="The tower"' in cast.rm.read("table")
