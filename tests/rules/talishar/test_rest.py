import pytest

from rules.clock import HOUR
from rules.refusal import Objection, Refusal
from rules.talishar import rest
from tests.rules.talishar.cast import changed, level, person, rolling, seeded, xp

RAGNOR = person("Ragnor", physical=(4, 12))


def sleep(actor, faces, **house):
    with rolling(*faces, **house) as context:
        outcome = rest.rest(context, [actor])
    cns = [roll.numbers["CN"] for roll in outcome.report().rolls]
    return outcome.latest(actor), (cns, level(outcome, actor), sum(n for *_, n in xp(outcome)))


def test_physical_4_of_12_rests():
    ragnor, first = sleep(RAGNOR, [6, 6, 2, 2, 2])
    assert first == ([12], 9, 26)
    assert sleep(ragnor, [6, 2] + [2] * 8)[1] == ([7], 12, 16)
    assert sleep(RAGNOR, [2] * 4)[1] == ([12], 7, 0)


def test_the_same_with_a_third():
    ragnor, first = sleep(RAGNOR, [6, 6, 2, 2, 2], rest_divisor=3)
    assert first == ([12], 10, 26)
    assert sleep(ragnor, [6] * 10, rest_divisor=3)[1] == ([6], 12, 14)
    assert sleep(ragnor, [2] * 10, rest_divisor=3)[1] == ([6], 12, 0)


@pytest.mark.parametrize("faces", [[6, 6], [2, 2]])
def test_even_the_frail_regain_a_level(faces):
    assert sleep(person(physical=(2, 4)), faces)[1][1] == 3


def test_at_0_or_below_there_are_no_dice_but_some_healing():
    assert sleep(person(physical=(-2, 12)), [])[1] == ([], 1, 0)


def test_the_dead_do_not_heal():
    assert sleep(changed(person(physical=(-9, 12)), dead=True), [])[1] == ([], -9, 0)


def test_a_mortal_wound_waits_for_the_rm():
    with pytest.raises(Objection, match="mortal wound"):
        sleep(person(physical=(-9, 12)), [])


def test_a_party_takes_eight_hours_and_each_lowered_attribute_rolls():
    party = [person("A", physical=(1, 3), perception=(2, 9)), *map(person, "BCD")]
    with rolling(2, 2, 2) as context:
        outcome = rest.rest(context, party)
    assert [roll.subject for roll in outcome.report().rolls] == ["Physical", "Perception"]
    assert (outcome.title, outcome.seconds) == ("A, B, C and D rest", 8 * HOUR)


def test_an_interrupted_rest_passes_time_and_heals_nothing():
    outcome = rest.interrupted([RAGNOR], 3)
    assert (outcome.seconds, outcome.actors) == (3 * HOUR, {})


def test_resting_until_healed_takes_as_long_as_the_slowest():
    outcome = rest.rest_until_healed(seeded(), [RAGNOR, person(mental=(-1, 5))])
    assert outcome.seconds == 6 * 8 * HOUR
    assert [actor.sheet.hurt for actor in outcome.actors.values()] == [False, False]


def test_resting_until_healed_has_an_end():
    lost = person(perception=(-500, 5))
    outcome = rest.rest_until_healed(seeded(), [lost])
    assert level(outcome, lost, "perception") == -500 + rest.MAX_RESTS
    with pytest.raises(Refusal, match="anything to heal"):
        rest.rest_until_healed(seeded(), [person()])


def test_a_failed_rest_says_why_it_heals():
    with rolling(2, 2, 2, 2) as context:
        [roll] = rest.rest(context, [RAGNOR]).report().rolls
    assert roll.arithmetic.endswith("failure, which heals only the minimum")
