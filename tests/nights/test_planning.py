import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest
import vobject
from dateutil import rrule
from django.test import Client
from hypothesis import given, settings
from hypothesis import strategies as st

from nights.models import Night
from nights.repeating import occurrence
from tests.archive.files import exported, imported
from tests.cast import text_of
from tests.nights import PLANNED, RUNNING

YEAR = datetime.now(UTC).year + 1
LONDON, NEW_YORK = ZoneInfo("Europe/London"), ZoneInfo("America/New_York")


@pytest.fixture(autouse=True)
def _zones(request):
    if "cast" in request.fixturenames:
        cast = request.getfixturevalue("cast")
        cast.rm.client.cookies["zone"], cast.ana.client.cookies["zone"] = LONDON.key, NEW_YORK.key


def events(response):
    """As another library reads them, by the file's own rules for its zones."""
    assert response["Content-Type"] == "text/calendar; charset=utf-8"
    calendar = vobject.readOne(response.content.decode())
    found = calendar.contents.get("vevent", [])
    for time in (time for event in found for time in (event.dtstart, event.dtend)):
        time.value = time.value.replace(tzinfo=calendar.vtimezone.gettzinfo())
    return {event.uid.value: event for event in found}


def starts(person):
    return [
        event.dtstart.value.astimezone(UTC) for event in events(person.get("nights-ics")).values()
    ]


def answers(person, night, answer, **data):
    seen = {"to": int(night.date.timestamp())}
    return person.post("night-answer", night, answer=answer, **seen | data)


