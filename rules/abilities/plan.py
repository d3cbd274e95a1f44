"""Working out what an ability does, given its dice and how the roll went. No sheet is touched."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from msgspec import structs

from rules import formulas, resistances
from rules.abilities.model import lead
from rules.abilities.results import AnyResult, Count, Cure, Damage, Healing, Inflict, Ward
from rules.effects import MAX_LENGTH, OPEN_ENDED, Effect
from rules.fields import Record
from rules.resistances import Response, Source

Effects = Mapping[str, Effect]  # The catalogue's, by key.
Responses = tuple[tuple[str, Response], ...]


class Use(Record, frozen=True, kw_only=True, omit_defaults=True):
    """One use of an ability. The amounts in its results have been filled in and rolled."""

    cause: str  # Public text.
    user: str = ""  # A character's key. A trap has none.
    results: tuple[AnyResult, ...] = ()
    is_attack: bool = False  # Protection counts, and the game itself tells of the damage.
    by_hand: bool = False  # The RM's own amounts, which the title tells of.
    sources: tuple[Source, ...] = ()  # The user's own, if it hurts them.
    ward: dict[str, Any] = {}  # The fields of the effect that a `Ward` gives.


class Landing(Record, frozen=True, kw_only=True, omit_defaults=True):
    """How the roll went for one target, or for one shot. A ruling changes only this."""

    target: str = ""  # A character's key, unless the ability was used on nobody.
    succeeded: bool = False
    # The leading amount is multiplied by `times`, gains `bonus`, and is at least `least`.
    times: int = 1
    bonus: int = 0
    least: int = 0
    halved: bool = False
    stops: int = 0  # The target's protection.
    where: str = ""  # It overrides where the results go.
    futile: bool = False  # Nothing is left to lose there, so no damage gets through.
    sources: tuple[Source, ...] = ()
    instead: int | None = None  # The damage that the RM has put in place of the rules'.
    waits: bool = False  # For the RM's decision, until which nothing comes of it.


class Step(Record, frozen=True, omit_defaults=True):
    """One thing that happens to one character. Its amount is final."""

    who: str
    result: AnyResult
    responses: Responses = ()  # To the kinds in its damage, by their names.
    by_damage: bool = (
        False  # This `Cure` is an effect's own answer to damage, and may only pause it.
    )


class Toll(NamedTuple):
    """What has come of one landing so far, as its results are taken in order."""

    stops: int  # The protection that is left.
    sources: tuple[Source, ...]
    dealt: int = 0
    steps: tuple[Step, ...] = ()

    @property
    def losses(self) -> Counter[str]:
        """The damage, by where it goes."""
        found: Counter[str] = Counter()
        for step in self.steps:
            if isinstance(step.result, Damage):
                found[step.result.where] += formulas.value(step.result.amount)
        return +found


class Hit(Record, frozen=True):
    """A landing that waits for the RM, on its target's sheet."""

    use: Use
    landing: Landing


def waiting(use: Use, landing: Landing) -> Hit:
    """It leaves out what has happened already, and the secrets of both sheets."""
    later = tuple(each for each in use.results if each.to == "target" or each.follows_damage)
    return Hit(
        structs.replace(use, results=later, sources=()),
        structs.replace(landing, sources=(), waits=False),
    )


def plan(use: Use, landings: Sequence[Landing], effects: Effects) -> list[Step]:
    """The targets' steps and then the user's, which happen once for all the targets."""
    tolls = [(each, weigh(use, each, effects)) for each in landings if not each.waits]
    steps = [step for _, toll in tolls for step in toll.steps]
    own = [place for place, result in enumerate(use.results) if result.to == "user"]
    if not (own and use.user and landings):
        return steps
    dealt = sum(toll.dealt for _, toll in tolls)
    best = max(landings, key=lambda each: (each.succeeded, not each.halved))
    landing = structs.replace(best, target=use.user, where="")
    toll = Toll(0, use.sources)
    for place in own:
        result = use.results[place]
        if result.follows_damage:
            due = any(happens(result, each, toll.dealt) for each, toll in tolls)
        else:
            due = any(happens(result, each, 0) for each in landings)
        if due:
            toll = advance(use, landing, toll, place, _amount(result, dealt), effects)
    return [*steps, *toll.steps]


def weigh(use: Use, landing: Landing, effects: Effects) -> Toll:
    """What one landing does to its target."""
    toll, each = _weigh(use, landing, effects, None)
    if landing.instead in (None, toll.dealt) or not each:
        return toll
    assert landing.instead is not None
    ruled = dict(zip(each, shares(landing.instead, list(each.values())), strict=True))
    return _weigh(use, landing, effects, ruled)[0]


