"""Every figure starts from what an entry amounts to after its undo, ruling or reveal."""

from datetime import timedelta
from zoneinfo import ZoneInfo

from django.db.models import Q

from accounts.models import User
from campaigns import membership
from campaigns.models import Member
from campaigns.viewer import Viewer
from journal.history.luck import luck_of_all
from nights import recaps
from tests.history.test_exports import rows_for
from tests.history.test_filters import found


def test_an_overruled_failure_is_found_as_a_success_until_the_ruling_is_undone(cast, climb):
    roll = climb(1)
    cast.rm.does("overrule", roll, result=cast.fighter.key)
    by_roll = {"character": cast.fighter.key, "skill": "Climbing"}

    for more in ({}, by_roll):
        assert found(cast.ben, result="success", **more) == [roll.key]
        assert found(cast.ben, result="failure", **more) == []
    cast.rm.does("undo", cast.last)
    assert found(cast.ben, result="failure") == [roll.key]


def test_a_reveal_shows_the_result_that_stands(cast, climb):
    roll = climb(1, audience="private")
    cast.rm.does("overrule", roll, result=cast.fighter.key, words="The ivy holds.")
    xp = cast.sheet(cast.fighter).skills["climbing"].xp
    cast.ana.does("reveal", roll)

    assert cast.last.report.verdict == "Success"
    assert "The ivy holds." in cast.ben.read("table")
    assert cast.sheet(cast.fighter).skills["climbing"].xp == xp > 0


def test_a_forced_secret_roll_is_revealed_with_all_its_lines(cast, climb):
    cast.ana.does("talishar-train", cast.fighter, track="skill:swords")
    cast.rm.does("talishar-course", cast.fighter, price=0)
    roll = climb(1, by=cast.rm, audience="secret", overrule="")
    [overruled] = (part for part in roll.report.parts if getattr(part, "topic", "") == "ruling")
    cast.rm.does("reveal", roll)

    assert overruled in cast.last.report.parts


def test_catching_up_counts_xp_earned_a_revealed_roll_once_and_every_whisper(cast, climb):
    cast.rm.does("night-begin")
    roll = climb(5, audience="private")
    [award] = roll.report.awards
    cast.ana.does("reveal", roll)
    climb(5)
    cast.rm.does("undo", cast.last)
    for n in range(40):
        cast.rm.does("say", text=f"Whisper {n}", to=cast.ana.member.key)

    mine = recaps.personal(Viewer(cast.ana.member), cast.campaign.nights.get())
    assert mine.lines == [f"Brann made 1 roll and earned {award.amount} XP."]
    assert sum(card.kind == "chat" for card in mine.cards) == 40


def test_rows_of_awards_rulings_and_undos_say_who_what_which_night_and_when(cast, climb):
    cast.rm.does("night-begin")
    roll = climb(1)
    cast.rm.does("overrule", roll, result=cast.fighter.key)
    cast.rm.does("undo", cast.last)

    rows = rows_for(cast.ana, zone="Asia/Kolkata")[-3:]
    assert [row["Kind"] for row in rows] == ["check", "ruling", "undo"]
    for row in rows:
        assert (row["Character"], row["Skill"], row["Game night"]) == ("Brann", "Climbing", "1")
        assert row["Time"].endswith("+05:30")
    assert int(rows[1]["XP"]) == -int(rows[2]["XP"]) > 0


def test_dates_are_the_viewers_days(cast, climb):
    roll = climb(5)
    for zone in ("Pacific/Kiritimati", "Pacific/Pago_Pago"):  # Never on the same day.
        cast.ben.client.cookies["zone"] = zone
        day = roll.at.astimezone(ZoneInfo(zone)).date()
        assert roll.key in found(cast.ben, since=day, until=day)
        assert found(cast.ben, since=day + timedelta(1)) == []
        assert roll.key not in found(cast.ben, until=day - timedelta(1))


def test_luck_stays_with_who_rolled_when_a_character_is_handed_over(cast, climb):
    climb(5)
    cast.rm.does("sheet-holders", cast.fighter, player=cast.ben.member.key)
    climb(1, by=cast.ben)

    lucks = luck_of_all(Viewer(cast.campaign.members.get(is_rm=True)), Q())
    assert [(luck.name, luck.tries, luck.successes) for luck in lucks] == [
        ("Ana", 1, 1),
        ("Ben", 1, 0),
    ]


def test_a_freed_seat_says_whose_it_was(cast):
    seat = cast.ana.member
    Member.objects.filter(pk=seat.pk).update(user=None)
    membership.claim(cast.campaign, User.objects.create_user("Cy"), seat.key)
    cast.rm.does("member-free", seat)

    assert cast.campaign.members.unclaimed().get().name == "Ana"


def test_a_skill_renamed_on_one_sheet_finds_that_characters_rolls_alone(cast, climb, faces):
    own = climb(1)
    faces(1)
    cast.ben.does("talishar-check", cast.mage, track="skill:climbing", task=3)
    cast.rm.does("sheet-edit", cast.fighter, "skills", query="item=climbing", name="Scaling")

    assert own.key in (scaling := found(cast.rm, skill="Scaling"))
    assert len(scaling) == len(found(cast.rm, skill="Climbing")) - 1 == 1
