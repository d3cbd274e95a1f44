import pytest

from tests.mould import Mould
from tests.play.games import CASTS

BOSSES = {"talishar": "Bell-ringer troll", "talislanta": "Mire matriarch", "terrisi": "Barrow king"}


@pytest.fixture(scope="session", params=CASTS)
def mould(request, django_db_setup, django_db_blocker):
    return Mould(CASTS[request.param], django_db_blocker)


@pytest.fixture
def boss(cast):
    """The starter set's, as an item of the catalogue."""
    return cast.campaign.items.get(name=BOSSES[cast.campaign.game])
