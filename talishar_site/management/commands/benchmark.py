import json
from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from campaigns.game import GAMES
from talishar_site import environment
from talishar_site.benchmark import (
    club,
    limits,
    neighbours,
    notebook,
    rolls,
    scenes,
    scratch,
    years,
)
from talishar_site.benchmark.browser import Failure
from talishar_site.benchmark.plan import Figures, Plan
from talishar_site.benchmark.sweep.part import sweep
from talishar_site.hosting import server, upkeep

PARTS = {
    "roll": rolls.roll,
    "visit": rolls.visit,
    "scenes": scenes.scenes,
    "throughput": club.throughput,
    "club": club.club,
    "years": years.years,
    "notebook": notebook.notebook,
    "neighbours": neighbours.neighbours,
    "limits": limits.limits,
    "sweep": sweep,
}
TARGETS = {
    "roll_vs_floor": 5.5,
    "map_roll_vs_floor": 6.5,
    "attack_kb": 8,
    "map_attack_kb": 8,
    "club_vs_idle": 4,
    "lost": 0,
    "kb_per_socket": 60,
    "long_vs_short": 1.3,
    "table_kb": 120,
    "find_ms": 100,
    "vault_s": 120,
    "move_vs_floor": 5,
    "reveal_ms": 500,
    "scene_kb": 600,
    "noisy_neighbour": 3,
    "noisy_failed": 0,
    "noisy_added_mb": 500,
    "noisy_total_mb": 1000,
    "costly_text_s": 0.5,
    "worst_growth": 3,
    "growing_query_counts": 0,
    "longest_wait_vs_roll": 20,
}


class Command(BaseCommand):
    help = "Measure the server on a scratch database, in about twenty minutes."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--json", action="store_true", help="print one object, not a table")
        parser.add_argument(
            "--only", action="append", choices=PARTS, help="run this part; it may be repeated"
        )
        parser.add_argument(
            "--game", action="append", choices=GAMES, help="sweep this game; it may be repeated"
        )
        parser.add_argument(
            "--actions", default="", metavar="REGEX", help="sweep only those with such a name"
        )

    def handle(self, *, only: list[str] | None, **options: Any) -> None:
        if not scratch.is_scratch(settings.DATA_DIR):
            raise CommandError(
                f"This would fill a real database. Run: {environment.command()} benchmark"
            )
        server.allow_open_files()
        upkeep.collect_static()
        plan, figures = Plan(games=options["game"] or (), actions=options["actions"]), Figures()
        for name in only or PARTS:
            try:
                figures |= PARTS[name](plan)
            except (Failure, OSError) as error:
                raise CommandError(f"The {name} part could not finish: {error!r}") from error
        targets_first = [key for key in TARGETS | figures if key in figures]
        figures = {key: round(figures[key], 2) for key in targets_first}
        self.stdout.write(json.dumps(figures) if options["json"] else as_table(figures))


def as_table(figures: Figures) -> str:
    lines = [f"{'Measure':26}{'Figure':>9}  Target"]
    for key, figure in figures.items():
        verdict = ""
        if (target := TARGETS.get(key)) is not None:
            verdict = f"  ≤ {target:<5}{'met' if figure <= target else 'MISSED'}"
        lines.append(f"{key:26}{figure:9,.2f}{verdict}")
    return "\n".join(lines)
