from calendars.editing import data_of
from campaigns.calendar import SetCalendar
from campaigns.models import Audience
from journal.editing import CreatePage, Draft
from rules.calendars.presets import LANTERN_YEARS
from tests.counters.helpers import send


def adopt(cast, calendar=LANTERN_YEARS):
    """In the Lantern Years, day 1 is 25 Longlight 412 AL, and Sunstand is day 13."""
    send(cast.rm, SetCalendar(calendar))


def fields(cast, calendar=LANTERN_YEARS, **changes):
    """What the editor sends for a calendar."""
    return data_of(calendar) | {"seen": cast.campaign.almanac.stamp} | changes


def dated(person, title, date, audience=Audience.PUBLIC, **more):
    return send(person, CreatePage(Draft(title, date=date, audience=audience, **more)))
