"""Fate: losing it, turning evil, winning it back, and running out.

The evil are hunted once they are found out, so a fate roll and its verdict are for the character's
player and the GM alone.
"""

from collections.abc import Mapping

from msgspec import structs

from rules import things
from rules.dice import Dice
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Heading, Tone
from rules.terrisi.basis import Curse, FateRoll, basis_of
from rules.terrisi.house import House
from rules.terrisi.items import GRAVEST, Armour, Gear, Weapon
from rules.terrisi.rolls import Percentile, Pool, pool_of
from rules.terrisi.sheet import DEEDS_PER_POINT, FULL_FATE, Sheet
from rules.terrisi.wounds import insist_able
from rules.words import count

CURSE_COST = 1
MAX_DEEDS = 100


def temptation(sheet: Sheet, loss: int = 0) -> Percentile:
    """The fate roll, as it would stand after that loss."""
    return Percentile(threshold=sheet.fate.threshold - 2 * loss)


def evil_deed(
    context: RuleContext[House], actor: Actor[Sheet], points: int, deed: str = ""
) -> Outcome[Sheet]:
    _insist_weight(context, points, "An evil deed costs")
    insist_has_fate(actor)
    outcome: Outcome[Sheet] = Outcome(_titled(f"{actor.name} does an evil deed", deed))
    lose(context.own_dice, outcome, actor, points)
    return outcome


def cursed_items(sheet: Sheet) -> dict[str, Weapon | Armour | Gear]:
    cursed: dict[str, Weapon | Armour | Gear] = {}
    shelves: list[Mapping[str, Weapon | Armour | Gear]] = [sheet.weapons, sheet.armour, sheet.gear]
    for shelf in shelves:
        for key, item in sorted(shelf.items()):
            if item.curse:
                cursed[things.free_key(key, cursed)] = item
    return cursed


def control(sheet: Sheet, curse: int) -> Pool:
    """The Will Power roll that masters a cursed item."""
    return pool_of(sheet, "will_power", curse)


def use_cursed(context: RuleContext[House], actor: Actor[Sheet], key: str) -> Outcome[Sheet]:
    item = cursed_items(actor.sheet).get(key)
    if item is None or item.curse is None:
        raise Refusal(f"{actor.name} has no such cursed item.")
    insist_has_fate(actor)
    insist_able(context, actor)
    what = "a cursed item" if actor.hidden else item.name
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} uses {what}")
    held = struggle(context, outcome, actor, item.curse, context.own_dice)
    outcome.judge(held, "In control", "The curse takes hold")
    return outcome


def struggle(
    context: RuleContext[House],
    outcome: Outcome[Sheet],
    actor: Actor[Sheet],
    curse: int,
    dice: Dice,
) -> bool:
    """Whether the curse is mastered. The fate roll after a failure never uses typed dice."""
    roll = control(actor.sheet, curse).roll(dice, "Will Power")
    outcome.show(actor, roll)
    outcome.basis = Curse(actor.key, actor.sheet.fate.evil)
    if not roll.passed:
        lose(context.dice, outcome, actor, CURSE_COST)
    return bool(roll.passed)


def lose(dice: Dice, outcome: Outcome[Sheet], actor: Actor[Sheet], points: int) -> Actor[Sheet]:
    """One loss forces one roll, however many points it is."""
    if not actor.sheet.fate.points:
        return actor
    actor = move_fate(outcome, actor, -points)
    if actor.sheet.fate.points:
        return _roll(dice, outcome, actor)
    outcome.tell(
        actor, f"The dark gods reach for {actor.true_name}. The GM decides their fate.", "fall"
    )
    return outcome.update(actor, actor.sheet.with_fate(evil=True, offered=False))


def good_deed(actor: Actor[Sheet], deed: str = "", number: int = 1) -> Outcome[Sheet]:
    insist_has_fate(actor)
    deeds = "a good deed" if number == 1 else count(number, "good deed")
    outcome: Outcome[Sheet] = Outcome(_titled(f"{actor.name} does {deeds}", deed))
    points, toward = divmod(actor.sheet.fate.good_deeds + number, DEEDS_PER_POINT)
    actor = outcome.update(actor, actor.sheet.with_fate(good_deeds=toward))
    if points:
        _regain(outcome, actor, points)
    outcome.confide(actor, f"Good deeds toward the next point: {toward} of {DEEDS_PER_POINT}.")
    return outcome


def risk_life(
    context: RuleContext[House], actor: Actor[Sheet], points: int, deed: str = ""
) -> Outcome[Sheet]:
    _insist_weight(context, points, "Risking one's life gives")
    insist_has_fate(actor)
    outcome: Outcome[Sheet] = Outcome(_titled(f"{actor.name} risks their life for another", deed))
    _regain(outcome, actor, points)
    return outcome


def offer_roll(actor: Actor[Sheet]) -> Outcome[Sheet]:
    """The GM's offer, which the player takes up when they choose."""
    insist_has_fate(actor)
    if not actor.sheet.fate.evil:
        raise Refusal(f"{actor.name} has not turned evil.")
    if actor.sheet.fate.offered:
        raise Refusal(f"{actor.name} has a fate roll on offer already.")
    outcome: Outcome[Sheet] = Outcome(f"The GM weighs {actor.name}'s fate")
    _offer(outcome, actor)
    return outcome


