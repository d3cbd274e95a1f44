import pytest
from django.db import transaction

from campaigns.game import GAMES
from rules.dice import Dice
from tests.security.world import World
from tests.selection import talishar_and


@pytest.fixture(scope="module", params=talishar_and(GAMES, pytest.mark.slow))
def worlds(request, django_db_setup, django_db_blocker):
    """Two campaigns of one game. They are made once, and each test's changes are rolled back."""
    with django_db_blocker.unblock(), transaction.atomic(), pytest.MonkeyPatch.context() as patch:
        patch.setattr("campaigns.commands.Dice", lambda: Dice(seed=1))
        # The test client copies every template's context, which is slow and not needed here.
        patch.setattr("django.test.client.store_rendered_templates", lambda *args, **kw: None)
        elsewhere = World(request.param)
        elsewhere.rename_accounts()
        world = World(request.param)
        world.open_the_site(outsider=elsewhere.rm.client)
        yield world, elsewhere
        transaction.set_rollback(True)


@pytest.fixture
def world(worlds, db):
    return worlds[0]


@pytest.fixture
def elsewhere(worlds):
    return worlds[1]
