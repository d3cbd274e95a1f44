"""The exact odds of what an ability does to one target, from the steps that play it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from rules import effects, formulas
from rules.abilities import using
from rules.abilities.model import Ability
from rules.abilities.plan import Effects, Landing, Toll, Use, advance, happens
from rules.abilities.results import Damage, Healing, Inflict
from rules.abilities.using import Arts
from rules.dice import Dice
from rules.notation.chances import NEGLIGIBLE, Effort, TooManyOutcomes
from rules.outcome import Actor, Outcome, RuleContext
from rules.refusal import Refusal
from rules.system import System

MAX_STEPS = 100_000

Landings = Iterable[tuple[Landing, float]]  # Every way that the roll can go, with its chance.


class Odds(NamedTuple):
    success: float  # Of the roll. For a save, that is the target's.
    damage: Mapping[int, float]  # The chance of each amount that gets through.
    mean_healing: float  # Counting only what the target has lost.
    fell: float  # Down or dead.
    kill: float
    effects: Mapping[str, float]  # The chance that each is given, by its name.
    hindrance: str = ""  # Why the target cannot make a save, and so fails it.

    @property
    def failure(self) -> float:
        return max(0, 1 - self.success)

    @property
    def mean_damage(self) -> float:
        return sum(amount * chance for amount, chance in self.damage.items())


def odds(
    system: System[Any, Any], use: Use, landings: Landings, target: Actor[Any], known: Effects
) -> Odds | None:
    """`use` is `unrolled`. None if its dice can fall in too many ways to count."""
    tolls: dict[Toll, float] = defaultdict(float)
    success, effort = 0.0, Effort(MAX_STEPS)
    try:
        for landing, chance in landings:
            success += chance * landing.succeeded
            if chance > NEGLIGIBLE:
                for toll, p in _tolls(use, landing, known, effort).items():
                    tolls[Toll(0, (), toll.dealt, toll.steps)] += chance * p
    except TooManyOutcomes:
        return None

    body = system.body
    assert body is not None
    damage: dict[int, float] = defaultdict(float)
    given: dict[str, float] = defaultdict(float)
    totals: dict[str, float] = defaultdict(float)
    for toll, chance in tolls.items():
        sheet, healed = _after(body, toll, target)
        damage[toll.dealt] += chance
        totals["healing"] += chance * healed
        totals["fell"] += chance * (not system.condition(sheet).able)
        totals["kill"] += chance * (body.gone(sheet) or body.dying(sheet))
        for name in {s.result.effect.name for s in toll.steps if isinstance(s.result, Inflict)}:
            given[name] += chance
    return Odds(
        success,
        dict(sorted(damage.items())),
        totals["healing"],
        totals["fell"],
        totals["kill"],
        dict(given),
    )


def save_chance(
    arts: Arts[Any, Any], house: Any, ability: Ability, target: Actor[Any], ask: Any = None
) -> tuple[float, str]:
    """The chance that the target passes and, if they cannot roll at all, the reason."""
    if not (ask := ask or (ability.roll == "save" and arts.ask(ability.save))):
        return 1.0, ""
    try:
        return arts.chance(RuleContext(Dice(budget=0), house), target, ask), ""
    except Refusal as refusal:
        return 0.0, str(refusal)


def save_landings(
    arts: Arts[Any, Any], house: Any, ability: Ability, target: Actor[Any], ask: Any = None
) -> Landings:
    """For an ability that has a save or no roll. An `ask` is rolled in place of its own save."""
    passes, _ = save_chance(arts, house, ability, target, ask)
    for stops, chance in using.protections(arts, house, target, ability).items():
        yield using.landing(target, succeeded=True, stops=stops), chance * passes
        yield using.landing(target, stops=stops), chance * (1 - passes)


def _tolls(use: Use, landing: Landing, known: Effects, effort: Effort) -> dict[Toll, float]:
    """Takes the results in order, and merges the ways that have come to the same."""
    tolls = {Toll(landing.stops, landing.sources): 1.0}
    for place, result in enumerate(use.results):
        if result.to == "user":
            continue
        before, tolls = tolls, defaultdict(float)
        for toll, chance in before.items():
            if not happens(result, landing, toll.dealt):
                tolls[toll] += chance
                continue
            amounts: Mapping[Any, float] = {None: 1.0}
            if result.formula is not None:
                amounts = formulas.chances(result.formula, toll.dealt)
            if result.formula is not None and not isinstance(result, Damage | Healing):
                # Any other amount matters here only if it is 0.
                amounts = {0: amounts.get(0, 0.0), 1: 1 - amounts.get(0, 0.0)}
            effort.spend(len(amounts))
            for amount, p in amounts.items():
                if p:
                    tolls[advance(use, landing, toll, place, amount, known)] += chance * p
    return tolls


def _after(body: effects.Body[Any], toll: Toll, target: Actor[Any]) -> tuple[Any, int]:
    """The target's sheet after these wounds, and how much of the healing it could use."""
    outcome: Outcome[Any] = Outcome("")
    healed = 0
    for step in toll.steps:
        if isinstance(result := step.result, Healing):
            amount = formulas.value(result.amount)
            healed += effects.shift(body, outcome, target, amount, result.where, "")[0]
        elif isinstance(result, Damage):
            effects.shift(body, outcome, target, -formulas.value(result.amount), result.where, "")
    return outcome.latest(target).sheet, healed