def _weigh(
    use: Use, landing: Landing, effects: Effects, ruled: Mapping[int, int] | None
) -> tuple[Toll, dict[int, int]]:
    """The toll, and how much each damage result dealt. `ruled` sets those instead."""
    toll, dealt = Toll(landing.stops, landing.sources), {}
    for place, result in enumerate(use.results if landing.target else ()):
        if result.to == "user" or not happens(result, landing, toll.dealt):
            continue
        before = toll.dealt
        if ruled is not None and isinstance(result, Damage):
            toll = _hurt(landing, toll, result, ruled.get(place, 0), "")
        else:
            toll = advance(use, landing, toll, place, _amount(result, before), effects)
        if isinstance(result, Damage):
            dealt[place] = toll.dealt - before
    return toll, dealt


def shares(total: int, parts: Sequence[int]) -> list[int]:
    """`total`, divided in the proportions of `parts`. The first gets what is left over."""
    rest = [total * part // (sum(parts) or 1) for part in parts[1:]]
    return [total - sum(rest), *rest]


def happens(result: AnyResult, landing: Landing, dealt: int) -> bool:
    if result.when == "through":
        return dealt > 0 and not landing.futile
    return _is_in_full(result, landing) or (isinstance(result, Damage) and result.half)


def advance(
    use: Use, landing: Landing, toll: Toll, place: int, amount: int | None, effects: Effects
) -> Toll:
    """The toll after the result at this `place` has happened, with this `amount`."""
    result, sources = use.results[place], toll.sources
    plain: dict[str, Any] = {"when": "success", "to": "target"}
    match result:
        case Damage():
            amount = scaled(use, landing, place, amount or 0)
            stopped = min(toll.stops, amount) if use.is_attack or result.armoured else 0
            how = resistances.response(sources, result.kind) if amount > stopped else ""
            toll = toll._replace(stops=toll.stops - stopped)
            return _hurt(landing, toll, result, resistances.after(amount - stopped, how), how)
        case Healing():
            amount = scaled(use, landing, place, amount or 0)
            done: list[AnyResult] = [Healing(amount=amount, where=landing.where or result.where)]
        case Inflict():
            effect = effects.get(result.effect.key)
            if amount == 0 or (effect and resistances.response(sources, effect.kind) == "immune"):
                return toll
            if landing.halved and not use.is_attack:
                timed = effect and effect.lasts not in OPEN_ENDED
                amount = _half(amount or (effect.length if effect and timed else 0)) or None
            done = [Inflict(effect=result.effect, amount=amount and min(amount, MAX_LENGTH))]
            sources += tuple(resistances.of_effect(effect)) if effect else ()
        case Cure():
            ended = {ref.key: ref for ref in result.effects}
            done = [Cure(effects=(ref,)) for ref in ended.values()]
            sources = tuple(s for s in sources if not (s.effect and s.effect.key in ended))
        case Ward() | Count():
            done = [structs.replace(result, amount=amount, **plain)] if amount else []
        case _:
            done = [structs.replace(result, **plain)]
    steps = (*toll.steps, *(Step(landing.target, each) for each in done))
    return toll._replace(steps=steps, sources=sources)


def scaled(use: Use, landing: Landing, place: int, amount: int) -> int:
    """Damage or healing as the roll leaves it, before protection."""
    result = use.results[place]
    if place == lead(use.results, is_attack=use.is_attack) and landing.succeeded:
        amount = max(landing.least, amount * landing.times + landing.bonus)
    if result.when != "through" and not _is_in_full(result, landing):
        amount //= 2
    is_backlash = result.to == "user" and isinstance(result, Damage)
    if landing.halved and not (is_backlash or formulas.uses_dealt(result.formula)):
        amount = amount // 2 if use.is_attack else _half(amount)
    return amount


def _hurt(landing: Landing, toll: Toll, result: Damage, amount: int, how: Response) -> Toll:
    """Damage that follows other damage to the same place is one wound."""
    if not (amount or how):
        return toll
    steps, where, total = list(toll.steps), landing.where or result.where, amount
    responses: Responses = ((result.kind.name, how),) if how and result.kind else ()
    if steps and isinstance(last := steps[-1].result, Damage) and last.where == where:
        total += formulas.value(last.amount)
        responses = tuple(dict.fromkeys((*steps.pop().responses, *responses)))
    steps.append(Step(landing.target, Damage(amount=total, where=where), responses))
    broken = [source for source in toll.sources if amount and source.is_broken_by(result.kind)]
    # They go first, so that more damage can still join this step.
    steps[:0] = [
        Step(landing.target, Cure(effects=(s.effect,)), by_damage=True) for s in broken if s.effect
    ]
    sources = tuple(source for source in toll.sources if source not in broken)
    return Toll(toll.stops, sources, toll.dealt + amount, tuple(steps))


def _is_in_full(result: AnyResult, landing: Landing) -> bool:
    return result.when == "always" or (result.when == "success") == landing.succeeded


def _amount(result: AnyResult, dealt: int) -> int | None:
    return None if result.formula is None else formulas.value(result.formula, dealt)


def _half(number: int) -> int:
    """Rounded down, and at least 1."""
    return number and max(1, number // 2)
