"""The geometry of the luck page's charts, in percentages of each chart's size."""

from collections import Counter
from typing import NamedTuple

from journal.history.luck import USUAL

MOST_COLUMNS = 20
# The gauge runs this many standard deviations either side of the odds.
REACH = 3.5


class Column(NamedTuple):
    label: str
    times: int
    x: str
    middle: str
    width: str
    y: str
    height: str


class Histogram(NamedTuple):
    name: str
    dice: int
    mean: float
    fair: float  # How often a fair die would land in each column.
    fair_y: str
    columns: list[Column]


def on_gauge(deviations: float) -> str:
    return _percent(0.5 + max(-REACH, min(REACH, deviations)) / (2 * REACH))


def usual_band() -> dict[str, str]:
    return {"x": on_gauge(-USUAL), "width": _percent(USUAL / REACH)}


def histogram(name: str, sides: int, faces: Counter[int]) -> Histogram:
    size = 1 if sides <= MOST_COLUMNS else sides // 10
    counts = {}
    for low in range(1, sides + 1, size):
        label = f"{low}–{low + size - 1}" if size > 1 else str(low)
        counts[label] = sum(faces[face] for face in range(low, low + size))
    dice, slot = faces.total(), 1 / len(counts)
    fair, top = dice * slot, max(counts.values())
    columns = [
        Column(
            label,
            times,
            x=_percent((place + 0.15) * slot),
            middle=_percent((place + 0.5) * slot),
            width=_percent(0.7 * slot),
            y=_percent(1 - times / top),
            height=_percent(times / top),
        )
        for place, (label, times) in enumerate(counts.items())
    ]
    mean = sum(face * times for face, times in faces.items()) / dice
    return Histogram(name, dice, mean, fair, _percent(1 - fair / top), columns)


def _percent(share: float) -> str:
    return f"{share:.2%}"
