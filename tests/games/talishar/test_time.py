from rules.clock import DAY, HOUR, MONTH, START, WEEK


def test_a_party_rests_for_eight_hours_once(cast):
    cast.rm.does("talishar-rest", who=[cast.fighter.key, cast.mage.key])
    assert cast.campaign.clock == START + 8 * HOUR


def test_resting_until_healed_is_one_entry(cast, faces):
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=8)
    faces(*[1] * (4 + 7 + 10))  # Each failure regains 3.
    cast.rm.does("talishar-rest", who=cast.fighter.key, verb="until healed")
    assert not cast.sheet(cast.fighter).hurt
    assert (cast.last.report.verdict, cast.campaign.clock) == ("1 day", START + DAY)


def test_an_interrupted_rest_passes_time_and_heals_nothing(cast):
    cast.rm.does("talishar-wound", cast.fighter, where="mental", amount=2)
    cast.rm.does("talishar-rest", who=cast.fighter.key, interrupted=3)
    assert cast.sheet(cast.fighter).hurt
    assert cast.campaign.clock == START + 3 * HOUR


def test_the_clock_moves_forward_by_a_preset_or_a_typed_amount(cast):
    cast.rm.does("clock", preset=4 * HOUR)
    cast.rm.does("clock", amount=2, unit=DAY)
    assert "Day 3, 12:00" in cast.ana.read("table")
    assert "ten years at most" in cast.rm.is_refused("clock", amount=9999, unit=WEEK)
    assert cast.ana.post("clock", preset=HOUR).status_code == 403


def test_a_month_of_training_settles_itself_and_can_be_undone(cast, faces):
    rm, ben, ilva = cast.rm, cast.ben, cast.mage
    preview = ben.read("talishar-train", ilva, track="skill:magic")
    assert "4 weeks" in preview
    assert "You can miss 2 days" in preview
    ben.does("talishar-train", ilva, track="skill:magic")
    assert "asks to train Magic to 4" in rm.read("table")
    assert ben.post("talishar-course", ilva).status_code == 403
    assert "has 10 coins" in rm.is_refused("talishar-course", ilva, price=11)
    rm.does("talishar-course", ilva, price=8)
    assert "in training" in ben.is_refused("talishar-check", ilva, track="mental")
    rm.does("talishar-course", ilva, days=2)
    before = cast.sheet(ilva)

    faces(*[6] * 12)
    rm.does("clock", preset=MONTH)
    sheet = cast.sheet(ilva)
    assert (sheet.skills["magic"].level, sheet.purse.coins, sheet.course) == (4, 2, None)
    rm.does("undo", cast.last)
    assert (cast.sheet(ilva), cast.campaign.clock) == (before, START)


def test_a_new_day_renews_the_allowance(cast, faces):
    level = cast.sheet(cast.mage).skills["magic"].level
    assert f"Magic: {level} of {level} left" in cast.ben.read("table")
    faces(1, 1, 1)
    cast.ben.does("talishar-power", cast.mage, action="power:witchlight", level=1)
    assert cast.sheet(cast.mage).used_today == {"magic": 1}
    assert f"Magic: {level - 1} of {level} left" in cast.ben.read("table")
    cast.rm.does("clock", preset=DAY)
    assert cast.sheet(cast.mage).used_today == {}


def test_coins_are_split_without_losing_one(cast):
    cast.rm.does("talishar-coins", coins=7, who=[cast.fighter.key, cast.mage.key], split="on")
    assert [cast.sheet(c).purse.coins for c in (cast.fighter, cast.mage)] == [15 + 3, 10 + 3]
    assert "<b>1 coin</b>" in cast.ana.read("stash")
    assert "cannot pay 14" in cast.rm.is_refused("talishar-coins", coins=-14, who=cast.mage.key)
