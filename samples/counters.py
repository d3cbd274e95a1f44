"""A sample's counters: the party's luck, a clock that the RM hides, and a challenge."""

from characters.edits import AddToSheet
from journal.counters import AddCounter
from play.counters.challenges import StartChallenge
from play.saved_rolls import KeepRoll
from rules.challenges import Terms
from rules.counters import COUNTER, Counter
from samples.stage import Stage

FOOD = Counter(name="Days of food", value=5, most=7, drift=-1, reminds=True)
PLAN = Counter(
    name="The lamp-keeper's plan",
    value=2,
    most=6,
    drawn="clock",
    drift=1,
    seen_by="rm",
    reminds=True,
)


def start_challenge(stage: Stage) -> None:
    """The rolls that are called for on the way fill it."""
    terms = Terms(name="Reaching the tower unseen", successes=6, failures=4)
    stage.send(stage.rm, StartChallenge(terms))


def hand_out(stage: Stage) -> None:
    if "luck" in stage.shelves.get(COUNTER, ()):
        for key in stage.party:
            stage.send(stage.rm, AddToSheet(key, "counters", "luck"))
        player = stage.players[0]
        stage.send(player, KeepRoll(stage.hero(player), "A lucky guess", "2d6 + Luck"))
    for counter in (FOOD, PLAN):
        stage.send(stage.rm, AddCounter(counter))
