import pytest

from rules.report import RM, Die, Line, Report, Roll
from tests.planting import write


@pytest.fixture
def climb(cast, faces):
    """Brann rolls his one die of Climbing at CN 6, and needs a 4 with his modifier of 2."""

    def roll(*script, by=cast.ana, **options):
        faces(*script)
        by.does("talishar-check", cast.fighter, track="skill:climbing", task=3, **options)
        return cast.last

    return roll


@pytest.fixture
def ambush(cast):
    """A public entry in which Ilva is hiding, with a line that only Brann's player may read."""
    roll = Roll("Ilva", "Stealth", (Die(6, (6,)),), "", cast.mage.key, True, 0.5, seen_by=RM)
    report = Report("Someone unseen strikes", parts=(roll, Line("Quince", "", cast.fighter.key)))
    both, rollers = [cast.mage.key, cast.fighter.key], {cast.mage.key: cast.ben.member.key}
    with write(cast.rm.member) as action:
        return action.log("attack", report, cast=both, shown=both[1:], rollers=rollers)
