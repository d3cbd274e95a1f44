from functools import cache

import pytest

from tests.rules.abilities.arena import Arena

_arena = cache(Arena)


@pytest.fixture
def arena(request):
    return _arena(getattr(request, "param", "talishar"))
