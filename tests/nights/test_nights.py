from datetime import UTC, datetime, timedelta

import pytest

from accounts.models import User
from campaigns import membership
from campaigns.game import GAMES
from campaigns.log.events import Acted
from nights.models import Night
from rules.report import Line, Report, Roll
from samples.nights import game_night
from samples.stage import Stage
from tests.cast import Cast, Person, text_of
from tests.journal.desk import Editor, write
from tests.nights import PLANNED, RUNNING
from tests.planting import write as acting

MARKER = "Xyzzy"
YEAR = datetime.now(UTC).year + 1


@pytest.fixture
def night(cast):
    cast.rm.does("night-begin")
    return Night.objects.get()


def home(person):
    return text_of(person.client.get("/"))


def drafted(cast, night):
    return Editor(cast.rm, night, "night-end").text("recap")


def log(cast, /, *parts, kind="check", **options):
    with acting(cast.rm.member) as action:
        action.log(kind, Report("A check", parts=parts), **options)


class TestDates:
    def test_a_date_is_read_in_the_rms_zone_and_sent_as_an_instant(self, cast):
        cast.rm.does("night-plan", date=f"{YEAR}-03-01T19:30", query="zone=Asia/Kolkata")
        instant = f'datetime="{YEAR}-03-01T14:00:00+00:00"'
        assert instant in home(cast.ana)
        assert instant in cast.ana.read("nights")

    def test_it_is_moved_and_called_off(self, cast):
        for day in ("01", "08"):
            cast.rm.does("night-plan", date=f"{YEAR}-03-{day}T19:30", query="zone=UTC")
        assert Night.objects.get().date.day == 8
        assert "Night 1 is moved to" in cast.ana.read("table")
        cast.rm.does("night-plan", verb="remove")
        assert "No date is set" in cast.ana.read("nights")

    @pytest.mark.parametrize(
        ("date", "reason"),
        [
            ("2020-01-01T19:00", "has passed"),
            ("0001-01-01T00:00", "has passed"),
            ("9999-12-31T23:59", "Check the year"),
            ("soon", "valid date"),
        ],
    )
    def test_an_impossible_date_is_refused(self, cast, date, reason):
        assert reason in cast.rm.is_refused("night-plan", date=date, query="zone=Europe/Paris")


@pytest.mark.parametrize("game", GAMES)
def test_a_night_runs_from_its_plan_to_its_recap(db, game):
    cast = Cast(game)
    cast.rm.does("night-plan", date=f"{YEAR}-03-01T19:30")
    cast.rm.does("night-begin")
    night, first = Night.objects.filter(RUNNING).get(), cast.last.number
    assert (night.number, Night.objects.get(PLANNED).date.month) == (1, 3)
    assert "has begun already" in cast.rm.is_refused("night-begin")
    cast.rm.does("night-plan", date=f"{YEAR}-03-08T19:30")
    assert Editor(cast.rm, night, "night-end").save(recap="We *won*.")
    assert (night.first_entry, night.last_entry) == (first, cast.last.number)
    assert "<em>won</em>" in cast.ana.read("night", night)
    assert "Late words" in cast.rm.is_refused("night-end", night, recap="Late words")
    assert Editor(cast.rm, night, "night-edit").save(title="The ford")
    assert "Night 1: The ford" in cast.ana.read("nights")
    assert "Night 2" in cast.rm.read("night-tools")


def test_tonights_plan_is_the_night_that_begins(cast):
    soon = datetime.now(UTC) + timedelta(hours=1)
    cast.rm.does("night-plan", date=f"{soon:%Y-%m-%dT%H:%M}", query="zone=UTC")
    cast.rm.does("night-begin")
    assert Night.objects.get() == Night.objects.filter(RUNNING).exclude(date=None).get()


