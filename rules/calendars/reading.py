"""A date as people type it: 3 March 1204, March 3rd, 1204-03-03, Midwinter, Friday or day 16."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from rules.calendars.almanac import Almanac
from rules.calendars.model import FURTHEST_DAY
from rules.clock import HOUR, MINUTE
from rules.names import fold
from rules.refusal import Refusal

LONGEST_TEXT = 200
SHORTEST_ABBREVIATION = 3
YEARS_SOUGHT = 12  # For the next leap day, which may be two leap years away.

RELATIVE = {"yesterday": -1, "today": 0, "tomorrow": 1}
FILLERS = {"the", "of", "on", "at", "in", "year", "next", "day", "st", "nd", "rd", "th"}
NUMBER = r"-?\d{1,12}"
# A minus sign is part of a number, unless it joins the number to what stands before it.
WORD = re.compile(r"(?<![\w-])-[0-9]+|[0-9]+|[^\s0-9,./:()-]+")
DAY_NUMBER = re.compile(rf"day ?({NUMBER})")
YEAR_FIRST = re.compile(r"(-?\d{1,12})-(\d{1,2})-(\d{1,4})|(\d{3,12})[./](\d{1,2})[./](\d{1,4})")
TIME = re.compile(r"(?:^|[ ,]+)(?:at )?(\d{1,2})(?=:| ?[ap]m)(?::(\d\d))? ?(am|pm)?$")
NOON = re.compile(r"\bnoon$")

Words = tuple[str, ...]


class Name(NamedTuple):
    kind: str  # "place" (a month or a festival), "weekday" or "era".
    name: str


class Typed(NamedTuple):
    numbers: list[int]
    names: dict[str, str]  # By kind.


def split_time(almanac: Almanac, text: str) -> tuple[str, int | None]:
    """The text without a time of day at its end, and that time in seconds from midnight."""
    text = NOON.sub("12:00", fold(text[:LONGEST_TEXT]))
    if not (found := TIME.search(text)):
        return text, None
    eras = fold(almanac.calendar.era), fold(almanac.calendar.era_before)
    if found[3] in eras and not found[2]:  # 12 AM is a year, where AM is an era.
        return text, None
    hour, minute, half = int(found[1]), int(found[2] or 0), found[3]
    if minute > 59 or hour > (12 if half else 23):
        raise Refusal("That is no time of day. Write it like 14:30.")
    hour = hour % 12 + 12 * (half == "pm") if half else hour
    return text[: found.start()], hour * HOUR + minute * MINUTE


def read_day(almanac: Almanac, text: str, today: int, *, earliest: int | None = None) -> int:
    """The number of the day that is meant. Raises a `Refusal` that says what is wrong.

    A date with no year is in this one or, given the `earliest` day that will do, the next to come.
    """
    if len(text) > LONGEST_TEXT:
        raise _unreadable(almanac, today)
    number = _read(almanac, fold(text), today, earliest)
    if abs(number) > FURTHEST_DAY:
        raise Refusal("That date is too far away.")
    return number


def _read(almanac: Almanac, text: str, today: int, earliest: int | None) -> int:
    if text in RELATIVE:
        return today + RELATIVE[text]
    if found := DAY_NUMBER.fullmatch(text):
        return int(found[1])
    if almanac.is_plain:
        if re.fullmatch(NUMBER, text):
            return int(text)
        raise _unreadable(almanac, today)
    if found := YEAR_FIRST.fullmatch(text):
        year, month, day = (int(part) for part in found.groups() if part)
        if not 1 <= month <= len(almanac.calendar.months):
            raise Refusal(f"The year has no month {month}.")
        return _in_year(almanac, almanac.calendar.months[month - 1].name, day, year)
    typed = _scan(almanac, text, today)
    number = _resolve(almanac, typed, today, earliest)
    if (weekday := typed.names.get("weekday")) and weekday != almanac.weekday_name(number):
        raise Refusal(f"That date is not a {weekday}. It is {almanac.full_name(number)}.")
    return number


def _resolve(almanac: Almanac, typed: Typed, today: int, earliest: int | None) -> int:
    numbers, place, has_era = typed.numbers, typed.names.get("place"), "era" in typed.names
    if not place:
        if "weekday" in typed.names and not (numbers or has_era):
            return _next_weekday(almanac, typed.names["weekday"], today)
        # With no day to come asked for, a lone number is a year of history.
        if len(numbers) == 1 and (has_era or earliest is None):
            return almanac.new_year(_year(almanac, numbers[0], typed))
        raise _unreadable(almanac, today)
    if len(numbers) > 2 or (has_era and not numbers):
        raise _unreadable(almanac, today)
    is_day = len(numbers) == 2 or (numbers and not has_era and _fits(almanac, place, numbers[0]))
    day, years = (numbers[0], numbers[1:]) if is_day else (1, numbers)
    if years and not (is_day or has_era) and _is_like_a_day(almanac, years[0], today):
        raise Refusal(f"{place} has no day {years[0]}.")
    if years:
        return _in_year(almanac, place, day, _year(almanac, years[0], typed))
    year = almanac.day(today).date.year
    if earliest is not None:
        for later in range(year, year + YEARS_SOUGHT):
            days = _days_of(almanac, place, later)
            if day <= len(days) and days[day - 1] >= earliest:
                return days[day - 1]
    return _in_year(almanac, place, day, year)


def _fits(almanac: Almanac, place: str, day: int) -> bool:
    """Whether the month or festival ever has a day of that number. A single day has none."""
    months = (m.length(leap=True) for m in almanac.calendar.months if m.name == place)
    festivals = (f.days for f in almanac.calendar.festivals if f.name == place and f.days > 1)
    return 1 <= day <= max([*months, *festivals], default=0)


def _is_like_a_day(almanac: Almanac, number: int, today: int) -> bool:
    """'31 June' is a slip, and not June of the year 31, unless the campaign is near that year."""
    longest = max(month.length(leap=True) for month in almanac.calendar.months)
    return 0 <= number <= 2 * longest < almanac.day(today).date.year


def _year(almanac: Almanac, number: int, typed: Typed) -> int:
    before = almanac.calendar.era_before
    if before and number < 1:
        raise Refusal(f"The year before 1 is 1 {before}, and earlier ones count up from it.")
    return 1 - number if before and typed.names.get("era") == before else number


def _in_year(almanac: Almanac, place: str, day: int, year: int) -> int:
    if not (days := _days_of(almanac, place, year)):
        raise Refusal(f"There is no {place} in {almanac.year_name(year)}.")
    if not 1 <= day <= len(days):
        raise Refusal(f"{place} has no day {day} in {almanac.year_name(year)}.")
    return days[day - 1]


def _days_of(almanac: Almanac, place: str, year: int) -> range:
    first, shape = almanac.new_year(year), almanac.year(year)
    for each in (*shape.stretches, *shape.held):
        if each.name == place:
            return range(first + each.offset, first + each.offset + each.days)
    return range(0)


def _next_weekday(almanac: Almanac, weekday: str, today: int) -> int:
    """Festivals outside the week may put it further off than a week."""
    calendar = almanac.calendar
    furthest = today + len(calendar.weekdays) + 2 * sum(each.days for each in calendar.festivals)
    for number in range(today + 1, furthest + 1):
        if almanac.weekday_name(number) == weekday:
            return number
    raise Refusal(f"No {weekday} is near. Give the date.")


def _scan(almanac: Almanac, text: str, today: int) -> Typed:
    """Sort the words into numbers and names. The longest name wins, since one may hold another."""
    known: dict[Words, list[Name]] = defaultdict(list)
    for each in _names(almanac):
        known[_words(each.name)].append(each)
    words, numbers, meanings = _words(text), [], []
    while words:
        length = next((n for n in range(len(words), 0, -1) if words[:n] in known), 0)
        if length:
            meanings.append(known[words[:length]])
        elif re.fullmatch(NUMBER, words[0]):
            numbers.append(int(words[0]))
        elif words[0] not in FILLERS:
            meanings.append(_abbreviated(known, words[0]))
        words = words[length or 1 :]
    names: dict[str, str] = {}
    # A word that may be a month or a weekday is whichever the other words leave open.
    for options in sorted(meanings, key=len):
        if not (meant := next((each for each in options if each.kind not in names), None)):
            raise _unreadable(almanac, today)
        names[meant.kind] = meant.name
    return Typed(numbers, names)


def _names(almanac: Almanac) -> Iterator[Name]:
    calendar = almanac.calendar
    yield from (Name("place", month.name) for month in calendar.months)
    yield from (Name("place", festival.name) for festival in calendar.festivals)
    yield from (Name("weekday", name) for name in calendar.weekdays)
    yield from (Name("era", name) for name in (calendar.era, calendar.era_before) if name)


def _abbreviated(known: dict[Words, list[Name]], word: str) -> list[Name]:
    if len(word) < SHORTEST_ABBREVIATION:
        return []
    begun = [
        names
        for words, names in known.items()
        if next((each for each in words if each not in FILLERS), "").startswith(word)
    ]
    if len(begun) > 1:
        raise Refusal(f"“{word}” may be {begun[0][0].name} or {begun[1][0].name}. Write it out.")
    return begun[0] if begun else []


def _words(text: str) -> Words:
    return tuple(WORD.findall(fold(text)))


def _unreadable(almanac: Almanac, today: int) -> Refusal:
    return Refusal(f"That is no date that we can read. Write it like {almanac.day_name(today)}.")
