"""XP that the RM awards."""

from tests.games.talishar.cast import sheet


def award(cast, track, amount, who=(), **rest):
    keys = [each.key for each in who or (cast.fighter, cast.mage)]
    return cast.rm.does("talishar-xp", track=track, amount=amount, who=keys, **rest)


def test_an_award_buys_levels_is_in_the_xp_log_and_can_be_undone(cast):
    before = cast.sheet(cast.fighter), cast.sheet(cast.mage)
    award(cast, "skill:defense", 250, reason="Holding the ford")
    defences = [cast.sheet(each).skills["defense"] for each in (cast.fighter, cast.mage)]
    assert [(each.level, each.xp) for each in defences] == [(2, 250), (2, 50)]
    card = cast.ana.read("entry", cast.last)
    assert "awards 250 Defense XP: Holding the ford" in card
    assert "Ilva's Defense rises to 2" in card
    rows = cast.last.xp_entries.filter(character=cast.fighter)
    assert [(row.amount, "Holding the ford" in row.reason) for row in rows] == [(250, True)]

    cast.rm.does("undo", cast.last)
    assert (cast.sheet(cast.fighter), cast.sheet(cast.mage)) == before


def test_an_attribute_rises_with_its_wounds_as_deep(cast):
    cast.rm.does("talishar-wound", cast.fighter, amount=3, where="physical")
    award(cast, "physical", 1305, [cast.fighter])
    physical = cast.sheet(cast.fighter).attributes["physical"]
    assert (physical.current, physical.full, physical.xp) == (10, 13, 5)


def test_those_who_cannot_gain_are_passed_over_and_the_rm_is_told(cast):
    award(cast, "skill:climbing", 10)
    assert "climbing" not in cast.sheet(cast.mage).skills
    assert "Ilva has no level in Climbing" in cast.rm.read("entry", cast.last)
    assert "no level" not in cast.ana.read("entry", cast.last)

    blind = cast.add(cast.ana, "Odo", sheet(cast, (10, 10, 0)))
    refusal = cast.rm.is_refused("talishar-xp", track="perception", amount=5, who=blind.key)
    assert "Odo has Perception 0" in refusal
    assert "Choose what" in cast.rm.is_refused("talishar-xp", amount=5, who=blind.key)


def test_an_award_to_a_secret_skill_is_told_only_to_those_who_gain(cast):
    cast.campaign.items.filter(name="Climbing").update(secret=True)
    award(cast, "skill:climbing", 10)
    assert "gains 10 Climbing XP" in cast.ana.read("table")
    assert "Climbing" not in cast.ben.read("table")
