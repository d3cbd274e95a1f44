"""Advancing effects with turns and the clock: periodic damage or healing (ticks), and expiry."""

from collections import Counter
from collections.abc import Callable, Collection, Container, Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from msgspec import structs

from rules import counters, effects
from rules.calendars.almanac import Almanac
from rules.clock import REST, span
from rules.effects import SECONDS, SOMETHING, Body, Borne, bearing, borne
from rules.outcome import Actor, Actors, Outcome, RuleContext
from rules.refusal import Refusal
from rules.report import Line
from rules.system import System
from rules.turns import Fight
from rules.words import listed

# Each effect may tick this often in one move of the clock, which covers a year of days.
FREE_TICKS = 366
# Beyond those, all effects share this many: about ten years of hours.
MAX_TICKS = 100_000


@dataclass
class Ticked(Outcome[Any]):
    """An outcome that also keeps, for each bearer, what each tick moved and where."""

    moved: dict[str, list[tuple[int, str]]] = field(default_factory=dict)


def turn_moves(
    system: System[Any, Any], fight: Fight, actors: Actors[Any], passed_over: Collection[str] = ()
) -> tuple[Fight, Ticked]:
    """Settle the turns that have ended and begun, and skip those who cannot act.

    Idempotent. Combatants in `passed_over` are left out of the turn order.
    """
    outcome = Ticked("")
    if not (fight.round and (body := system.body)):
        return fight, outcome

    def able(key: str) -> bool:
        return system.condition(outcome.latest(actors[key]).sheet).able

    ordered = [key for key in fight.order if key not in passed_over]
    for key in fight.counted:
        if key in fight.combatants and fight.combatants[key].acted:
            turn_ends(body, outcome, actors[key])
    for key in ordered:
        if fight.combatants[key].acted or not able(key):
            continue
        if key in fight.counted:
            # Whatever stops them has come since their turn began. It takes this turn, which counts.
            _advance(body, outcome, actors[key], lambda each: each.effect.stops)
        fight = _begin_turn(body, outcome, fight, actors[key])
        cause = effects.stopped_by(outcome.latest(actors[key]).sheet)
        if able(key) and not cause:
            return fight, outcome
        if able(key):
            why = "" if cause == SOMETHING else f": {cause}"
            outcome.tell(actors[key], f"{actors[key].true_name} loses the turn{why}.", "effect")
        fight = fight.changing(key, acted=True, declared=False)
        turn_ends(body, outcome, actors[key])
    return _begin_and_end_turns(body, outcome, fight, [actors[key] for key in ordered]), outcome


def catch_up(body: Body[Any], before: Actor[Any], after: Actor[Any]) -> Outcome[Any]:
    """Count a turn that is under way for new effects, which should have come before it began."""
    outcome, had = Ticked(""), borne(before.sheet)
    # `turn_moves` counts the turn for one that takes it away.
    _advance(body, outcome, after, lambda each: not (each.effect.key in had or each.effect.stops))
    return outcome


def round_ends(system: System[Any, Any], fight: Fight, actors: Actors[Any]) -> Outcome[Any]:
    """Advance the effects of those who did not get to finish a turn this round, or have left."""
    outcome = Ticked("")
    if fight.round and system.body:
        bearers = [actors[key] for key in (*fight.order, *fight.away) if key in actors]
        _begin_and_end_turns(system.body, outcome, fight, bearers)
    return outcome


def turn_ends(body: Body[Any], outcome: Outcome[Any], actor: Actor[Any]) -> None:
    for key, each in sorted(borne(outcome.latest(actor).sheet).items()):
        if each.until == "rounds" and each.end <= 0:
            effects.lift(body, outcome, actor, key)


def ticking(sheet: Any) -> list[Borne[Any]]:
    """The effects that have rounds left in which to hurt or heal."""
    in_rounds = (each for each in borne(sheet).values() if each.until == "rounds")
    return [each for each in in_rounds if each.end > 0 and _each_round(each)]


def bound_to_turns(sheet: Any) -> dict[str, Borne[Any]]:
    """The effects that make a difference when a turn comes to their bearer."""
    return {
        key: each
        for key, each in borne(sheet).items()
        if each.until == "rounds" or each.effect.stops or each.effect.actions or _each_round(each)
    }


