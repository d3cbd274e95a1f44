"""The sweep from beginning to end."""

import gc
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.test import override_settings

from campaigns.game import GAMES
from talishar_site.benchmark import seeding
from talishar_site.benchmark.plan import Figures, Plan
from talishar_site.benchmark.sweep import attempts, growth, site, waits
from talishar_site.benchmark.sweep.growth import Timing, Visitors, worst_first
from talishar_site.benchmark.sweep.report import Report
from talishar_site.benchmark.sweep.search import Miss, Recipe, Search
from talishar_site.benchmark.sweep.sizes import Sizes
from talishar_site.benchmark.sweep.world import World
from talishar_site.hosting import server

FACTOR = 10
WRITES_WAITED_ON, READS_WAITED_ON = 5, 2  # At each table.


def sweep(plan: Plan) -> Figures:
    report, tables = Report(), []
    with swept_site():
        for game in plan.games or GAMES:
            plan.say(f"Seeding month six of {game}, and ten times that")
            usual, large = (World.of(game, Sizes().times(n)) for n in (1, FACTOR))
            seeding.settle()
            # As the server does.
            gc.freeze()
            gc.set_threshold(*server.COLLECTION_THRESHOLDS)
            plan.say("Finding a way to do everything, and timing it")
            at_large = growth.visitors(large)
            timings = measure(report, growth.visitors(usual), at_large, plan.actions)
            tables.append((at_large, _slowest(timings)))
        plan.say("Rolling during the slowest")
        report.waits = waits.waits(tables)
    print(*report.lines(), "", sep="\n", file=sys.stderr)
    return report.figures()


@contextmanager
def swept_site() -> Iterator[None]:
    with override_settings(
        ROOT_URLCONF=site.__name__,
        ACTIONS_PER_MINUTE=0,
        JOINS_PER_HOUR=0,
        # Hashing is a heavy job, and as slow in any campaign.
        PASSWORD_HASHERS=["django.contrib.auth.hashers.MD5PasswordHasher"],
    ):
        yield


def measure(report: Report, usual: Visitors, large: Visitors, pattern: str = "") -> list[Timing]:
    """Add one game's actions to the report, or those whose names match."""
    world, wanted = usual["RM"].world, re.compile(pattern).search
    game, search = world.campaign.game, Search(usual["RM"], usual["player"])
    # Any command may be the prelude of one that is wanted.
    search.run(each for each in attempts.actions(world) if each.command or wanted(each.name))
    report.misses += [(game, miss) for miss in search.misses if wanted(miss.name)]
    report.forbidden += len(list(filter(wanted, search.forbidden)))
    timings = []
    for recipe in (each for each in search.recipes if wanted(each.name)):
        timing = growth.timed(recipe, usual, large)
        if refusal := timing.usual.refusal or (timing.large and timing.large.refusal):
            report.misses.append((game, Miss(recipe.name, recipe.role, f"When timed, {refusal}")))
        else:
            timings.append(timing)
    report.timings += timings
    return timings


def _slowest(timings: Sequence[Timing]) -> list[Recipe]:
    """A write holds the lock. A read or a download competes for the processor."""
    at_table = [each for each in timings if each.recipe.attempt.is_at_table]
    light = worst_first((each for each in at_table if each.large), lambda each: each.large_ms)
    heavy = worst_first((each for each in at_table if not each.large), lambda each: each.usual.ms)
    writes = [each.recipe for each in light if not each.is_read]
    reads = [each.recipe for each in light if each.is_read]
    downloads = [each.recipe for each in heavy if each.is_read]
    return writes[:WRITES_WAITED_ON] + reads[:READS_WAITED_ON] + downloads[:1]
