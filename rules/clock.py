"""Game time: seconds since midnight before the campaign's first day."""

from rules.words import count

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR
WEEK = 7 * DAY
MONTH = 30 * DAY
START = 8 * HOUR
REST = 8 * HOUR
UNITS = ((DAY, "day"), (HOUR, "hour"), (MINUTE, "minute"), (1, "second"))
LONGEST_WAIT = 10 * 365 * DAY  # For one move of the clock.


def day_of(clock: int) -> int:
    return clock // DAY + 1


def midnight(day: int) -> int:
    """The clock as that day begins."""
    return (day - 1) * DAY


def time_of(clock: int) -> str:
    return f"{clock % DAY // HOUR:02}:{clock % HOUR // MINUTE:02}"


def span(seconds: int, largest: int | None = None) -> str:
    """'1 day 8 hours' or, if the `largest` unit is an hour, '32 hours'."""
    words = []
    for size, unit in ((WEEK, "week"), *UNITS):
        if size > (largest or DAY):
            continue
        whole, seconds = divmod(seconds, size)
        if whole:
            words.append(count(whole, unit))
    return " ".join(words) or "no time"
