"""A month's view and the timeline, and what each viewer may see in them."""

import re

from msgspec import structs

from calendars.months import MonthGrid
from campaigns.models import Audience
from games.talishar.training import AskToTrain, BeginTraining
from nights.actions import BeginNight, EndNight
from play.effects import LayEffect
from rules.calendars.almanac import Almanac
from rules.calendars.model import Calendar, Festival
from rules.clock import DAY
from tests.calendars.helpers import adopt, dated
from tests.counters.helpers import send
from tests.rules.test_calendars import WEEK, months

FEAST = Calendar(
    months=months(12, 30),
    weekdays=WEEK,
    festivals=(Festival(name="Feast", month=1, outside_week=True),),
)


def labels(calendar, day):
    weeks = MonthGrid(Almanac(calendar), day).weeks()
    return [" ".join(cell.label if cell else "." for cell in week.cells) for week in weeks]


def main(person, name, **query):
    return re.search("<main.*</main>", person.read(name, **query))[0]


def test_a_festival_takes_no_weekday_in_the_header_or_the_month(cast):
    adopt(cast, FEAST)
    for day, header in ((30, "Weekday B, 08:00"), (31, "<span>08:00"), (32, "Weekday C, 08:00")):
        cast.rm.does("clock", day=f"day {day}")
        assert header in cast.ana.read("table")
    assert labels(FEAST, 1)[-2:] == ["29 30 . . . . .", "Feast"]
    assert labels(FEAST, 32)[0] == ". . 1 2 3 4 5"


def test_a_day_outside_the_week_parts_its_row():
    feast = Festival(name="Feast", month=1, day=3, outside_week=True)
    calendar = structs.replace(FEAST, festivals=(feast,))
    assert labels(calendar, 1)[:3] == ["1 2 . . . . .", "3", ". . 4 5 6 7 8"]


def test_a_month_shows_what_happened_and_what_is_due(cast):
    adopt(cast)
    cast.rm.does("fight-new", creature="goblin", number=1, verb="start")
    began = cast.campaign.entries.get(event__type="fightbegan")
    send(cast.rm, LayEffect([cast.fighter.key], words="Blessed", lasts="days", length=2))
    cast.rm.does("reminders", text="The debt", day="30 Longlight")
    dated(cast.rm, "The wedding", "Sunstand")
    month = main(cast.rm, "game-calendar")
    for shown in ("Blessed ends for Brann", "The debt", "The wedding", "The Ewe: full", began.key):
        assert shown in month
    assert "history/?date=25+Longlight+412+AL" in month
    assert month.count("history/?date=") == 2  # Under the chosen day, and in the month's list.
    assert "Blessed ends for Brann" in main(cast.ana, "game-calendar")
    assert "Blessed" not in main(cast.ben, "game-calendar")
    assert "The wedding" not in main(cast.rm, "game-calendar", date="Haymow")


def test_secrets_leave_no_mark_in_a_players_month_or_timeline(cast):
    adopt(cast)
    pages = [("game-calendar", {"day": day}) for day in (1, 40)] + [("timeline", {})]
    tutor = cast.add(cast.rm, "The tutor", cast.sheet(cast.fighter), npc=True)
    # The clock is set with no entry, so that today has no history for a player.
    cast.campaign.__class__.objects.update(clock=DAY)
    before = [main(cast.ana, name, **query) for name, query in pages]
    send(cast.rm, LayEffect([cast.fighter.key], words="Curse", lasts="days", length=2, hidden=True))
    send(cast.rm, AskToTrain(tutor.key, "skill:swords"))
    send(cast.rm, BeginTraining(tutor.key))
    cast.rm.does("reminders", text="The debt", day="30 Longlight")
    dated(cast.rm, "The murder", "28 Longlight", Audience.SECRET)
    dated(cast.ben, "My diary", "29 Longlight", Audience.PRIVATE)
    assert [main(cast.ana, name, **query) for name, query in pages] == before
    seen = " ".join(main(cast.rm, name, **query) for name, query in pages)
    for secret in ("Curse ends", "The tutor finishes training", "The debt", "The murder"):
        assert secret in seen


def test_what_was_undone_is_not_in_the_month(cast):
    cast.rm.does("clock", preset=DAY)
    cast.rm.does("undo", cast.last)
    assert "history/?date=Day+2" not in main(cast.rm, "game-calendar")


def test_the_timeline_has_dated_pages_and_recaps_in_the_games_order(cast):
    adopt(cast)
    dated(cast.rm, "The eclipse", "1 Furrow 413")
    dated(cast.rm, "The founding", "20 BL", body="Stones were laid.", secret="On a grave.")
    send(cast.rm, BeginNight())
    cast.rm.does("clock", day="Sunstand")
    night = cast.campaign.nights.get()
    send(cast.rm, EndNight(night.key, title="The ford", recap="We crossed."))
    timeline = main(cast.ana, "timeline")
    assert re.findall(r"<h3><a [^>]+>([^<]+)", timeline) == [
        *("The founding", "Night 1: The ford", "The eclipse")
    ]
    assert "Stones were laid." in timeline
    assert "grave" not in timeline
    for page in (timeline, cast.ana.read("night", night), cast.ana.read("nights")):
        assert "25 Longlight 412 AL to Sunstand 412 AL" in page


def test_the_furthest_days_and_bad_ones_have_a_month(cast):
    adopt(cast)
    for day in (2 * 10**9, -2 * 10**9, 10**30, "x"):
        assert "<table" in cast.rm.read("game-calendar", day=day)
    assert "Write it like" in cast.rm.read("game-calendar", date="soon")