def fight_ends(body: Body[Any], actors: Sequence[Actor[Any]], *, run_out: bool) -> Outcome[Any]:
    outcome: Outcome[Any] = Outcome("")
    ticks = _Ticks(body, outcome)
    for actor in actors:
        left = [each for _, each in sorted(borne(actor.sheet).items()) if each.until == "rounds"]
        for number in range(max((each.end for each in left), default=0) if run_out else 0):
            for each in left:
                if number < each.end and _each_round(each):
                    ticks.tick(actor, each)
        ticks.tell(actor)
        if actor.kind != "creature":
            effects.end(body, outcome, actor, "rounds", "fight")
            counters.refill(outcome, actor, "fight")
    return outcome


def pass_time(
    system: System[Any, Any],
    context: RuleContext[Any],
    actors: Sequence[Actor[Any]],
    seconds: int,
    counting_rounds: Container[str] = (),
) -> Outcome[Any]:
    """The game's own `pass_time`, with ticks and endings among its events in order of time."""
    outcome: Outcome[Any] = Outcome("")
    until, clocks = context.clock + seconds, {actor.key: context.clock for actor in actors}

    def reach(group: Sequence[Actor[Any]], moment: int) -> None:
        """Characters' events are independent, so only those concerned are brought up to date."""
        if moment > (clock := clocks[group[0].key]):
            now = [outcome.latest(actor) for actor in group]
            outcome.absorb(system.pass_time(replace(context, clock=clock), now, moment - clock))
            clocks.update({actor.key: moment for actor in group})

    if system.body:
        for actor in actors:
            if actor.key not in counting_rounds:
                effects.end(system.body, outcome, actor, "rounds")
        _elapse(
            system.body,
            context.almanac,
            outcome,
            actors,
            until,
            lambda actor, moment: reach([actor], moment),
        )
    for clock in sorted(set(clocks.values()) - {until}):
        reach([actor for actor in actors if clocks[actor.key] == clock], until)
    for actor in actors:
        counters.elapse(outcome, actor, context.clock, until)
    return outcome


def sleep(body: Body[Any], context: RuleContext[Any], actors: Sequence[Actor[Any]]) -> Outcome[Any]:
    """A rest, in which effects tick and end. The game adds its own healing afterwards."""
    outcome: Outcome[Any] = Outcome(rest_title(actors), span(REST), seconds=REST)
    for actor in actors:
        effects.end(body, outcome, actor, "rounds")
    _elapse(
        body, context.almanac, outcome, actors, context.clock + REST, lambda actor, moment: None
    )
    for actor in actors:
        effects.end(body, outcome, actor, "rest")
        counters.refill(outcome, actor, "rest")
    return outcome


def rest_title(actors: Sequence[Actor[Any]]) -> str:
    return f"{listed(actor.name for actor in actors)} {'rests' if len(actors) == 1 else 'rest'}"


def _each_round(each: Borne[Any]) -> bool:
    return each.effect.every == "round" and bool(each.effect.damage or each.effect.healing)


def _begin_turn(body: Body[Any], outcome: Ticked, fight: Fight, actor: Actor[Any]) -> Fight:
    """Advance the actor's effects for the start of a turn, at most once a round."""
    if actor.key in fight.counted:
        return fight
    _advance(body, outcome, actor, lambda each: True)
    return structs.replace(fight, counted=(*fight.counted, actor.key))


def _advance(
    body: Body[Any], outcome: Ticked, actor: Actor[Any], counts: Callable[[Borne[Any]], bool]
) -> None:
    for key, each in sorted(borne(outcome.latest(actor).sheet).items()):
        if not counts(each) or key not in borne(outcome.latest(actor).sheet):
            continue
        if each.until == "rounds":
            if each.end <= 0:  # Its last turn was cut short by the end of another fight.
                continue
            _amend(outcome, actor, key, end=each.end - 1)
        if _each_round(each):
            for moved, where in _tick(body, outcome, actor, each.effect, each.name):
                outcome.moved.setdefault(actor.key, []).append((moved, where))


def _tick(
    body: Body[Any], outcome: Outcome[Any], actor: Actor[Any], effect: effects.Effect, cause: str
) -> list[tuple[int, str]]:
    """Hurt and heal once. Returns how much each really moved, and where."""
    sheet, moves = outcome.latest(actor).sheet, list[tuple[int, str]]()
    if borne(sheet)[effect.key].paused:
        _amend(outcome, actor, effect.key, paused=False)
        return moves
    for amount in (-effects.harm_to(sheet, effect), effect.healing):
        moved, where = effects.shift(body, outcome, actor, amount, effect.where, cause)
        moves += [(moved, where)] if moved else []
        for key in effects.broken_by(sheet, effect) if moved < 0 else ():
            effects.interrupt(body, outcome, actor, key)
    return moves