@settings(derandomize=True, max_examples=60)
@given(st.datetimes(datetime(2027, 1, 1), datetime(2033, 1, 1)))  # noqa: DTZ001
def test_repeats_fall_where_a_recurrence_rule_puts_them(start):
    first = start.replace(microsecond=0, fold=0, tzinfo=LONDON)
    nth = rrule.weekdays[first.weekday()](-1 if first.day > 28 else (first.day + 6) // 7)
    for repeats, rule in {
        "weekly": {"freq": rrule.WEEKLY},
        "fortnightly": {"freq": rrule.WEEKLY, "interval": 2},
        "monthly": {"freq": rrule.MONTHLY, "byweekday": nth},
    }.items():
        expected = rrule.rrule(dtstart=first, count=15, **rule)
        assert [occurrence(first, repeats, slot) for slot in range(15)] == list(expected)


class TestPoll:
    @pytest.fixture
    def times(self, cast):
        cast.rm.does("night-poll", **{f"time{n}": f"{YEAR}-07-0{n}T19:00" for n in (1, 2, 3)})
        return list(Night.objects.all())

    def test_the_best_is_the_one_that_most_can_come_to_and_becomes_the_night(self, cast, times):
        assert "Best" not in cast.rm.read("nights")
        for person, given_ in ((cast.ana, "yes maybe maybe"), (cast.ben, "no maybe yes")):
            for night, answer in zip(times, given_.split(), strict=True):
                assert answers(person, night, answer).status_code == 200
        best = re.findall(r'class="best">.*?when-(\w+)', cast.rm.read("nights"))
        assert best == [times[2].key]
        assert starts(cast.ana) == []
        cast.rm.does("night-choose", times[2])
        assert starts(cast.ana) == [datetime(YEAR, 7, 3, 18, tzinfo=UTC)]
        page = cast.ana.read("nights")
        assert "When can you play" not in page
        assert "Yes: Ben" in page
        assert re.fullmatch(r"Night 1 is set for \w+ 3 July at 19:00 BST", cast.last.report.title)
        assert "Night 1 is set for <time" in cast.ana.read("table")
        assert "has changed" in text_of(answers(cast.ana, times[0], "yes"))

    @pytest.mark.parametrize("closing", ["choose", "close"])
    def test_undo_opens_it_again_with_its_answers(self, cast, times, closing):
        answers(cast.ana, times[1], "no")
        if closing == "choose":
            cast.rm.does("night-choose", times[0])
        else:
            cast.rm.does("night-poll", verb="remove")
        assert "No: Ana" not in cast.ben.read("nights")
        assert cast.rm.url("undo", cast.last) in cast.rm.read("nights")
        cast.rm.does("undo", cast.last)
        assert "No: Ana" in cast.ben.read("nights")
        assert starts(cast.ben) == []

    def test_a_time_is_replaced_and_the_others_keep_their_answers(self, cast, times):
        for night, answer in zip(times, ("yes", "maybe", "no"), strict=True):
            answers(cast.ana, night, answer)
        cast.rm.does("night-call-off", times[0])
        cast.rm.does("night-poll", time1=f"{YEAR}-07-04T19:00")

        def tallied():
            return [each.own for each in cast.ana.get("nights").context["poll"]]

        assert tallied() == ["maybe", "no", ""]
        answers(cast.ana, Night.objects.last(), "yes")
        assert tallied() == ["maybe", "no", "yes"]

    def test_one_is_offered_in_place_of_a_new_date_but_not_of_a_move(self, cast, times):
        poll = cast.rm.url("night-poll")
        assert poll in cast.rm.read("night-add")
        cast.rm.does("night-choose", times[0])
        assert poll not in cast.rm.read("night-move", times[0])

    def test_its_page_is_redrawn_only_when_it_has_changed(self, cast, times):
        version = cast.rm.get("nights").context["version"]
        assert cast.rm.get("nights-ahead", version=version).status_code == 204
        answers(cast.ana, times[0], "yes")
        assert "Yes: Ana" in text_of(cast.rm.get("nights-ahead", version=version))

    def test_a_bad_time_is_named_and_the_rest_are_kept(self, cast, times):
        told = cast.rm.is_refused(
            "night-poll", time1=f"{YEAR}-08-01T19:00", time2="2001-01-01T19:00"
        )
        assert "has passed" in told
        assert f'value="{YEAR}-08-01T19:00"' in told
        assert "hour too" in cast.rm.is_refused("night-poll", time1=f"{YEAR}-08-02")
        assert "at least one" in cast.rm.is_refused("night-poll")
        assert "already" in cast.rm.is_refused("night-poll", time1=f"{YEAR}-07-01T19:00")


class TestRepeats:
    @pytest.fixture
    def weekly(self, cast):
        cast.rm.does("night-add", date=f"{YEAR}-03-01T19:00", repeats="weekly", hours="3.5")
        return list(Night.objects.filter(PLANNED))

    def test_the_hour_holds_in_its_own_zone_and_others_see_when_theirs_differs(self, cast, weekly):
        dates = starts(cast.ana)
        assert len(dates) == 53
        assert {f"{date.astimezone(LONDON):%H:%M}" for date in dates} == {"19:00"}
        differing = [date for date in dates if date.astimezone(NEW_YORK).hour != 14]
        assert 3 <= len(differing) <= 4
        page = cast.ana.read("nights", all="")
        assert "at 19:00, London time" in page
        assert "For you that is 14:00" in page
        marked = re.findall(
            r'datetime="([^"]+)"[^<]+</time> <span class="tag accent">Not your', page
        )
        assert list(map(datetime.fromisoformat, marked)) == differing
        assert "usual hour" not in cast.rm.read("nights", all="")

    def test_a_moved_night_updates_its_event_and_so_does_undoing_that(self, cast, weekly):
        answers(cast.ana, weekly[1], "yes")
        before = events(cast.ben.get("nights-ics"))
        uid = list(before)[1]
        cast.rm.does("night-move", weekly[1], date=f"{YEAR}-03-09T20:00", hours="3.5")
        moved = events(cast.ben.get("nights-ics"))
        assert [each for each in moved if moved[each].sequence.value != "0"] == [uid]
        assert moved[uid].dtstart.value == datetime(YEAR, 3, 9, 20, tzinfo=UTC)
        assert moved[uid].dtend.value - moved[uid].dtstart.value == timedelta(hours=3.5)
        assert "Yes: Ana" not in cast.ben.read("nights")
        late = answers(cast.ben, weekly[1], "yes", to=int(weekly[1].date.timestamp()))
        assert "has been moved" in text_of(late)
        cast.rm.does("undo", cast.last)
        back = events(cast.ben.get("nights-ics"))[uid]
        assert (back.sequence.value, back.dtstart.value) == ("2", weekly[1].date)
        assert "Yes: Ana" in cast.ben.read("nights")

    def test_one_is_skipped_and_put_back_and_then_all_are_called_off(self, cast, weekly):
        cast.rm.does("night-call-off", weekly[0])
        assert starts(cast.ben) == [night.date for night in weekly[1:]]
        assert "Called off" in cast.ben.read("nights")
        cast.rm.does("night-put-back", weekly[0])
        assert len(starts(cast.ben)) == len(weekly)
        cast.rm.does("night-stop", weekly[3])
        cast.rm.does("night-begin")
        assert starts(cast.ben) == []

    def test_beginning_a_night_keeps_them_a_year_ahead(self, cast, weekly, monkeypatch):
        monkeypatch.setattr("django.utils.timezone.now", lambda: weekly[10].date)
        cast.rm.does("night-begin")
        assert Night.objects.filter(RUNNING).get() == weekly[10]
        dates = starts(cast.ben)
        assert len(set(dates)) == len(dates) == len(weekly) + 10

    def test_they_move_with_an_export(self, cast, weekly):
        answers(cast.ana, weekly[0], "maybe")
        rm = imported(cast.rm, exported(cast.rm))
        assert starts(rm) == starts(cast.rm)
        assert "If need be: Ana" in rm.read("nights")


class TestSubscribing:
    def address(self, person):
        return re.search(r'id="feed" readonly value="([^"]+)"', person.read("calendar"))[1]

    def test_an_address_needs_no_sign_in_and_keeps_a_name_as_text(self, cast):
        name = "Salt, iron; \\n BEGIN:VEVENT"
        cast.rm.does("settings", name=name)
        cast.rm.does("night-plan", date=f"{YEAR}-07-01T19:00")
        cast.ana.does("calendar")
        [event] = events(Client().get(self.address(cast.ana))).values()
        assert event.summary.value == f"{name}: game night"

    def test_it_ends_when_it_is_revoked_or_its_member_removed(self, cast):
        for person in (cast.ana, cast.ben):
            person.does("calendar")
        anas, bens = self.address(cast.ana), self.address(cast.ben)
        assert anas.rpartition("/")[2] not in str(exported(cast.rm))
        cast.ana.does("calendar", revoke="yes")
        assert [Client().get(each).status_code for each in (anas, bens)] == [404, 200]
        cast.rm.does("member-remove", cast.ben.member)
        assert Client().get(bens).status_code == 404