def fate_roll(
    context: RuleContext[House], actor: Actor[Sheet], *, called: bool = False
) -> Outcome[Sheet]:
    """A fate roll that no loss forced: it was on offer, or the GM called for it."""
    insist_has_fate(actor)
    if not (called or actor.sheet.fate.offered):
        context.object(
            "no-fate-roll", f"{actor.name} has no fate roll on offer. Regaining fate brings one."
        )
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} makes a fate roll")
    _roll(context.own_dice, outcome, actor.having(actor.sheet.with_fate(offered=False)))
    return outcome


def confirm_demon_spawn(actor: Actor[Sheet]) -> Outcome[Sheet]:
    """The caller retires the character."""
    _insist_doomed(actor)
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} becomes a demon spawn", "Lost", "bad")
    outcome.tell(actor, f"Nothing is left of {actor.true_name}'s own mind.", "death")
    outcome.change(actor, demon_spawn=True, blows=())
    return outcome


def reprieve(actor: Actor[Sheet]) -> Outcome[Sheet]:
    """The GM's ruling that one point remains. Unlike regained fate, it offers no fate roll."""
    _insist_doomed(actor)
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} holds on", "Reprieved", "mixed")
    outcome.tell(actor, "The GM rules that the dark gods must wait.", "ruling")
    move_fate(outcome, actor, 1)
    return outcome


def insist_has_fate(actor: Actor[Sheet]) -> None:
    if actor.sheet.demon_spawn:
        raise Refusal(f"{actor.name} is a demon spawn.")
    if not actor.sheet.fate.points:
        raise Refusal(f"{actor.name} has no fate left, and the GM must rule on that first.")


def _roll(dice: Dice, outcome: Outcome[Sheet], actor: Actor[Sheet]) -> Actor[Sheet]:
    roll = temptation(actor.sheet).roll(dice, "Fate")
    evil, passed = actor.sheet.fate.evil, bool(roll.passed)
    step: Outcome[Sheet] = Outcome(f"{actor.name}'s fate roll")
    step.conclude(*verdict_for(evil=evil, passed=passed))
    step.basis = FateRoll(actor.key, evil)
    step.parts.append(Heading("Fate roll", step.verdict, step.tone, actor.key))
    step.show(actor, structs.replace(roll, seen_by=actor.key))
    actor = turn_fate(step, actor, passed=passed)
    outcome.include(step, seen_by=actor.key)
    return actor


def apply_revealed(outcome: Outcome[Sheet], actors: Actors[Sheet]) -> None:
    """A secret fate roll changes nothing until it is shown."""
    for step in outcome.steps:
        if isinstance(basis := basis_of(step), FateRoll):
            turn_fate(outcome, outcome.latest(actors[basis.by]), passed=step.tone == "good")


def verdict_for(*, evil: bool, passed: bool) -> tuple[str, Tone]:
    if passed:
        return "Turns back from evil" if evil else "Resists", "good"
    return "Stays evil" if evil else "Turns evil", "bad"


def turn_fate(outcome: Outcome[Sheet], actor: Actor[Sheet], *, passed: bool) -> Actor[Sheet]:
    fate = actor.sheet.fate
    if not passed:
        outcome.confide(actor, f"{actor.true_name} earns no XP until a fate roll succeeds.", "xp")
    elif fate.evil:
        outcome.confide(actor, f"{actor.true_name} can earn XP again.", "xp")
    evil = not passed or not fate.points
    return outcome.update(actor, actor.sheet.with_fate(evil=evil, offered=fate.offered and evil))


def move_fate(outcome: Outcome[Sheet], actor: Actor[Sheet], points: int) -> Actor[Sheet]:
    was = actor.sheet.fate.points
    now = max(0, min(FULL_FATE, was + points))
    change = f"{was} → {now}" if now != was else f"stays at {was}"
    most = ", the most there is" if was + points > FULL_FATE else ""
    line = f"{actor.true_name}: fate {change}{most}."
    outcome.confide(actor, line, "harm" if points < 0 else "healing")
    return outcome.update(actor, actor.sheet.with_fate(points=now))


def _regain(outcome: Outcome[Sheet], actor: Actor[Sheet], points: int) -> None:
    actor = move_fate(outcome, actor, points)
    if actor.sheet.fate.evil:
        _offer(outcome, actor)


def _offer(outcome: Outcome[Sheet], actor: Actor[Sheet]) -> None:
    outcome.confide(actor, f"{actor.true_name} may make a fate roll to turn back from evil.")
    outcome.update(actor, actor.sheet.with_fate(offered=True))


def _insist_weight(context: RuleContext[House], points: int, what: str) -> None:
    if points > GRAVEST:
        context.object("too-grave", f"{what} from 1 to {GRAVEST} fate points.")


def _insist_doomed(actor: Actor[Sheet]) -> None:
    if not actor.sheet.doomed:
        raise Refusal(f"{actor.name} has no lost fate to rule on.")


def _titled(title: str, deed: str) -> str:
    return f"{title}: {deed}" if deed else title
