"""Hit points. The rules put a character down; healing and death are the GM's to enter."""

from collections.abc import Sequence

from msgspec import structs

from rules import effects, ticking
from rules.abilities import settling
from rules.abilities.plan import Hit, shares
from rules.basis import without_last
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.refusal import Refusal
from rules.system import Condition, Vital
from rules.talislanta import tiring
from rules.talislanta.house import House
from rules.talislanta.items import MAX_POINTS, TalislantaEffect
from rules.talislanta.sheet import Blow, Sheet
from rules.words import count

RESTED = 3  # Hit points, before CON, under the house rule.


def condition(sheet: Sheet) -> Condition:
    if sheet.dead:
        return Condition("dead", able=False, gone=True)
    question = "has taken a blow" if sheet.suggested_damage else ""
    if not sheet.standing:
        return Condition("down", able=False, question=question)
    hurt = sheet.hit_points.current < sheet.hit_points.full
    return Condition("hurt" if hurt else "unhurt", question=question)


def vitals(sheet: Sheet) -> list[Vital]:
    return [Vital("Hit points", sheet.hit_points.current, sheet.hit_points.full)]


def shift(outcome: Outcome[Sheet], actor: Actor[Sheet], points: int) -> int:
    """Add or take hit points, say what that does, and return how far they really moved."""
    before = actor.sheet
    sheet = before.with_hit_points(before.hit_points.current + points)
    was, now, who = before.hit_points.current, sheet.hit_points.current, actor.true_name
    if now != was:
        outcome.update(actor, sheet)
        outcome.confide(
            actor,
            f"{who}: {was} → {now} of {count(sheet.hit_points.full, 'hit point')}.",
            "harm" if now < was else "healing",
        )
    if before.standing and not sheet.standing:
        outcome.tell(actor, f"{who} is down.", "fall")
    elif sheet.standing and not before.standing:
        outcome.tell(actor, f"{who} is up again.", "healing")
    return now - was


def suggest(outcome: Outcome[Sheet], actor: Actor[Sheet], blow: Blow) -> None:
    waiting = min(MAX_POINTS, actor.sheet.suggested_damage + blow.points)
    outcome.change(actor, suggested_damage=waiting, blows=(*actor.sheet.blows, blow))
    _ask(outcome, actor, blow.points)


def withdraw(outcome: Outcome[Sheet], actor: Actor[Sheet], blow: Blow) -> Actor[Sheet]:
    waiting = max(0, actor.sheet.suggested_damage - blow.points)
    return outcome.change(
        actor, suggested_damage=waiting, blows=without_last(actor.sheet.blows, blow)
    )


def rule_on_damage(
    context: RuleContext[House],
    actor: Actor[Sheet],
    points: int | None = None,
    seen: int | None = None,
    others: Actors[Sheet] | None = None,
) -> Outcome[Sheet]:
    """Accept the damage that was suggested, or deal `points` in its place.

    If the GM has `seen` only so much of it, the blows that have come since still wait. An
    attacker who gains from the damage must be among the `others`.
    """
    if not (waiting := actor.sheet.suggested_damage):
        raise Refusal(f"No damage to {actor.name} is waiting for a ruling.")
    since = max(0, waiting - (seen or waiting))
    points = waiting - since if points is None else points
    decided, newer = list(actor.sheet.blows), list[Blow]()
    while decided and sum(blow.points for blow in newer) < since:
        newer.insert(0, decided.pop())
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} takes {points or 'no'} damage")
    actor = outcome.change(actor, suggested_damage=since, blows=tuple(newer))
    hits = [(blow.hit, blow.points) for blow in decided if blow.hit]
    plain = max(0, waiting - since - sum(part for _, part in hits))
    *dealt, rest = shares(points, [*(part for _, part in hits), plain])
    shift(outcome, actor, -rest)
    for (hit, _), part in zip(hits, dealt, strict=True):
        ruled = Hit(hit.use, structs.replace(hit.landing, instead=part))
        settling.decide(BODY, context, outcome, ruled, outcome.latest(actor), others or {})
    if since:
        _ask(outcome, actor, since)
    return outcome


def _ask(outcome: Outcome[Sheet], actor: Actor[Sheet], points: int) -> None:
    outcome.tell(actor, f"The GM decides if {actor.true_name} takes {points} damage.", "ruling")


def rest(
    context: RuleContext[House], actors: Sequence[Actor[Sheet]], points: int | None = None
) -> Outcome[Sheet]:
    """A night passes once for all. Each regains the GM's `points`, or what the house rule gives."""
    living = [actor for actor in actors if not actor.sheet.dead]
    if not living:
        raise Refusal("There is nobody to rest.")
    outcome: Outcome[Sheet] = ticking.sleep(BODY, context, living)
    tiring.clear(outcome, living)
    for actor in map(outcome.latest, living):
        shift(outcome, actor, nightly(context.house, actor.sheet) if points is None else points)
    return outcome


def nightly(house: House, sheet: Sheet) -> int:
    return max(1, RESTED + sheet.attributes.CON) if house.rest == "constitution" else 0


def declare_dead(actor: Actor[Sheet]) -> Outcome[Sheet]:
    if actor.sheet.dead:
        raise Refusal(f"{actor.name} is already dead.")
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} dies", "Dead", "bad")
    outcome.tell(actor, f"The GM rules that {actor.true_name} is dead.", "death")
    sheet = actor.sheet.with_hit_points(0)
    outcome.update(
        actor, structs.replace(sheet, dead=True, suggested_damage=0, blows=(), effects={})
    )
    return outcome


def revive(actor: Actor[Sheet]) -> Outcome[Sheet]:
    """Alive and up, with one hit point."""
    if not actor.sheet.dead:
        raise Refusal(f"{actor.name} is not dead.")
    outcome: Outcome[Sheet] = Outcome(f"{actor.name} returns to life", "Alive", "good")
    outcome.update(actor, structs.replace(actor.sheet.with_hit_points(1), dead=False))
    return outcome


def is_reeling(sheet: Sheet) -> bool:
    """The damage that waits for the GM would put them down."""
    return sheet.standing and sheet.suggested_damage >= sheet.hit_points.current


BODY = effects.Body[Sheet](
    effect=TalislantaEffect,
    shift=lambda outcome, actor, n, where: (
        0 if actor.sheet.dead else shift(outcome, actor, n),
        "",
    ),
    amount=lambda points, where: count(points, "hit point"),
    gone=lambda sheet: sheet.dead,
)
