"""A sweep's results, as figures and as rankings."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field

from talishar_site.benchmark.plan import Figures
from talishar_site.benchmark.sweep.growth import Timing, worst_first
from talishar_site.benchmark.sweep.meter import Cost
from talishar_site.benchmark.sweep.search import Miss
from talishar_site.benchmark.sweep.waits import Wait

RANKED = 20


@dataclass
class Report:
    timings: list[Timing] = field(default_factory=list)
    misses: list[tuple[str, Miss]] = field(default_factory=list)  # Each with its game.
    forbidden: int = 0
    waits: list[Wait] = field(default_factory=list)

    def figures(self) -> Figures:
        return {
            "worst_growth": max((each.growth for each in self.timings), default=0),
            "growing_query_counts": sum(_more_queries(each) > 0 for each in self.timings),
            "longest_wait_vs_roll": max((each.ratio for each in self.waits), default=0),
            "swept": len(self.timings),
            "swept_heavy": sum(not each.large for each in self.timings),
            "not_swept": len(self.misses),
            "not_for_players": self.forbidden,
        }

    def lines(self) -> Iterator[str]:
        light = [each for each in self.timings if each.large]
        yield from _ranking("By growth", light, lambda each: each.growth)
        yield from _ranking("By time", light, lambda each: _large(each).ms)
        yield from _ranking("By queries", light, lambda each: _large(each).queries)
        yield from _ranking("By bytes", light, lambda each: _large(each).size)
        yield from _ranking("With more queries", filter(_more_queries, light), _more_queries)
        heavy = (each for each in self.timings if not each.large)
        yield from _ranking("Heavy, without its job's time", heavy, lambda each: each.usual.ms)
        yield f"\n{'A roll sent during':60}{'ms':>8}{'quiet':>8}{'ratio':>8}"
        for wait in sorted(self.waits, key=lambda wait: -wait.ratio):
            yield f"{wait.name:60}{wait.ms:8.0f}{wait.quiet_ms:8.1f}{wait.ratio:8.1f}"
        yield from self._not_run()

    def _not_run(self) -> Iterator[str]:
        yield f"\nNot run: {len(self.misses)}"
        by_name: dict[str, list[tuple[str, Miss]]] = {}
        for game, miss in self.misses:
            by_name.setdefault(miss.name, []).append((game, miss))
        for name, found in sorted(by_name.items()):
            games = ", ".join(dict.fromkeys(game for game, _ in found))
            roles = ", ".join(dict.fromkeys(miss.role for _, miss in found))
            yield f"{name} ({games}; {roles}): {found[0][1].reason}"


def _ranking(
    title: str, timings: Iterable[Timing], measure: Callable[[Timing], float]
) -> Iterator[str]:
    yield f"\n{title:52}{'ms':>8}{'×10':>8}{'growth':>7}{'queries':>8}{'×10':>6}{'kB':>7}{'×10':>7}"
    for each in worst_first(timings, measure)[:RANKED]:
        usual, large = each.usual, _large(each)
        yield (
            f"{each.name:52}{usual.ms:8.1f}{large.ms:8.1f}{each.growth:7.1f}"
            f"{usual.queries:8}{large.queries:6}{usual.size / 1000:7.0f}{large.size / 1000:7.0f}"
        )


def _large(timing: Timing) -> Cost:
    return timing.large or Cost(0, 0, 0, True, "")


def _more_queries(timing: Timing) -> int:
    return max(_large(timing).queries - timing.usual.queries, 0)
