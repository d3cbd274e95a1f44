"""How abilities read, on cards and before they are used."""

import pytest

from rules import formulas
from rules.abilities import using
from rules.abilities.model import Targets
from rules.abilities.odds import save_chance
from rules.abilities.results import Damage, Healing, Inflict
from rules.abilities.working import worked_out
from rules.effects import Effect
from rules.things import Ref
from tests.rules.abilities.arena import Faces, bearing, every_game, read_by
from tests.rules.things import formula, refs

BURN = (Damage(when="failure", amount=4, half=True),)
PASSING = {"talishar": 5, "talislanta": 15, "terrisi": 5}


def used(arena, face, *targets, results=BURN):
    wand = arena.ability(roll="save", results=results, targets=Targets(number=3))
    return arena.use(arena.context(Faces(face)), arena.fighter("Ann", wand), targets)


def ruled(arena, outcome, target, label):
    report = outcome.report()
    ruling = {said: key for key, said in arena.rulings.alternatives(report).items()}[label]
    cast = {target.key: outcome.latest(target)}
    return arena.rulings.overrule(report, cast, ruling, arena.context(Faces(1)))


@every_game
def test_a_save_against_a_user_is_resisted_or_takes_hold(arena):
    bo, cy, good = arena.fighter("Bo"), arena.fighter("Cy"), PASSING[arena.game]
    stunned = bearing(arena.fighter("Di"), arena.effects["stunned"])
    assert used(arena, 1, bo).verdict == "Takes hold"
    assert used(arena, good, bo).verdict == "Resisted"
    assert used(arena, good, bo, cy).verdict == "All resist"
    assert used(arena, good, bo, cy, stunned).verdict == "2 of 3 resist"
    assert used(arena, good, bo, results=(Healing(amount=1),)).verdict == "Success"
    assert ruled(arena, used(arena, good, bo), bo, "Takes hold").verdict == "Takes hold"


@every_game
def test_whoever_cannot_roll_has_a_reason(arena):
    di = bearing(arena.fighter("Di"), arena.effects["stunned"])
    found = save_chance(arena.arts, arena.house, arena.ability(roll="save"), di)
    assert found == (0, "Di cannot act while Stunned.")


@every_game
@pytest.mark.parametrize(
    ("label", "start", "end"),
    [
        ("Half damage", "Bo loses 2", " instead of 4 (Pit)."),
        ("No damage", "Bo no longer loses 4", "(Pit)."),
    ],
)
def test_a_ruled_wound_is_told_beside_the_old_one(arena, label, start, end):
    bo, trap = arena.fighter("Bo"), arena.items.Hazard(name="Pit", results=BURN)
    outcome = using.resolve(arena.arts, arena.context(Faces(1)), None, trap, [bo])
    assert outcome.verdict == "Failure"
    [line] = read_by(ruled(arena, outcome, bo, label))
    assert line.startswith(start)
    assert line.endswith(end)


@pytest.mark.parametrize("arena", ["talislanta"], indirect=True)
def test_results_for_its_user_say_whose_each_is(arena):
    results = (
        Damage(amount=3),
        Healing(when="through", to="user", amount=formula("dealt / 2")),
        Inflict(when="through", effect=Ref(name="Stunned"), amount=2),
    )
    assert arena.ability(results=results).terms_with(arena.effects) == (
        "3 damage; if damage gets through, its user heals half the damage dealt, "
        "and the target is given Stunned for 2 rounds"
    )
    assert Effect(name="Weak", checks=-2, rolls=refs("STR")).terms == "−2 to STR rolls"


@pytest.mark.parametrize("arena", ["talislanta"], indirect=True)
@pytest.mark.parametrize(("strength", "said"), [(3, "3d6 + 3"), (0, "3d6"), (-1, "3d6 - 1")])
def test_a_formula_is_shown_with_its_users_numbers(arena, strength, said):
    class Sheet:
        def number(self, source, key):
            return strength

    blow = arena.ability(results=(Damage(amount=formula("level d6 + STR", attributes=["STR"])),))
    assert worked_out(blow, Sheet(), 3).terms == f"{said} damage"


def test_a_formula_outside_an_ability_is_not_told_of_level():
    with pytest.raises(formulas.Mistake) as raised:
        formulas.read("1d6 + levl", {"skills": refs("Magic")}, of_ability=False)
    assert str(raised.value) == "“levl” is not a skill, attribute or counter."
