"""What an effect tells the table, when it or its bearer is hidden."""

from msgspec import structs

from rules import effects, ticking
from rules.report import RM
from rules.talishar.system import SYSTEM
from tests.rules.talishar.cast import person
from tests.rules.test_effects import POISONED, STUNNED, Bout, bearing


def test_an_effect_laid_twice_is_hidden_only_if_it_was_hidden_both_times():
    for first, second in ((True, True), (True, False), (False, True)):
        actor = bearing(bearing(person("A"), POISONED, hidden=first), POISONED, hidden=second)
        assert effects.borne(actor.sheet)["poisoned"].hidden == (first and second)


def test_only_the_rm_hears_that_someone_hidden_loses_a_turn():
    bout = Bout()
    bout.round()
    bout.actors["b"] = structs.replace(bearing(bout.actors["b"], STUNNED), hidden=True)
    _, outcome = ticking.turn_moves(SYSTEM, bout.fight.after_turn("a", bout.actors), bout.actors)
    assert "B loses the turn: Stunned." in [part.text for part in outcome.parts]
    assert {part.seen_by for part in outcome.parts} == {RM}
