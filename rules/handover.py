"""Passing the turn on, with a record from which a ruling can take that back."""

from collections.abc import Collection
from typing import Any

from msgspec import structs, to_builtins

from rules import effects, ticking, turns
from rules.effects import Body, borne
from rules.outcome import Actors, Outcome
from rules.report import Handover, Visit
from rules.system import System
from rules.turns import Fight


def hand_over(
    system: System[Any, Any],
    before: Fight,
    actors: Actors[Any],
    passed_over: Collection[str] = (),
    *,
    ended: bool = False,
) -> tuple[Fight, Outcome[Any]]:
    """Bring the turn to whoever can take it. If a turn has just `ended`, the fallen lose theirs.

    Those in `passed_over` are hidden, and take no part in the order. If anything changed, the
    outcome's `handover` says what.
    """
    fight = before.past_the_fallen(turns.able(system, actors), passed_over) if ended else before
    fight, outcome = ticking.turn_moves(system, fight, actors, passed_over)
    if fight == before and not outcome.actors:
        return fight, outcome
    visits, reached = [], False
    current = fight.current(turns.able(system, {**actors, **outcome.actors}) - set(passed_over))
    for key in fight.order:
        was, now = before.combatants[key], fight.combatants[key]
        had, has = borne(actors[key].sheet), borne(outcome.latest(actors[key]).sheet)
        visit = Visit(
            key,
            counted=key in fight.counted and key not in before.counted,
            skipped=now.acted and not was.acted,
            declared=was.declared and not now.declared,
            moved=tuple(outcome.moved.get(key, ())),
            effects={k: to_builtins(each) for k, each in had.items() if each != has.get(k)},
        )
        # Even with nothing to record, a ruling must know whom the turn reached or passed by.
        was_in_line = not (reached or was.acted or key in passed_over)
        if visit != Visit(key) or was_in_line:
            visits.append(visit)
        reached |= key == current
    outcome.handover = Handover(tuple(visits), ended)
    return fight, outcome


def take_back(
    body: Body[Any] | None, outcome: Outcome[Any], handover: Handover, actors: Actors[Any]
) -> None:
    """Reverse a handover's ticks, and the counting and ending of effects, on `actors`."""
    for visit in handover.visits:
        if body and (actor := actors.get(visit.key)):
            for moved, where in reversed(visit.moved):
                body.shift(outcome, outcome.latest(actor), -moved, where)
            effects.restore(body, outcome, actor, visit.effects)


def rewound(fight: Fight, handover: Handover) -> Fight:
    """The fight, with the turns that the handover began or skipped still to come."""
    for visit in handover.visits:
        if visit.skipped:
            declared = visit.declared or fight.combatants[visit.key].declared
            fight = fight.changing(visit.key, acted=False, declared=declared)
    counted = {visit.key for visit in handover.visits if visit.counted}
    return structs.replace(fight, counted=tuple(k for k in fight.counted if k not in counted))
