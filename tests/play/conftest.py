import pytest


@pytest.fixture
def skirmish(cast, faces):
    """Round 1 of a fight, in the order Brann, Goblin 1, Goblin 2, Ilva."""
    cast.rm.does("fight-new", creature="goblin", number=2, verb="start")
    faces(15, 10, 20, 1)  # The goblins roll first, having been there first.
    cast.rm.does("round-new")
    cast.goblins = [cast.named("Goblin 1"), cast.named("Goblin 2")]
    return cast
