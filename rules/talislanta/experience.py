"""XP: awarded by the GM, and spent on better skills and new ones."""

from collections.abc import Sequence

from msgspec import structs

from rules.clock import WEEK
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Award
from rules.system import Track
from rules.talislanta import tiring
from rules.talislanta.house import House
from rules.talislanta.items import MAX_LEVEL, SkillKind
from rules.talislanta.sheet import MAX_XP, Experience, Sheet, Skill, Study
from rules.words import count, listed, signed

POOL = "xp"
MAX_AWARD = 9999
MAX_STUDIES = 20


def tracks(sheet: Sheet) -> dict[str, Track]:
    return {POOL: Track("Experience", None, sheet.experience.xp)}


def credit(outcome: Outcome[Sheet], actor: Actor[Sheet], award: Award) -> Actor[Sheet]:
    """Move the pool, either way, and record by how much it really moved."""
    had = actor.sheet.experience.xp
    has = max(0, min(MAX_XP, had + award.amount))
    if has != had:
        outcome.awards.append(Award(actor.key, POOL, has - had))
        outcome.confide(actor, f"{actor.true_name}: {had} → {has} XP.", "xp")
    return outcome.change(actor, experience=Experience(xp=has))


def award(actors: Sequence[Actor[Sheet]], amount: int, reason: str) -> Outcome[Sheet]:
    """The same amount to each. The title carries the reason into every XP log."""
    if not 1 <= amount <= MAX_AWARD:
        raise Refusal(f"An award is from 1 to {MAX_AWARD:,} XP.")
    if not reason.strip():
        raise Refusal("Give a reason for the award.")
    outcome: Outcome[Sheet] = Outcome(reason.strip(), f"{amount} XP", "good")
    outcome.note(f"Awarded to {listed(actor.name for actor in actors)}.")
    for actor in actors:
        if actor.sheet.experience.xp + amount > MAX_XP:
            raise Refusal(f"{actor.name} cannot hold more than {MAX_XP:,} XP.")
        credit(outcome, actor, Award(actor.key, POOL, amount))
    return outcome


def cost_to_improve(skill: Skill) -> int:
    return 2 * (skill.level + 1)


def waits_until(sheet: Sheet, key: str, clock: int) -> int | None:
    """When the skill can next be improved, if that is not now."""
    last = sheet.improved.get(key)
    return last + WEEK if last is not None and clock < last + WEEK else None


def improve(context: RuleContext[House], actor: Actor[Sheet], key: str) -> Outcome[Sheet]:
    """One level. The GM waives the wait by overruling."""
    sheet, skill = actor.sheet, actor.sheet.skills.get(key)
    if skill is None:
        raise Refusal(f"{actor.name} must learn that skill before improving it.")
    if skill.level >= MAX_LEVEL:
        raise Refusal(f"A sheet holds levels up to {MAX_LEVEL}.")
    cost = cost_to_improve(skill)
    _insist_can_spend(actor, cost)
    if until := waits_until(sheet, key, context.clock):
        date = context.almanac.date(until)
        context.object(
            "too-soon", f"A skill improves once a week, so {skill.name} waits until {date}."
        )

    outcome: Outcome[Sheet] = Outcome(f"{actor.name} improves {skill.name}", tone="good")
    level = skill.level + 1
    rating = signed(sheet.rating(skill) + 1)
    outcome.confide(actor, f"{skill.name} is now level {level}, rating {rating}.", "level")
    improved = sheet.improved | {skill.key: context.clock}
    sheet = structs.replace(sheet.knowing(skill, level), improved=improved)
    credit(outcome, actor.having(sheet), Award(actor.key, POOL, -cost))
    return outcome


def cost_to_learn(sheet: Sheet, kind: SkillKind) -> int:
    return kind.weeks * (1 if sheet.prefers(kind.key) else 2)


def learn(context: RuleContext[House], actor: Actor[Sheet], kind: SkillKind) -> Outcome[Sheet]:
    """Pay now, and know the skill once its weeks have passed."""
    sheet, key = actor.sheet, kind.key
    if key in sheet.skills:
        raise Refusal(f"{actor.name} already knows {kind.name}. Improve it instead.")
    if begun := sheet.studies.get(key):
        raise Refusal(
            f"{actor.name} is learning {kind.name} until {context.almanac.date(begun.ends)}."
        )
    if len(sheet.studies) >= MAX_STUDIES:
        raise Refusal(f"A sheet holds {MAX_STUDIES} unfinished studies at most.")
    cost = cost_to_learn(sheet, kind)
    _insist_can_spend(actor, cost)

    study = Study(skill=kind, ends=context.clock + kind.weeks * WEEK)
    outcome: Outcome[Sheet] = Outcome(
        f"{actor.name} starts learning {kind.name}", count(kind.weeks, "week")
    )
    outcome.tell(actor, f"It will be learned on {context.almanac.date(study.ends)}.")
    if not sheet.prefers(kind.key):
        outcome.tell(actor, "It is not a preferred skill: it costs double, and may need a teacher.")
    sheet = structs.replace(sheet, studies=sheet.studies | {key: study})
    credit(outcome, actor.having(sheet), Award(actor.key, POOL, -cost))
    return outcome


def abandon(actor: Actor[Sheet], key: str) -> Outcome[Sheet]:
    study = actor.sheet.studies.get(key)
    if study is None:
        raise Refusal(f"{actor.name} is not learning that.")
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} gives up learning {study.skill.name}")
    outcome.tell(actor, "The XP stays spent.")
    outcome.update(actor, _without_study(actor.sheet, key))
    return outcome


def pass_time(
    context: RuleContext[House], actors: Sequence[Actor[Sheet]], seconds: int
) -> Outcome[Sheet]:
    """Finish the studies that end in this time, earliest first."""
    outcome: Outcome[Sheet] = Outcome("")
    due = [
        (study, actor)
        for actor in actors
        for study in actor.sheet.studies.values()
        if study.ends <= context.clock + seconds and not actor.sheet.dead
    ]
    for study, actor in sorted(due, key=lambda pair: pair[0].ends):
        name, key = study.skill.name, study.skill.key
        sheet = _without_study(outcome.latest(actor).sheet, key)
        # A hand edit may have put the skill on the sheet meanwhile, and at a higher level.
        known = sheet.skills.get(key)
        sheet = sheet.knowing(known or study.skill, max(1, known.level) if known else 1)
        if key not in sheet.learned:
            sheet = structs.replace(sheet, learned=(*sheet.learned, key))
        outcome.update(actor, sheet)
        outcome.tell(
            actor,
            f"{context.almanac.date(study.ends)}: {actor.true_name} has learned {name}.",
            "level",
        )
    tiring.clear(outcome, actors, context.clock + seconds)
    return outcome


def _insist_can_spend(actor: Actor[Sheet], cost: int) -> None:
    if actor.sheet.dead:
        raise Refusal(f"{actor.name} is dead.")
    if cost > (xp := actor.sheet.experience.xp):
        raise Refusal(f"That costs {cost} XP, and {actor.name} has {xp}.")


def _without_study(sheet: Sheet, key: str) -> Sheet:
    return structs.replace(sheet, studies={k: s for k, s in sheet.studies.items() if k != key})
