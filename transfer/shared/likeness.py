"""How alike two texts are, whatever their marks, case and spacing."""

import heapq
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from zlib import crc32

WORD = re.compile(r"[^\W_]+")
TICK = re.compile(r"\[x\]")
SAMPLE = 64  # Phrases that stand for a whole text, where thousands of texts are compared.

Phrases = frozenset[int]


def wordings(text: str) -> Iterator[str]:
    """Each line that has any words, as just those words."""
    lines = TICK.sub("", text.casefold()).split("\n")
    return filter(None, (" ".join(WORD.findall(line)) for line in lines))


def phrases(text: str) -> Phrases:
    """Every run of three words. A line's first two count too, so that a short line has some."""
    lines = (["", "", *line.split()] for line in wordings(text))
    runs = (words[at : at + 3] for words in lines for at in range(len(words) - 2))
    return frozenset(crc32(" ".join(run).encode()) for run in runs)


def kept(old: Phrases, new: Phrases) -> float:
    """The share of the old text that the new one still has."""
    return len(old & new) / len(old) if old else 0


def carriers(
    old: Iterable[tuple[str, Phrases]], new: Iterable[tuple[str, Phrases]]
) -> Iterator[tuple[str, str, float]]:
    """Each old and new text that share phrases, by name, with the share that was kept.

    A phrase that two new texts have is left out, as one from a template would be.
    """
    samples = {name: heapq.nsmallest(SAMPLE, each) for name, each in old}
    holders: dict[int, list[str]] = {phrase: [] for each in samples.values() for phrase in each}
    for name, each in new if holders else ():
        for phrase in holders.keys() & each:
            holders[phrase].append(name)
    for name, sample in samples.items():
        telling = [holders[phrase] for phrase in sample if len(holders[phrase]) < 2]
        for carrier, number in Counter(found[0] for found in telling if found).items():
            yield name, carrier, number / len(telling)
