"""Adapting an imported sheet's skill keys and game times to its new campaign."""

from collections.abc import Mapping

from msgspec import structs

from rules.clock import day_of
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL


def rekey(sheet: Sheet, skills: Mapping[str, str]) -> Sheet:
    if not (sheet.course and sheet.course.track.startswith(SKILL)):
        return sheet
    key = sheet.course.track.removeprefix(SKILL)
    course = structs.replace(sheet.course, track=SKILL + skills.get(key, key))
    return structs.replace(sheet, course=course)


def retime(sheet: Sheet, then: int, now: int) -> Sheet:
    if (course := sheet.course) is None or course.ends is None:
        return sheet
    ends = course.ends + now - then
    excused = max(0, course.excused_through + day_of(now) - day_of(then))
    course = structs.replace(course, ends=ends, excused_through=course.excused_through and excused)
    return structs.replace(sheet, course=course)


def rested(sheet: Sheet) -> Sheet:
    whole = {name: structs.replace(a, current=a.full) for name, a in sheet.attributes.items()}
    return structs.replace(sheet, attributes=whole, used_today={}, course=None, dead=False)
