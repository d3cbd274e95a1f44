import gc

import pytest

from rules.dice import TypedDice
from tests.cast import Cast
from tests.mould import Mould

pytest_plugins = ["tests.selection", "tests.servers", "tests.notices.services"]
# As the server does. By default, a tenth of the run goes on looking for garbage.
gc.set_threshold(50_000)


@pytest.fixture(scope="session")
def mould(django_db_setup, django_db_blocker):
    """Talishar's, except in the folder of a game that has its own."""
    return Mould(Cast.talishar, django_db_blocker)


@pytest.fixture
def cast(request, mould, db):
    """A campaign with its RM, two players and their characters."""
    # A real server outlives the test, and must never meet one campaign's id twice.
    return mould.build() if "transactional_db" in request.fixturenames else mould.pour()


@pytest.fixture
def skirmish(cast, faces):
    """Round 1 of a fight, in the order Brann, Goblin 1, Goblin 2, Ilva."""
    cast.rm.does("fight-new", creature="goblin", number=2, verb="start")
    faces(15, 10, 20, 1)  # The goblins roll first, having been there first.
    cast.rm.does("round-new")
    cast.goblins = [cast.named("Goblin 1"), cast.named("Goblin 2")]
    return cast


@pytest.fixture
def faces(monkeypatch):
    """`faces(4, 1)` scripts the dice of the requests that follow. All of them must be rolled."""
    dice = ScriptedDice()

    def script(*values):
        monkeypatch.setattr("campaigns.commands.Dice", lambda: dice)
        dice.add(values)

    yield script
    dice.check_all_used()


class ScriptedDice(TypedDice):
    typed = False

    def __init__(self):
        super().__init__([])

    def add(self, values):
        self._faces.extend(values)
        self._given += len(values)
