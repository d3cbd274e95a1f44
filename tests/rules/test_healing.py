"""Powers and spells that heal, harm, and give or end effects."""

import pytest

from rules.refusal import Objection
from rules.talishar import arms, powers, rulings
from rules.talishar.items import Power
from rules.talislanta import rulings as talislanta_rulings
from rules.talislanta import spells
from rules.terrisi import magic
from tests.rules.talishar.cast import CATALOGUE, changed, level, lines, person, rolling
from tests.rules.talislanta import cast as talislanta
from tests.rules.terrisi import cast as terrisi
from tests.rules.test_effects import POISONED, bearing
from tests.rules.things import results

MEND = Power(
    name="Mend",
    roll="casting",
    results=results(healing=3, ends=["Poisoned"]),
    base_level=2,
    growth=99,
)


def mend(patient, *faces, mental=12):
    healer = person("Ann", MEND, magic=2, mental=mental)
    with rolling(*faces) as context:
        outcome = powers.use(context, healer, arms.strike(healer.sheet, "power:mend"), [patient])
    return healer, outcome


@pytest.mark.parametrize(("before", "after"), [(-2, 6), (9, 10)])
def test_healing_is_by_successes_and_never_above_full(before, after):
    bob = person("Bob", physical=(before, 10))
    _, outcome = mend(bob, 4, 5)
    assert level(outcome, bob) == after
    assert ("Bob wakes." in lines(outcome)) == (before < 0)


def test_a_success_heals_at_least_one_and_a_failure_nothing():
    bob = person("Bob", physical=(5, 10))
    assert level(mend(bob, 4, 1, mental=3)[1], bob) == 6
    assert level(mend(bob, 3, 1)[1], bob) == 5


def test_healing_does_nothing_for_the_dead():
    bob = changed(person("Bob", physical=(-6, 10)), dead=True)
    assert mend(bob, 6, 6)[1].latest(bob) == bob


def test_a_ruling_takes_back_the_healing_and_puts_back_what_was_ended():
    bob = bearing(person("Bob", physical=(9, 10)), POISONED)
    healer, outcome = mend(bob, 4, 5)
    assert not outcome.latest(bob).sheet.effects
    actors = {each.key: outcome.latest(each) for each in (healer, bob)}
    with rolling() as context:
        ruled = rulings.overrule(outcome.report(), actors, rulings.NOBODY, context)
    assert ruled.latest(bob) == bob


def test_a_blessing_lands_on_each_target_on_any_success():
    ann, bob = person("Ann", CATALOGUE["blessing"], magic=1), person("Bob")
    with rolling(4) as context:
        context.effects = CATALOGUE
        casting = arms.strike(ann.sheet, "power:blessing", 1)
        outcome = powers.use(context, ann, casting, [ann, bob])
    assert [list(outcome.latest(each).sheet.effects) for each in (ann, bob)] == [["blessed"]] * 2


def in_talislanta(spell, total, target):
    ann = talislanta.person("Ann", spell, emberwork=2, glamours=1)  # Their difficulties.
    with talislanta.rolling(total) as context:
        context.effects = {"blessed": talislanta.BOOK["Blessed"]}
        return spells.cast(context, ann, spell.lower(), [target])


@pytest.mark.parametrize(("total", "healed", "rounds"), [(5, 0, 0), (6, 3, 2), (11, 7, 4)])
def test_in_talislanta_a_partial_success_gives_half(total, healed, rounds):
    bob = talislanta.person("Bob", hp=10)
    assert talislanta.hp(in_talislanta("Hearth touch", total, bob), bob) == 10 + healed
    assert talislanta.hp(in_talislanta("Ember bolt", total, bob), bob) == 10 - healed
    effects = in_talislanta("Fair omen", total, bob).latest(bob).sheet.effects
    assert sum(each.end for each in effects.values()) == rounds


def test_in_talislanta_a_ruling_changes_how_much_was_healed():
    bob = talislanta.person("Bob", hp=10)
    outcome = in_talislanta("Hearth touch", 6, bob)
    with talislanta.rolling() as context:
        ruled = talislanta_rulings.overrule(outcome.report(), outcome.actors, "FULL", context)
    assert talislanta.hp(ruled, bob) == 17


def test_in_talislanta_a_spell_takes_its_skill():
    ann = talislanta.person("Ann", "Hearth touch")
    with pytest.raises(Objection, match="without training"):
        spells.cast(talislanta.at(), ann, "hearth touch", [ann])


@pytest.mark.parametrize(("own", "lost"), [((6, 1), 0), ((6, 6), 4)])
def test_in_terrisi_a_spell_needs_more_hits_than_an_unwilling_target(own, lost):
    ann = terrisi.person("Ann", "Thunderbolt", calling=terrisi.MAGE, wisdom=2)
    bob = terrisi.person("Bob", will_power=2)
    with terrisi.rolling(4, 3, *own) as context:
        outcome = magic.cast(context, ann, "thunderbolt", [bob], "left_leg")
    assert outcome.latest(bob).sheet.wounds_lost("left_leg") == lost


def test_in_terrisi_healing_is_unresisted_and_goes_to_the_worst_wound():
    ann = terrisi.person("Ann", "Knit flesh", calling=terrisi.MAGE, wisdom=1)
    bob = terrisi.wounded(terrisi.person("Bob"), chest=4, left_arm=0)
    with terrisi.rolling(5) as context:
        sheet = magic.cast(context, ann, "knit flesh", [bob]).latest(bob).sheet
    assert (sheet.wounds_left("left_arm"), sheet.wounds_left("chest")) == (3, 4)