@pytest.mark.parametrize("hours", [1, 100])
def test_beginning_ending_and_calling_off_are_undone_and_lose_nothing(cast, hours):
    date = (datetime.now(UTC) + timedelta(hours=hours)).replace(second=0, microsecond=0)
    cast.rm.does("night-plan", date=f"{date:%Y-%m-%dT%H:%M}", query="zone=UTC")
    cast.rm.does("night-plan", verb="remove")
    cast.rm.does("undo", cast.last)
    cast.rm.does("night-begin")
    begun, night = cast.last, Night.objects.filter(RUNNING).get()
    cast.rm.does("night-end", night, title="The ford", recap="We got wet.")
    cast.rm.does("undo", cast.last)
    assert drafted(cast, Night.objects.filter(RUNNING).get()) == "We got wet."
    cast.rm.does("undo", begun)
    assert not Night.objects.begun()
    assert Night.objects.get(PLANNED).date == date
    cast.rm.does("night-begin")
    assert Night.objects.filter(RUNNING).get().number == 1


def test_reopening_a_night_takes_the_next_one_back_too(cast, night):
    cast.rm.does("night-end", night)
    ended = cast.last
    cast.rm.does("night-begin")
    cast.rm.does("undo", ended, through=cast.last.key)
    assert Night.objects.begun().get() == Night.objects.filter(RUNNING).get() == night


def test_only_the_rm_runs_a_night(cast, night):
    for route in (["night-begin"], ["night-plan"], ["night-end", night], ["night-edit", night]):
        assert cast.ana.post(*route).status_code == 403
    assert cast.ana.get("night-end", night).status_code == 403


class TestRecap:
    def test_it_tells_of_a_fight_but_not_its_name_or_who_hid(self, cast, night):
        cast.rm.does("fight-new", name=MARKER, creature="goblin", number=2, verb="start")
        cast.rm.does("fight-add", cast.fight, creature="ogre", number=1, hidden="on")
        opening = "## What happened\n- A fight against Goblin 1 and Goblin 2."
        assert drafted(cast, night) == f"{opening} It is not over."
        cast.rm.does("fight-end", cast.fight)
        assert drafted(cast, night) == f"{opening} Still standing: Goblin 1 and Goblin 2."

    def test_it_has_deaths_levels_long_shots_and_handouts(self, cast, night):
        brann = cast.fighter.key
        for subject, passed, chance in [
            ("Bows", True, 0.1),
            ("Axes", True, 0.5),
            ("Lore", False, 0.9),
        ]:
            roll = Roll("Brann", subject, (), character=brann, passed=passed, chance=chance)
            log(cast, roll, event=Acted(brann, called=True))
        for passed, chance, kind in [
            (False, 0.99, "check"),
            (False, 0.99, "rest"),
            (True, 0.01, "rest"),
        ]:
            roll = Roll("Brann", "Sleep", (), character=brann, passed=passed, chance=chance)
            log(cast, roll, kind=kind)
        log(cast, Line("Brann's Bows rises to 2!", "level"), Line("Goblin 1 dies.", "death"))
        log(cast, Line("Brann dies.", "death", about=brann), cast=[brann])
        cast.rm.does("page-show", write(cast.rm, "The map"))
        assert [line[2:] for line in drafted(cast, night).split("\n") if line[:1] == "-"] == [
            "Brann's Bows rises to 2!",
            "Brann dies.",
            "Brann succeeded at Bows with a chance of only 10.0%.",
            "Brann failed at Lore despite a chance of 90.0%.",
            "[[The map]]",
        ]

    def test_it_leaves_out_what_is_secret_private_undone_or_earlier(self, cast):
        level = Line(MARKER, "level")
        log(cast, level)
        cast.rm.does("night-begin")
        log(cast, level, audience="secret")
        log(cast, level, audience="private", readers=[cast.fighter.key])
        log(cast, Line(MARKER, "level", "rm"), Line(MARKER, "level", cast.fighter.key))
        log(cast, level)
        cast.rm.does("undo", cast.last)
        private = write(cast.rm, MARKER, audience="private", readers=[cast.ana.member.key])
        cast.rm.does("page-show", private)
        assert drafted(cast, Night.objects.get()) == ""

    @pytest.mark.parametrize("hidden_before_the_end", [True, False])
    def test_a_handout_that_is_hidden_again_is_left_out(self, cast, night, hidden_before_the_end):
        cast.rm.does("page-show", page := write(cast.rm, MARKER))
        steps = [
            lambda: Editor(cast.rm, night, "night-end").save(),
            lambda: Editor(cast.rm, page).save(audience="secret"),
        ]
        for step in reversed(steps) if hidden_before_the_end else steps:
            assert step()
        read = cast.ana.read("night", night) + cast.ana.read("nights")
        assert MARKER not in read
        assert "Shown" not in read
        assert (MARKER in cast.rm.read("night", night)) != hidden_before_the_end

    @pytest.mark.parametrize("marker", ["*", "1.", "  -"])
    def test_it_is_left_out_of_any_kind_of_list(self, cast, night, marker):
        cast.rm.does("page-show", page := write(cast.rm, MARKER))
        assert Editor(cast.rm, night, "night-end").save(recap=f"We won.\n\n{marker} [[{MARKER}]]")
        assert Editor(cast.rm, page).save(audience="secret")
        read = cast.ana.read("night", night)
        assert "We won." in read
        assert MARKER not in read

    def test_a_name_stays_text(self, cast, night):
        cast.add(cast.ana, "*Star* [x](http://a.b)", cast.fighter.sheet)
        assert Editor(cast.rm, night, "night-end").save()
        assert "<li>*Star* [x](http://a.b) joins the party.</li>" in cast.ana.read("night", night)


