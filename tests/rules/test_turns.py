import msgspec
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from rules import turns
from rules.talishar.system import SYSTEM
from rules.turns import Combatant, Fight
from tests.rules.talishar.cast import BOLT, fight_between, person, rolling, seeded

ALL = {"a", "b", "c", "h"}
A, B, C = person("A"), person("B"), person("C")
H = structs.replace(person("H"), hidden=True)


def start(actors, *faces, **house):
    fight, cast = fight_between(actors, [])
    with rolling(*faces, **house) as context:
        return (*turns.new_round(SYSTEM, context, fight, cast), cast)


def abc():
    return start([A, B, C], 20, 10, 1)[0]


def seen(outcome):
    return [(roll.name, roll.subject) for roll in outcome.report().as_seen_with(()).rolls]


def test_nobody_has_a_turn_in_a_prepared_fight():
    assert fight_between([A], [B])[0].current(ALL) is None


def test_the_highest_total_goes_first():
    fight, outcome, _ = start([A, person("B", physical=15), C], 12, 8, 20)
    assert fight.order == ("c", "b", "a")
    assert [roll.arithmetic for roll in outcome.parts] == ["20", "8 + 5 = 13", "12"]


def test_the_declared_action_picks_the_modifier():
    mage = person("Mage", BOLT, physical=8, mental=15, magic=2)
    modifiers = [SYSTEM.initiative(mage.sheet, a) for a in ("power:bolt", "unarmed", "other")]
    assert modifiers == [5, -2, -2]


def test_a_tie_goes_to_the_higher_modifier():
    assert start([A, person("B", physical=12)], 14, 12)[0].order == ("b", "a")


def test_equal_modifiers_roll_off_until_they_differ_and_the_order_is_stored():
    fight, outcome, _ = start([A, B, C], 9, 9, 9, 5, 5, 11, 2, 3)
    assert msgspec.json.decode(msgspec.json.encode(fight), type=Fight).order == ("c", "b", "a")
    assert [name for name, subject in seen(outcome) if subject == "Roll-off"] == [*"ABCAB"]


def test_players_get_nothing_of_a_hidden_combatant_and_the_marker_still_reaches_b():
    fight, outcome, _ = start([A, H, B], 20, 10, 1)
    assert seen(outcome) == [("A", "Initiative"), ("B", "Initiative")]
    assert fight.after_turn("a", ALL).after_turn("h", ALL).current(ALL) == "b"


def test_a_roll_off_shows_just_as_it_would_without_the_hidden():
    assert seen(start([A, H], 9, 9, 1, 2)[1]) == [("A", "Initiative")]
    assert seen(start([A, H, B], 9, 9, 9, 3, 2, 1)[1]) == seen(start([A, B], 9, 9, 3, 1)[1])


def test_removing_an_earlier_combatant_does_not_move_the_turn():
    fight = abc().after_turn("a", ALL).without("a")
    assert fight.current(ALL) == "b"
    assert fight.after_turn("b", ALL).current(ALL) == "c"


def test_removing_the_last_on_its_turn_ends_the_round():
    assert abc().after_turn("a", ALL).after_turn("b", ALL).without("c").current(ALL) is None


def test_the_fallen_roll_no_initiative_and_go_last():
    fight, _, _ = start([person("A", physical=(0, 10)), B], 3)
    assert fight.order == ("b", "a")
    assert fight.combatants["a"].initiative is None


def test_waking_does_not_snatch_the_turn_back():
    fight = abc().after_turn("a", ALL - {"b"})
    assert fight.current(ALL) == "c"


def test_waking_in_time_keeps_the_turn():
    fight = abc().after_turn("a", ALL - {"c"}).after_turn("b", ALL)
    assert fight.current(ALL) == "c"


def test_initiative_is_rolled_every_round_or_once_by_house_rule():
    fight, _, cast = start([A, B], 20, 1)
    with rolling(1, 20) as context:
        assert turns.new_round(SYSTEM, context, fight, cast)[0].order == ("b", "a")
    with rolling(initiative="once") as context:
        second, _ = turns.new_round(SYSTEM, context, fight.after_turn("a", ALL), cast)
    assert (second.round, second.order, second.current(ALL)) == (2, ("a", "b"), "a")


def test_with_one_initiative_a_fallen_leader_is_passed_over():
    fight, _, cast = start([A, B], 20, 1)
    with rolling(initiative="once") as context:
        second, _ = turns.new_round(
            SYSTEM, context, fight, cast | {"a": person("A", mental=(0, 9))}
        )
    assert second.current(ALL) == "b"


def arriving(*faces):
    fight, _, cast = start([A, B], 15, 5)
    fight = fight.after_turn("a", ALL).joined("c", Combatant())
    with rolling(*faces) as context:
        return turns.arrive(SYSTEM, context, fight, cast | {"c": C}, "c")[0]


def test_a_newcomer_whose_place_has_passed_waits_for_the_next_round():
    fight = arriving(10)
    assert (fight.order, fight.current(ALL)) == (("a", "c", "b"), "b")
    assert fight.after_turn("b", ALL).current(ALL) is None


def test_a_newcomer_who_loses_a_roll_off_acts_afterwards():
    fight = arriving(5, 12, 3)
    assert fight.after_turn("b", ALL).current(ALL) == "c"


@settings(derandomize=True, database=None, deadline=None)
@given(st.integers(), st.lists(st.tuples(st.integers(0, 5), st.integers(-1, 6)), max_size=6))
def test_everyone_acts_once_a_round_however_the_order_is_shuffled(seed, moves):
    fight, cast = fight_between([person(str(n)) for n in range(6)], [])
    fight, _ = turns.new_round(SYSTEM, seeded(seed), fight, cast)
    totals = [fight.combatants[key].initiative for key in fight.order]
    assert totals == sorted(totals, reverse=True)
    acted = []
    while key := fight.current(cast):
        acted.append(key)
        fight = fight.after_turn(key, cast)
        if moves:
            who, where = moves.pop()
            fight = fight.placed(str(who), where)
    assert sorted(acted) == sorted(cast)
