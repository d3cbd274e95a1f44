"""The calendars that an RM can start from."""

from rules.calendars.model import Calendar, Date, Festival, LeapRule, Month, Moon

EARTH = Calendar(
    months=(
        Month(name="January", days=31),
        Month(name="February", days=28, leap_days=1),
        Month(name="March", days=31),
        Month(name="April", days=30),
        Month(name="May", days=31),
        Month(name="June", days=30),
        Month(name="July", days=31),
        Month(name="August", days=31),
        Month(name="September", days=30),
        Month(name="October", days=31),
        Month(name="November", days=30),
        Month(name="December", days=31),
    ),
    weekdays=("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"),
    festivals=(Festival(name="New Year's Day", month=1, day=1),),
    # The mean moon, which is within a day of the true one.
    moons=(Moon(name="The Moon", cycle=29.530589, age=19.22),),
    leap=LeapRule(every=4, but_not=100, but_every=400),
    era="AD",
    era_before="BC",
    start=Date(year=1900, month=1, day=1),
)

# Ten months of six weeks. Its festivals are outside the week, so each month starts a new one.
LANTERN_YEARS = Calendar(
    months=tuple(
        Month(name=name, days=36)
        for name in (
            *("Thawing", "Furrow", "Greening", "Longlight", "Haymow"),
            *("Sheaving", "Windfall", "Smokerise", "Rimefall", "Deepdark"),
        )
    ),
    weekdays=("Wellday", "Millday", "Forgeday", "Cartday", "Fairday", "Bellday"),
    festivals=(
        Festival(name="First Plough", month=2, day=1),
        Festival(name="Sunstand", month=4, outside_week=True),
        Festival(name="The Spare Day", month=4, outside_week=True, leap_only=True),
        Festival(name="Tithe Fair", month=7, day=16, days=3),
        Festival(name="Lantern Nights", month=10, days=4, outside_week=True),
    ),
    moons=(Moon(name="The Ewe", cycle=27.5), Moon(name="The Lamb", cycle=11.25, age=4)),
    leap=LeapRule(every=4),
    era="AL",
    era_before="BL",
    start=Date(year=412, month=4, day=25),
)