def test_whoever_was_away_is_shown_what_they_missed_until_they_have_read_it(cast, night, faces):
    cast.ana.does("say", text="Here!")
    faces(6, 6, 1, 1)
    cast.rm.does("say", text="4d6")
    cast.rm.does("say", text="Only for Ben", to=cast.ben.member.key)
    cast.rm.does("say", text=MARKER, to=cast.ana.member.key)
    log(cast, Line("Lore is now 2.", "level", cast.mage.key), cast=[cast.mage.key])
    log(cast, Line(MARKER, "level", cast.mage.key), cast=[cast.mage.key], audience="secret")
    assert Editor(cast.rm, night, "night-end").save()
    newcomer = Person(membership.join(cast.campaign, User.objects.create_user("Cy", "x")))

    for person in (cast.rm, cast.ana, newcomer):
        assert "Catch up" not in home(person) + person.read("table")
    assert "Catch up on Night 1" in home(cast.ben)
    assert "Catch up on Night 1" in cast.ben.read("table")
    missed = cast.ben.read("night", night)
    assert "Only for Ben" in missed
    assert "Lore is now 2." in missed
    assert MARKER not in missed
    cast.ben.does("night-caught-up", night)
    assert "Catch up" not in home(cast.ben) + cast.ben.read("table")


def test_the_home_page_lists_what_waits_for_its_viewer(cast, faces):
    cast.rm.does("call", who=[cast.mage.key], track="physical", task="10")
    cast.rm.does("fight-new", creature="goblin", number=1, verb="start")
    faces(2, 20, 1)
    cast.rm.does("round-new")
    assert "It is Brann's turn" in home(cast.ana)
    assert "Roll Physical" not in home(cast.ana)
    assert "Roll Physical" in home(cast.ben)
    assert "turn" not in home(cast.ben)
    assert "Make a character" in home(Cast("talishar", "2").ana)


@pytest.mark.parametrize("game", GAMES)
def test_a_sample_campaign_can_be_given_a_journal_and_a_night(db, game):
    stage = Stage(game, "Sample", User.objects.create_user("Rae", "x"), [])
    with game_night(stage):
        GAMES[game].sample.play(stage)
    past, planned, *proposed = stage.campaign.nights.all()
    assert [night.standing for night in proposed] == ["proposed"] * 3
    assert "A fight against" in past.recap
    assert planned.date > past.ended
    assert "The way ahead" in Person(stage.rm).read("journal")
    assert "The great flood" in Person(stage.rm).read("timeline")
    assert str(past) in Person(stage.rm).read("game-calendar", day=1)
