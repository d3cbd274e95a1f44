"""Skill, attribute and opposed checks, and their exact odds."""

from math import comb, expm1, log1p, nextafter

from msgspec import structs

from rules import effects
from rules.clock import day_of
from rules.dice import Dice
from rules.fields import Record
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Award, Die, Roll
from rules.talishar.basis import Check, Roller
from rules.talishar.house import House
from rules.talishar.sheet import Sheet
from rules.talishar.traits import SKILL, Trait, award, unperceiving
from rules.words import count, signed

BASE_CN = 4


class Challenge(Record, frozen=True, kw_only=True):
    """A check before it is rolled."""

    level: int
    task: int
    modifier: int = 0
    as_written: bool = False
    effects: str = ""  # Describes the effects included in `modifier`.

    @property
    def dice(self) -> int:
        return max(1, self.level)

    @property
    def cn(self) -> int:
        return max(2, BASE_CN + self.task - self.level)

    @property
    def xp(self) -> int:
        return max(0, 10 + 2 * (self.task - self.level)) if self.level > 0 else 0

    @property
    def sixes_roll_on(self) -> bool:
        return not self.as_written or self.cn > 6

    @property
    def die_chance(self) -> float:
        need, chance = self.cn - self.modifier, 1.0
        while need > 6:
            if not self.sixes_roll_on:
                return 0.0
            need, chance = need - 6, chance / 6
        return chance * (7 - max(2, need)) / 6

    @property
    def chance(self) -> float:
        return any_success(self.dice, self.die_chance)

    @property
    def terms(self) -> str:
        """'3 dice, +2 each, needing 5'."""
        each = f", {signed(self.modifier)}{' each' if self.dice > 1 else ''}"
        dice = count(self.dice, "die", "dice")
        effects = f" ({self.effects})" if self.effects else ""
        return f"{dice}{each if self.modifier else ''}, needing {self.cn}{effects}"

    def roll(self, dice: Dice, subject: str) -> Roll:
        rolled = tuple(self._die(dice) for _ in range(self.dice))
        hits = sum(die.mark == "hit" for die in rolled)
        return Roll(
            name="",
            subject=subject,
            dice=rolled,
            arithmetic=f"{self.terms} · level {self.level}, task level {self.task}",
            passed=hits > 0,
            chance=self.chance,
            numbers={
                "level": self.level,
                "task": self.task,
                "CN": self.cn,
                "modifier": self.modifier,
                "successes": hits,
            },
            typed=dice.typed,
        )

    def _die(self, dice: Dice) -> Die:
        need = self.cn - self.modifier
        faces = [dice.roll(6)]
        while faces[-1] == 6 and sum(faces) < need and self.sixes_roll_on:
            faces.append(dice.roll(6))
        return Die(6, tuple(faces), "hit" if faces[-1] != 1 and sum(faces) >= need else "miss")


def challenge(
    house: House, sheet: Sheet, subject: Trait, task: int, situation: int = 0
) -> Challenge:
    modifier = sheet.attributes[subject.attribute].modifier
    if not subject.is_skill:
        modifier = modifier if house.attribute_modifier else 0
    elif house.skill_modifier == "third":
        modifier = int(modifier / 3)
    elif house.skill_modifier == "none":
        modifier = 0
    bonus = effects.adjustment(sheet, "checks", subject.track.removeprefix(SKILL))
    return Challenge(
        level=max(0, subject.current),
        task=task,
        modifier=modifier + situation + bonus.total,
        effects=bonus.words,
        as_written=house.skill_modifier == "as written",
    )


def insist_free(context: RuleContext[House], actor: Actor[Sheet]) -> None:
    """Object unless `actor` is in a state to do anything."""
    sheet = actor.sheet
    if not sheet.conscious:
        context.object("cannot-act", f"{actor.name} is {'dead' if sheet.dead else 'unconscious'}.")
    effects.insist_free(context, actor)
    course = sheet.course
    if course and course.ends is not None and course.excused_through < day_of(context.clock):
        context.object(
            "in-training", f"{actor.name} is in training, and today is not marked as missed."
        )


def insist_able(context: RuleContext[House], actor: Actor[Sheet], subject: Trait) -> None:
    insist_free(context, actor)
    if unperceiving(actor.sheet, subject):
        context.object(
            "no-perception", f"{actor.name} has Perception 0, and so cannot roll {subject.name}."
        )
    if subject.trained_only and subject.level == 0:
        context.object("untrained", f"{subject.name} takes training, which {actor.name} lacks.")