def _begin_and_end_turns(
    body: Body[Any], outcome: Ticked, fight: Fight, actors: Sequence[Actor[Any]]
) -> Fight:
    for actor in actors:
        if actor.key in fight.combatants and effects.stopped_by(outcome.latest(actor).sheet):
            fight = fight.changing(actor.key, acted=True)  # Waking must not cost a second round.
        fight = _begin_turn(body, outcome, fight, actor)
        turn_ends(body, outcome, actor)
    return fight


def _amend(outcome: Outcome[Any], actor: Actor[Any], key: str, **changes: int) -> None:
    actor = outcome.latest(actor)
    effects = borne(actor.sheet)
    changed = structs.replace(effects[key], **changes)
    outcome.update(actor, bearing(actor.sheet, {**effects, key: changed}))


def _elapse(
    body: Body[Any],
    almanac: Almanac,
    outcome: Outcome[Any],
    actors: Sequence[Actor[Any]],
    until: int,
    reach: Callable[[Actor[Any], int], None],
) -> None:
    bearers = {actor.key: actor for actor in actors if borne(outcome.latest(actor).sheet)}
    ticks = _Ticks(body, outcome)
    due: dict[tuple[str, str], int] = {}
    for moment, ending, who, key in sorted(_events(outcome, bearers, until)):
        reach(bearers[who], moment)
        actor = outcome.latest(bearers[who])
        if (each := borne(actor.sheet).get(key)) is None:  # Damage has ended it.
            continue
        if ending:
            ticks.tell(actor)
            effects.lift(body, outcome, actor, key, almanac.date(moment))
            due.pop((who, key), None)
        else:
            ticks.tick(actor, each)
            due[who, key] = moment + SECONDS[each.effect.every]
    for (who, key), moment in due.items():
        if key in borne(outcome.latest(bearers[who]).sheet):
            _amend(outcome, bearers[who], key, due=moment)
    for actor in bearers.values():
        ticks.tell(actor)


def _events(
    outcome: Outcome[Any], bearers: Actors[Any], until: int
) -> Iterator[tuple[int, bool, str, str]]:
    """Yields (time, is an ending, bearer, effect), so a last tick sorts before the ending."""
    ticks = 0
    for who, actor in bearers.items():
        for key, each in borne(outcome.latest(actor).sheet).items():
            last = min(until, each.end) if each.until == "time" else until
            if each.due is not None and each.effect.every in SECONDS:
                moments = range(each.due, last + 1, SECONDS[each.effect.every])
                if (ticks := ticks + len(moments[FREE_TICKS:])) > MAX_TICKS:
                    raise Refusal("Too many effects fall due in that time. Take it in steps.")
                yield from ((moment, False, who, key) for moment in moments)
            if each.until == "time" and each.end <= until:
                yield each.end, True, who, key


class _Ticks:
    """Sums many ticks into one line for each effect, followed by consequences such as a fall."""

    def __init__(self, body: Body[Any], outcome: Outcome[Any]) -> None:
        self.body, self.outcome = body, outcome
        self.moved: dict[str, Counter[tuple[str, str, bool]]] = {}
        self.led_to: dict[str, dict[Line, None]] = {}
        self.idle: dict[tuple[str, str], Any] = {}  # The sheet on which an effect last did nothing.

    def tick(self, actor: Actor[Any], each: Borne[Any]) -> None:
        sheet = self.outcome.latest(actor).sheet
        if self.idle.get((actor.key, each.effect.key)) is sheet or each.effect.key not in borne(
            sheet
        ):
            return
        self.idle[actor.key, each.effect.key] = sheet  # If this tick does anything, it replaces it.
        step: Outcome[Any] = Outcome("")
        moves = _tick(self.body, step, self.outcome.latest(actor), each.effect, "")
        for moved, where in moves:
            self.moved.setdefault(actor.key, Counter())[each.name, where, moved > 0] += moved
        self.outcome.actors |= step.actors
        # Skip each tick's own line, and the private lines that give the sheet's numbers.
        own = Outcome[Any]("")
        for moved, where in moves:
            effects.tell_of(self.body, own, actor, moved, where, "")
        lines = (part for part in step.parts if isinstance(part, Line) and part not in own.parts)
        news = (line for line in lines if line.seen_by != actor.key)
        self.led_to.setdefault(actor.key, {}).update(dict.fromkeys(news))

    def tell(self, actor: Actor[Any]) -> None:
        for (cause, where, _), moved in self.moved.pop(actor.key, Counter()).items():
            effects.tell_of(self.body, self.outcome, actor, moved, where, cause)
        self.outcome.parts += self.led_to.pop(actor.key, {})
