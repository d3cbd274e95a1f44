import pytest

from rules.refusal import Objection, Refusal
from rules.terrisi import combat, fate, magic
from rules.terrisi.experience import award_xp
from rules.terrisi.system import SYSTEM
from tests.rules.terrisi.cast import BOOK, MAGE, after, at, percentile, person, read_by, rolling

ANN, BOB = person(), person("Bob")
VILLAIN = person(fate=30, evil=True)
DOOMED = person(fate=0, evil=True)
WITCH = person("Ann", "Kindle", calling=MAGE, wisdom=2)


def standing(outcome):
    state = after(outcome).sheet.fate
    return state.points, state.evil


@pytest.mark.parametrize(("total", "evil"), [(76, False), (77, True)])
def test_a_loss_forces_one_roll_on_twice_what_is_left(total, evil):
    ann = person(fate=43)
    assert fate.temptation(ann.sheet, loss=5).chance == 0.76
    with rolling(*percentile(total)) as context:
        assert standing(fate.evil_deed(context, ann, 5)) == (38, evil)


def test_turning_evil_is_a_secret():
    with rolling(*percentile(100)) as context:
        outcome = fate.evil_deed(context, ANN, 1, "Burns the mill")
    seen = outcome.report().as_seen_with({"bob"})
    assert (seen.title, seen.verdict) == ("Ann does an evil deed: Burns the mill", "")
    assert seen.parts == ()
    assert "Ann earns no XP until a fate roll succeeds." in read_by(outcome, ANN)
    assert SYSTEM.condition(after(outcome).sheet) == SYSTEM.condition(ANN.sheet)


def test_even_the_roll_after_another_loss_can_turn_someone_back():
    with rolling(*percentile(58)) as context:
        assert standing(fate.evil_deed(context, VILLAIN, 1)) == (29, False)


@pytest.mark.parametrize(
    ("faces", "verdict", "points"),
    [((1, 6), "In control", 50), ((5, 5, *percentile(98)), "The curse takes hold", 49)],
)
def test_a_cursed_item_costs_1_when_will_power_fails(faces, verdict, points):
    ann = person("Ann", "Black mirror", will_power=2)
    with rolling(*faces) as context:
        outcome = fate.use_cursed(context, ann, "black mirror")
    assert (outcome.verdict, outcome.latest(ann).sheet.fate.points) == (verdict, points)


def test_attacking_with_a_cursed_weapon_uses_it():
    ann = person("Ann", "Whispering blade", "Swords", weapon_skill=1, will_power=1)
    with rolling(1, 5, *percentile(99)) as context:
        assert standing(combat.attack(context, ann, "weapon:whispering blade", [BOB])) == (49, True)


@pytest.mark.parametrize(
    ("name", "faces", "points"), [("Knit flesh", (), 50), ("Steal breath", percentile(94), 47)]
)
def test_only_an_evil_spell_costs_fate_to_learn(name, faces, points):
    with rolling(*faces) as context:
        outcome = magic.learn(context, WITCH, BOOK[name])
    assert standing(outcome) == (points, False)
    assert list(after(outcome).sheet.spells) == ["kindle", name.lower()]


@pytest.mark.parametrize(("faces", "verdict"), [((3, 4), "Cast"), ((3, 3), "Fails")])
def test_casting_is_a_wisdom_pool_at_the_spells_target(faces, verdict):
    with rolling(*faces) as context:
        assert magic.cast(context, WITCH, "kindle").verdict == verdict


def test_each_tenth_good_deed_gives_a_point():
    ann, points = person(fate=40), []
    for _ in range(20):
        ann = after(fate.good_deed(ann))
        points.append(ann.sheet.fate.points)
    assert points == [40] * 9 + [41] * 10 + [42]
    assert after(fate.good_deed(person(fate=40), number=20)) == ann


def test_a_point_that_does_not_fit_is_lost():
    assert after(fate.risk_life(at(), person(fate=49), 3)) == ANN
    assert after(fate.good_deed(ANN, number=10)) == ANN


@pytest.mark.parametrize(
    ("offer", "threshold"),
    [
        (lambda: fate.offer_roll(VILLAIN), 60),
        (lambda: fate.good_deed(VILLAIN, number=10), 62),
        (lambda: fate.risk_life(at(), VILLAIN, 5), 70),
    ],
)
def test_regaining_fate_or_the_gm_offers_one_roll_to_turn_back(offer, threshold):
    ann = after(offer())
    with rolling(*percentile(threshold), *percentile(threshold + 1)) as context:
        redeemed, lost = (after(fate.fate_roll(context, ann)) for _ in range(2))
    assert after(award_xp(at(), [redeemed], 5)).sheet.experience.xp == 5
    with pytest.raises(Objection, match="earn no XP"):
        award_xp(at(), [lost], 5)
    with pytest.raises(Objection, match="no fate roll on offer"):
        fate.fate_roll(at(), lost)


def test_an_award_to_the_party_passes_over_the_evil_in_private():
    outcome = award_xp(at(), [VILLAIN, BOB], 20, "The bridge")
    assert [(award.character, award.amount) for award in outcome.awards] == [("bob", 20)]
    assert SYSTEM.tracks(after(outcome).sheet)["xp"].xp == 20
    assert read_by(outcome, BOB) == ["Bob earns 20 XP, and has 20."]
    assert read_by(outcome, VILLAIN) == ["Ann has turned evil, and earns none of it."]


def test_the_gm_may_overrule_the_bar_on_xp():
    assert after(award_xp(at(overruling=True), [VILLAIN], 5)).sheet.experience.xp == 5


def test_fate_stops_at_0_with_no_roll_and_waits_for_the_gm():
    ann = after(fate.evil_deed(at(), person(fate=2), 5))
    assert ann == DOOMED
    assert SYSTEM.condition(ann.sheet) == ("stricken", False, False, "has no fate left")
    spawn = after(fate.confirm_demon_spawn(ann))
    assert SYSTEM.condition(spawn.sheet) == ("demon spawn", False, True, "")
    assert standing(fate.reprieve(ann)) == (1, True)


@pytest.mark.parametrize(
    ("action", "why"),
    [
        (lambda: fate.evil_deed(at(), ANN, 6), "from 1 to 5"),
        (lambda: fate.risk_life(at(), ANN, 6), "from 1 to 5"),
        (lambda: fate.good_deed(DOOMED), "must rule on that first"),
        (lambda: fate.fate_roll(at(), after(fate.good_deed(VILLAIN))), "no fate roll on offer"),
        (lambda: fate.use_cursed(at(), person("Ann", "Rope"), "rope"), "no such cursed item"),
        (lambda: fate.offer_roll(ANN), "not turned evil"),
        (lambda: fate.confirm_demon_spawn(VILLAIN), "no lost fate"),
        (lambda: magic.learn(at(), ANN, BOOK["Kindle"]), "no spells"),
        (lambda: magic.learn(at(), WITCH, BOOK["Kindle"]), "already"),
        (lambda: magic.cast(at(), WITCH, "wither"), "no such spell"),
    ],
)
def test_refusals(action, why):
    with pytest.raises(Refusal, match=why):
        action()
