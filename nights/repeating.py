"""The dates of a repeating night, in its own time zone, so that 19:00 stays 19:00."""

from datetime import datetime, timedelta
from typing import cast

from dateutil.relativedelta import relativedelta, weekday
from django.db import models
from django.utils import dateformat

ORDINALS = ("first", "second", "third", "fourth", "last")


class Repeats(models.TextChoices):
    NEVER = "never", "Once"
    WEEKLY = "weekly"
    FORTNIGHTLY = "fortnightly"
    MONTHLY = "monthly"


def occurrence(first: datetime, repeats: str, slot: int) -> datetime:
    """Monthly means the same weekday of the month, such as its second Friday, or its last."""
    if repeats != Repeats.MONTHLY:
        return first + timedelta(weeks=slot * (1 if repeats == Repeats.WEEKLY else 2))
    day, nth = (31, -1) if _week(first) == 4 else (1, _week(first) + 1)
    step = relativedelta(months=slot, day=day, weekday=weekday(first.weekday(), nth))
    return cast(datetime, first + step)


def described(first: datetime, repeats: str) -> str:
    day = f"{first:%A}"
    if repeats == Repeats.MONTHLY:
        return f"The {ORDINALS[_week(first)]} {day} of each month"
    return f"Every {day}" if repeats == Repeats.WEEKLY else f"Every other {day}"


def spelled(moment: datetime) -> str:
    return dateformat.format(moment, r"l j F \a\t H:i T")


def _week(date: datetime) -> int:
    return (date.day - 1) // 7


def place_of(zone: str) -> str:
    return zone.rpartition("/")[2].replace("_", " ")
