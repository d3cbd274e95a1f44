"""Keeping a sheet within the rules after someone has edited it by hand."""

from msgspec import structs

from rules.outcome import RuleContext
from rules.refusal import Refusal
from rules.talishar.house import House
from rules.talishar.items import ATTRIBUTES
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL, carried_over, on_sheet, set_level, trait, traits


def settle(context: RuleContext[House], before: Sheet, sheet: Sheet) -> Sheet:
    for name in ATTRIBUTES:
        was, now = before.attributes[name], sheet.attributes[name]
        if name != "perception" and now.full < 1:
            raise Refusal(f"{name.title()} must have a full level of at least 1.")
        if now.current == was.current:
            # A new full level moves the current one with it, so wounds stay as deep as they were.
            sheet = sheet.with_attribute(name, current=now.current + now.full - was.full)
        elif now.current > now.full:
            raise Refusal(f"{name.title()} cannot be above its full level of {now.full}.")
    if before.attributes["perception"].full == 0 < sheet.attributes["perception"].full:
        context.object("no-perception", "Only magic can raise Perception from 0.")
    for subject in traits(sheet):
        if on_sheet(before, subject.track) and trait(before, subject.track) == subject:
            continue
        if subject.cap and subject.level > subject.cap:
            context.object("at-cap", f"{subject.name} has a cap of {subject.cap}.")
        sheet = set_level(sheet, subject, *carried_over(subject, subject.xp))
    if (course := sheet.course) and course.track.startswith(SKILL):
        skill = sheet.skills.get(course.track.removeprefix(SKILL)) or course.new_skill or course
        sheet = structs.replace(sheet, course=structs.replace(course, name=skill.name))
    return sheet
