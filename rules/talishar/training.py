"""Training: asked for, priced, run by the clock and ended by a check."""

from collections.abc import Sequence

from msgspec import structs

from rules.belongings import Purse
from rules.clock import DAY, WEEK, day_of
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.talishar.basis import Check, Roller
from rules.talishar.checks import Challenge, challenge
from rules.talishar.house import House
from rules.talishar.items import MAX_LEVEL, SkillKind
from rules.talishar.sheet import Course, Sheet, learned
from rules.talishar.traits import SKILL, Trait, on_sheet, set_level, trait, unperceiving
from rules.words import count


def restart_at(weeks: int) -> int:
    """The number of missed days that starts a course over."""
    return max(1, 7 * weeks // 8)


def final_check(house: House, sheet: Sheet, subject: Trait, level: int) -> Challenge:
    attribute = trait(sheet, subject.attribute)
    task = level if subject.is_skill else max(0, attribute.current) + 1
    return challenge(house, sheet, attribute, task)


def ask(
    context: RuleContext[House], actor: Actor[Sheet], subject: Trait, kind: SkillKind | None = None
) -> Outcome[Sheet]:
    """`kind` describes a skill that is not on the sheet yet."""
    sheet = actor.sheet
    if sheet.course:
        raise Refusal(f"{actor.name} already has a course in {sheet.course.name}.")
    if sheet.dead or subject.level >= MAX_LEVEL:
        raise Refusal(f"{actor.name} is beyond training.")
    if unperceiving(sheet, subject):
        context.object(
            "no-perception", f"{actor.name} has Perception 0, which only magic can raise."
        )
    if subject.capped:
        context.object("at-cap", f"{subject.name} is at its cap of {subject.cap}.")
    course = Course(track=subject.track, name=subject.name, level=subject.level + 1, new_skill=kind)
    outcome: Outcome[Sheet] = Outcome(
        f"{actor.name} asks to train {course.name} to level {course.level}",
        count(course.level, "week"),
    )
    outcome.change(actor, course=course)
    return outcome


def begin(context: RuleContext[House], actor: Actor[Sheet], price: int) -> Outcome[Sheet]:
    course, coins = _course(actor), actor.sheet.purse.coins
    if course.ends is not None:
        raise Refusal(f"{actor.name}'s training has already begun.")
    if price > coins:
        context.object(
            "cannot-afford", f"{actor.name} has {count(coins, 'coin')}, and the price is {price}."
        )
    ends = context.clock + course.level * WEEK
    outcome: Outcome[Sheet] = Outcome(
        f"{actor.name} starts training {course.name}", count(course.level, "week")
    )
    outcome.tell(
        actor, f"It costs {count(price, 'coin')} and ends on {context.almanac.date(ends)}."
    )
    purse = Purse(coins=max(0, coins - price))
    outcome.change(actor, purse=purse, course=structs.replace(course, ends=ends))
    return outcome


def miss(context: RuleContext[House], actor: Actor[Sheet], days: int) -> Outcome[Sheet]:
    """Mark days as missed, starting with the first from today that is not marked yet."""
    course = _course(actor)
    if course.ends is None:
        raise Refusal(f"{actor.name}'s training has not begun.")
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} misses {count(days, 'day')} of training")
    today = day_of(context.clock)
    excused = max(today - 1, course.excused_through) + days
    missed, ends = course.missed + days, course.ends + days * DAY
    if missed >= restart_at(course.level):
        missed, ends = 0, context.clock + (excused - today + 1) * DAY + course.level * WEEK
        outcome.conclude("Starts over", "bad")
    outcome.tell(actor, f"The course now ends on {context.almanac.date(ends)}.")
    course = structs.replace(course, missed=missed, ends=ends, excused_through=excused)
    outcome.change(actor, course=course)
    return outcome


def abandon(actor: Actor[Sheet]) -> Outcome[Sheet]:
    course = _course(actor)
    verb = "will not train" if course.ends is None else "gives up training"
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} {verb} {course.name}")
    outcome.change(actor, course=None)
    return outcome


def pass_time(
    context: RuleContext[House], actors: Sequence[Actor[Sheet]], seconds: int
) -> Outcome[Sheet]:
    """Finish the courses that end in this time, earliest first, and renew allowances."""
    outcome: Outcome[Sheet] = Outcome("")
    until = context.clock + seconds
    courses = [(a.sheet.course.ends, a) for a in actors if a.sheet.course and not a.sheet.dead]
    due = [(ends, actor) for ends, actor in courses if ends is not None and ends <= until]
    for ends, actor in sorted(due, key=lambda pair: (pair[0], pair[1].true_name)):
        outcome.absorb(_finish(context, actor, ends))
    if day_of(until) > day_of(context.clock):
        for actor in map(outcome.latest, actors):
            if actor.sheet.used_today:
                outcome.change(actor, used_today={})
                outcome.confide(actor, f"A new day renews {actor.true_name}'s allowance.")
    return outcome


def _finish(context: RuleContext[House], actor: Actor[Sheet], ends: int) -> Outcome[Sheet]:
    course = _course(actor)
    outcome: Outcome[Sheet] = Outcome(
        f"{context.almanac.date(ends)}: {actor.name} finishes training {course.name}"
    )
    actor = outcome.change(actor, course=None)
    sheet = _with_subject(actor.sheet, course)
    subject, passed = trait(sheet, course.track), False
    if sheet.conscious:
        test = final_check(context.house, sheet, subject, course.level)
        roll = test.roll(context.dice, subject.attribute.title())
        outcome.show(actor, structs.replace(roll, track=subject.attribute))
        passed = bool(roll.passed)
    else:
        outcome.tell(actor, f"{actor.true_name} is unconscious, and cannot make the final check.")
    outcome.basis = Check([Roller(actor.key, course.track)], course=course, had=subject.xp)
    outcome.judge(passed)
    if passed:
        graduate(outcome, actor, course)
    else:
        outcome.tell(actor, "The time and the money are gone, but the XP stays.")
    return outcome


def graduate(outcome: Outcome[Sheet], actor: Actor[Sheet], course: Course) -> None:
    sheet = _with_subject(actor.sheet, course)
    subject = trait(sheet, course.track)
    # The level may have moved since the course began, and the RM may have overruled a cap.
    level = subject.level if subject.capped and subject.level >= course.level else subject.level + 1
    outcome.tell(actor, f"{actor.true_name}'s {subject.name} is now level {level}!", "level")
    outcome.update(actor, set_level(sheet, subject, level, 0))


def _with_subject(sheet: Sheet, course: Course) -> Sheet:
    if on_sheet(sheet, course.track):
        return sheet
    key = course.track.removeprefix(SKILL)
    kind = course.new_skill or SkillKind(key=key, name=course.name)
    return structs.replace(sheet, skills=sheet.skills | {key: learned(kind, 0)})


def _course(actor: Actor[Sheet]) -> Course:
    if actor.sheet.course is None:
        raise Refusal(f"{actor.name} is not in training.")
    return actor.sheet.course
