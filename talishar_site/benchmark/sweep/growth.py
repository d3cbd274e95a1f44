"""Times each recipe in the usual world and in the large one, by turns."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from talishar_site.benchmark.sweep.meter import Cost, cost_of
from talishar_site.benchmark.sweep.search import Recipe
from talishar_site.benchmark.sweep.visitor import Visitor
from talishar_site.benchmark.sweep.world import Role, World

SUSPECT = 1.6  # Growth that is worth a second look.
MOST_TIMINGS = 4
# These must visit every row, and leave no table behind to be kept waiting.
ENDINGS = {"campaign.delete", "POST campaign-delete"}

Visitors = dict[Role, Visitor]


class Timing(NamedTuple):
    game: str
    recipe: Recipe
    usual: Cost
    large: Cost | None  # A heavy job is not run there.

    @property
    def name(self) -> str:
        return f"{self.recipe.name} ({self.game}, {self.recipe.role})"

    @property
    def is_read(self) -> bool:
        return self.recipe.attempt.method == "GET"

    @property
    def large_ms(self) -> float:
        return self.large.ms if self.large else 0

    @property
    def growth(self) -> float:
        return self.large_ms / self.usual.ms


def visitors(world: World) -> Visitors:
    return {role: Visitor(world, role) for role in world.seats}


def timed(recipe: Recipe, usual: Visitors, large: Visitors) -> Timing:
    """What seems to grow is timed again, since it may have met bad luck or an empty cache."""

    def cost(at: Visitors) -> Cost:
        return cost_of(recipe, at[recipe.role], at["RM"])

    game, first = usual["RM"].world.campaign.game, cost(usual)
    if first.is_heavy or recipe.name in ENDINGS:
        return Timing(game, recipe, first, None)
    usuals, larges = [first], [cost(large)]
    while len(usuals) < MOST_TIMINGS and _is_doubtful(_best(usuals), _best(larges)):
        usuals.append(cost(usual))
        larges.append(cost(large))
    return Timing(game, recipe, _best(usuals), _best(larges))


def worst_first(timings: Iterable[Timing], measure: Callable[[Timing], float]) -> list[Timing]:
    """Each action once, in the game and the role in which it does worst."""
    worst: dict[str, Timing] = {}
    for each in sorted(timings, key=measure, reverse=True):
        worst.setdefault(each.recipe.name, each)
    return list(worst.values())


def _is_doubtful(usual: Cost, large: Cost) -> bool:
    return large.ms > SUSPECT * usual.ms or large.queries > usual.queries


def _best(costs: list[Cost]) -> Cost:
    return min(costs)._replace(queries=min(cost.queries for cost in costs))