def check(
    context: RuleContext[House],
    actor: Actor[Sheet],
    subject: Trait,
    task: int,
    situation: int = 0,
    *,
    called: bool = False,
) -> Outcome[Sheet]:
    insist_able(context, actor, subject)
    test = challenge(context.house, actor.sheet, subject, task, situation)
    untrained = ", untrained" if subject.is_skill and subject.level == 0 else ""
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} rolls {subject.name}{untrained}")
    xp = test.xp if _earns_xp(context.house, called=called) else 0
    roll = test.roll(context.own_dice, subject.name)
    numbers = roll.numbers | {"XP at stake": xp}
    outcome.show(actor, structs.replace(roll, numbers=numbers, track=subject.track))
    outcome.basis = Check([Roller(actor.key, subject.track, xp)])
    outcome.judge(roll.passed)
    if roll.passed:
        award(outcome, actor, Award(actor.key, subject.track, xp))
    return outcome


def opposed_challenge(house: House, sheet: Sheet, subject: Trait, situation: int = 0) -> Challenge:
    return challenge(house, sheet, subject, max(0, subject.current), situation)


def opposed(
    context: RuleContext[House],
    actor: Actor[Sheet],
    subject: Trait,
    rival: Actor[Sheet],
    rival_subject: Trait,
    situation: int = 0,
    *,
    called: bool = False,
) -> Outcome[Sheet]:
    if actor.key == rival.key:
        raise Refusal("An opposed check takes two characters.")
    insist_able(context, actor, subject)
    insist_able(context, rival, rival_subject)
    outcome: Outcome[Sheet] = Outcome(
        f"{actor.name}'s {subject.name} against {rival.name}'s {rival_subject.name}"
    )
    outcome.basis = basis = Check([])
    results = []
    for who, what, modifier, dice in (
        (actor, subject, situation, context.own_dice),
        (rival, rival_subject, 0, context.dice),
    ):
        test = opposed_challenge(context.house, who.sheet, what, modifier)
        roll = test.roll(dice, what.name)
        hits = roll.numbers["successes"]
        arithmetic = f"{test.terms}: {count(hits, 'success', 'successes')}"
        outcome.show(who, structs.replace(roll, arithmetic=arithmetic, track=what.track))
        xp = test.xp if _earns_xp(context.house, called=called) else 0
        basis.rollers.append(Roller(who.key, what.track, xp, who.name))
        results.append((hits, who, Award(who.key, what.track, xp)))

    if results[0][0] == results[1][0]:
        outcome.conclude("Tie", "mixed")
        return outcome
    _, winner, earned = max(results, key=lambda result: result[0])
    outcome.conclude(f"{winner.name} wins", "good" if winner is actor else "bad")
    award(outcome, winner, earned)
    return outcome


def any_success(dice: int, chance: float) -> float:
    """1 − (1 − chance) ** dice, without letting a long shot round to 0 or a big pool to 1."""
    return min(-expm1(dice * log1p(-chance)), nextafter(1, 0)) if chance else 0.0


def successes(dice: int, chance: float) -> list[float]:
    """The chance of each number of successes, from none to all."""
    return [comb(dice, k) * chance**k * (1 - chance) ** (dice - k) for k in range(dice + 1)]


def opposed_odds(ours: Challenge, theirs: Challenge) -> tuple[float, float]:
    """The chances to win and to tie."""
    other = successes(theirs.dice, theirs.die_chance)
    own = list(enumerate(successes(ours.dice, ours.die_chance)))
    win = sum(p * sum(other[:k]) for k, p in own)
    tie = sum(p * other[k] for k, p in own if k < len(other))
    return win, tie


def side_check(
    actor: Actor[Sheet], title: str, roll: Roll, track: str, xp: int, swing: int
) -> Outcome[Sheet]:
    """A check that is part of a larger action."""
    step: Outcome[Sheet] = Outcome(title)
    step.judge(roll.passed)
    step.show(actor, structs.replace(roll, track=track))
    step.basis = Check([Roller(actor.key, track, xp)], swing)
    return step


def _earns_xp(house: House, *, called: bool) -> bool:
    return called or house.check_xp == "every"
