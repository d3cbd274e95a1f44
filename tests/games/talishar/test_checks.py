import pytest

from tests.cast import text_of

CLIMB = {"track": "skill:climbing", "task": "2"}  # Level 1, so CN 5 and 12 XP, with +2 on the die.


def climbing(cast):
    skill = cast.sheet(cast.fighter).skills["climbing"]
    return skill.level, skill.xp


def test_the_odds_are_shown_before_the_roll(cast):
    page = cast.ana.read("talishar-check", cast.fighter, **CLIMB)
    assert "66.7%" in page
    assert "1 die, +2, needing 5" in page
    assert "12 XP" in page


def test_a_success_is_logged_for_all_and_earns_xp(cast, faces):
    faces(3)
    cast.ana.does("talishar-check", cast.fighter, **CLIMB)
    assert climbing(cast) == (1, 12)
    table = cast.ben.read("table")
    assert "Brann rolls Climbing" in table
    assert "1 die, +2, needing 5 · level 1, task level 2" in table


@pytest.mark.parametrize(("typed", "cn"), [("", 4), ("+2", 6), (" − 1", 3), ("5", 8), ("0", 3)])
def test_a_task_is_a_number_or_relative_to_the_roller(cast, faces, typed, cn):
    faces(1)
    cast.ana.does("talishar-check", cast.fighter, track="skill:climbing", task=typed)
    assert next(cast.last.report.rolls).numbers["CN"] == cn


def test_a_bad_task_says_why_and_keeps_what_was_typed(cast):
    said = cast.ana.is_refused("talishar-check", cast.fighter, track="physical", task="hard")
    assert "Give a whole number" in said
    assert 'value="hard"' in said


def test_the_same_form_twice_rolls_once_and_a_new_key_rolls_again(cast, faces):
    faces(3, 3)
    for once in ("first", "first", "second"):
        cast.ana.does("talishar-check", cast.fighter, once=once, **CLIMB)
    assert climbing(cast) == (1, 24)


def test_nobody_rolls_for_another_player(cast):
    assert cast.ben.post("talishar-check", cast.fighter, **CLIMB).status_code == 404


def test_only_the_rm_overrules_a_refusal_and_it_is_on_the_record(cast, faces):
    untrained = {"track": "skill:lockpicking", "overrule": ""}
    assert "takes training" in cast.ana.is_refused("talishar-check", cast.fighter, **untrained)
    offer = cast.rm.is_refused("talishar-check", cast.fighter, track="skill:lockpicking")
    assert "Overrule" in offer
    faces(4)
    cast.rm.does("talishar-check", cast.fighter, **untrained)
    assert "Overruled by the RM: Lockpicking takes training" in cast.ben.read("table")


def test_an_opposed_check_rolls_both_and_hides_the_odds_from_one_side(cast, faces):
    contest = {"track": "skill:defense", "rival": cast.mage.key}
    assert "Chance to win" in cast.rm.read("talishar-check", cast.fighter, **contest)
    assert "Chance to win" not in cast.ana.read("talishar-check", cast.fighter, **contest)
    faces(5, 5, 5)
    cast.ana.does("talishar-check", cast.fighter, **contest)
    assert cast.last.report.verdict == "Brann wins"
    assert cast.sheet(cast.fighter).skills["defense"].xp == 10


def test_a_private_roll_is_for_its_roller_and_the_rm(cast, faces):
    faces(3)
    cast.ana.does("talishar-check", cast.fighter, audience="private", **CLIMB)
    seen = ["Brann rolls Climbing" in p.read("table") for p in (cast.ana, cast.rm, cast.ben)]
    assert seen == [True, True, False]
    cast.ana.does("reveal", cast.last)
    assert "Revealed: Brann rolls Climbing" in cast.ben.read("table")
    assert climbing(cast) == (1, 12)


def test_a_secret_roll_changes_nothing_for_its_player_until_it_is_revealed(cast, faces):
    def everything():
        pages = [cast.ana.get("updates"), cast.ana.get("older")]
        return [page.content for page in pages], climbing(cast), cast.fighter.xp_log.count()

    before = everything()
    faces(3)
    cast.rm.does("talishar-check", cast.fighter, audience="secret", **CLIMB)
    secret = cast.last
    assert everything() == before
    assert cast.ana.post("reveal", secret).status_code == 404

    cast.rm.does("sheet-edit", cast.fighter, "skills", **_climbing_at(xp=195))
    cast.rm.does("reveal", secret)
    assert climbing(cast) == (2, 7)
    assert "revealed already" in cast.rm.is_refused("reveal", secret)


def _climbing_at(xp):
    fields = {"name": "Climbing", "attribute": "physical", "role": "other", "level": 1, "xp": xp}
    return {"query": "item=climbing", **fields}


def test_a_blind_roll_tells_its_roller_only_that_it_happened(cast, faces):
    faces(3)
    response = cast.ana.does("talishar-check", cast.fighter, audience="secret", **CLIMB)
    assert "Only the RM can see it" in response["HX-Trigger"]
    assert "Brann rolls" not in cast.ana.read("table")


def test_physical_dice_need_the_rms_leave_and_the_right_faces(cast):
    roll = {"track": "skill:swords", "faces": "1 1 4"}
    assert "rolls its dice on the server" in cast.ana.is_refused(
        "talishar-check", cast.fighter, **roll
    )
    cast.rm.does("settings", name="The Salt Road", typed_dice="on", players_edit_numbers="on")
    for typed, reason in [("1 1", "more faces"), ("1 1 4 4", "uses 3"), ("1 1 7", "cannot show 7")]:
        assert reason in cast.ana.is_refused(
            "talishar-check", cast.fighter, **roll | {"faces": typed}
        )
    cast.ana.does("talishar-check", cast.fighter, **roll)
    assert cast.last.report.verdict == "Success"
    assert "Typed in" in cast.ben.read("table")


