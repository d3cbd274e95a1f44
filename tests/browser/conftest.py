import pytest

from tests.browser.seats import Seats


@pytest.fixture
def seats(browser, server, transactional_db):
    """Opens a browser for each person, and fails the test if any console showed an error."""
    opened = Seats(browser, server)
    yield opened
    opened.close()
    assert opened.errors == []
