import pytest

from tests.cast import Cast
from tests.live.screens import Screen


@pytest.fixture
def cast(transactional_db):
    return Cast.talishar()


@pytest.fixture
def load(server):
    """`load(person)` gives their table, loaded and not yet connected."""
    screens = []

    def load(person, page="table", *args, query="", server=server):
        url = f"{server}{person.url(page, *args)}?{query}"
        screens.append(Screen(url, person.client.cookies["sessionid"].value))
        return screens[-1]

    yield load
    for screen in screens:
        screen.close()