def test_the_rm_overrules_a_result_and_the_xp_follows(cast, faces):
    faces(1, 3)
    cast.ana.does("talishar-check", cast.fighter, **CLIMB)
    failure = cast.last
    cast.rm.does("overrule", failure, result=cast.fighter.key, words="The rope holds.")
    assert climbing(cast) == (1, 12)
    assert "<b>Success.</b> The rope holds." in cast.ben.read("table")
    assert "has a ruling already" in cast.rm.is_refused("overrule", failure, words="Again")

    cast.ana.does("talishar-check", cast.fighter, **CLIMB)
    cast.rm.does("overrule", cast.last, result="nobody")
    assert climbing(cast) == (1, 12)
    assert sum(row.amount for row in cast.fighter.xp_log.filter(track="skill:climbing")) == 12


class TestCalledRolls:
    def call(self, cast, **more):
        everyone = [cast.fighter.key, cast.mage.key]
        cast.rm.does("call", **{"who": everyone, **CLIMB, **more})
        return {call.character.name: call for call in cast.campaign.calls.waiting()}

    def test_the_rm_sees_each_chance_first(self, cast):
        page = cast.rm.read("call", **CLIMB)
        assert "66.7%" in page
        assert "Untrained: 1 die, +2, needing 6" in page

    def test_each_player_answers_their_own_once(self, cast, faces):
        calls = self.call(cast)
        assert "Your roll" in cast.ana.read("table")
        assert cast.ben.post("call-answer", calls["Brann"]).status_code == 404
        faces(3)
        cast.ana.does("call-answer", calls["Brann"])
        cast.ana.does("call-answer", calls["Brann"])
        assert climbing(cast) == (1, 12)
        assert "Your roll" not in cast.ana.read("table")
        assert "Your roll" in cast.ben.read("table")

    def test_the_rm_rolls_for_whoever_is_left_or_cancels(self, cast, faces):
        batch = self.call(cast)["Brann"].batch
        faces(3, 2)
        cast.rm.does("call-answer", batch)
        assert cast.last.report.title == "Ilva rolls Climbing, untrained"
        cast.rm.does("call-cancel", self.call(cast)["Brann"].batch)
        assert not cast.campaign.calls.waiting()

    def test_one_can_be_asked_alone(self, cast):
        assert list(self.call(cast, verb=cast.mage.key)) == ["Ilva"]

    def test_a_secret_call_is_rolled_at_once_and_shows_nothing(self, cast, faces):
        before = cast.ana.get("updates").content
        faces(3, 6)
        assert self.call(cast, verb="secret") == {}
        assert cast.ana.get("updates").content == before
        assert cast.rm.read("table").count("Reveal to everyone</button>") == 2

    def test_one_who_cannot_roll_does_not_hold_up_the_rest(self, cast):
        assert list(self.call(cast, track="skill:magic")) == ["Ilva"]
        assert "Magic takes training" in text_of(cast.ana.get("table"))

    def test_a_player_cannot_make_their_answer_secret(self, cast, faces):
        faces(1)
        cast.ana.does("call-answer", self.call(cast)["Brann"], verb="secret")
        assert "Brann rolls Climbing" in cast.ben.read("table")


def test_ruling_a_casting_a_failure_leaves_the_xp_for_bearing_its_strain(cast, faces):
    light = {"action": "power:witchlight", "level": 2}
    faces(1, 1, 1, *[6] * (3 + 12))
    cast.ben.does("talishar-power", cast.mage, **light)
    cast.ben.does("talishar-power", cast.mage, **light)
    cast.rm.does("overrule", cast.last, result="nobody")
    sheet = cast.sheet(cast.mage)
    assert (sheet.skills["magic"].xp, sheet.attributes["physical"].xp) == (0, 12)


def test_a_check_at_its_cap_promises_no_xp(cast):
    assert "10 XP" in cast.ana.read("talishar-check", cast.fighter, track="skill:climbing")
    cast.rm.does("sheet-edit", cast.fighter, "skills", query="item=climbing", cap=1)
    assert "<dd>0 XP" in cast.ana.read("talishar-check", cast.fighter, track="skill:climbing")


def test_one_who_has_since_gone_into_training_does_not_hold_up_the_rest(cast):
    cast.rm.does("call", track="perception", who=[cast.fighter.key, cast.mage.key])
    cast.ana.does("talishar-train", cast.fighter, track="skill:swords")
    cast.rm.does("talishar-course", cast.fighter, price=0)
    answer = cast.rm.does("call-answer", cast.campaign.calls.first().batch)
    assert cast.last.report.title == "Ilva rolls Perception"
    assert "Brann is in training" in answer["HX-Trigger"]


def test_a_call_waives_only_what_was_overruled_in_making_it(cast):
    cast.ana.does("talishar-train", cast.fighter, track="skill:swords")
    cast.rm.does("talishar-course", cast.fighter, price=0)
    for _ in range(2):
        cast.rm.does("call", track="physical", who=cast.fighter.key, overrule="")
    first, second = cast.campaign.calls.all()
    assert first.waived == ["in-training"]
    cast.ana.does("call-answer", first)
    cast.rm.does("talishar-wound", cast.fighter, where="physical", amount=99)
    cast.ana.is_refused("call-answer", second)
    cast.rm.does("call-answer", second, overrule="")
