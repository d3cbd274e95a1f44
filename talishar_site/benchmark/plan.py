import sys
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from math import ceil
from statistics import quantiles
from time import monotonic

from campaigns.models import Campaign
from talishar_site.benchmark import seeding

Figures = dict[str, float]


@dataclass
class Plan:
    """How much to measure. The defaults are the sizes that the targets speak of."""

    fights: int = 6  # Played through, one after another, to time a roll.
    tables: int = 1_000
    rate: float = 50  # Actions a second, in the whole club.
    spell: float = 10  # Seconds of one kind of load, before the other has its turn.
    repeats: int = 40
    lengths: tuple[int, int, int] = (1_000, 10_000, 100_000)
    pages: int = 2_000
    pictures: int = 300
    crowd: int = 50
    side: int = 8_000  # Of a map, in pixels.
    games: Sequence[str] = ()  # To sweep, if not all.
    actions: str = ""  # A pattern for the names of those to sweep.
    began: float = field(default_factory=monotonic)

    @cached_property
    def _model(self) -> Campaign:
        return seeding.first_table()

    @cached_property
    def _model_with_map(self) -> Campaign:
        return seeding.show_map(seeding.first_table())

    def seed(self, count: int, *, maps: bool = False) -> list[seeding.Seeded]:
        self.say(f"Seating {count:,} tables")
        tables = seeding.copies(self._model_with_map if maps else self._model, count)
        seeding.settle()
        return tables

    def seed_club(self, count: int) -> list[seeding.Seeded]:
        """Every other table has a map."""
        half = ceil(count / 2)
        return [*chain(*zip(self.seed(half), self.seed(half, maps=True), strict=True))][:count]

    def say(self, doing: str) -> None:
        minutes, seconds = divmod(round(monotonic() - self.began), 60)
        print(f"{minutes}:{seconds:02}  {doing} …", file=sys.stderr)


def p95(times: list[float]) -> float:
    return quantiles(times, n=20, method="inclusive")[-1]
