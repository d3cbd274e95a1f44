"""Abilities made up at random, with the same amounts as `icepool` dice."""

from typing import Any, NamedTuple

import icepool
from icepool import d

from rules import formulas
from rules.abilities.model import Cost, Targets
from rules.abilities.results import Count, Cure, Damage, Healing, Inflict, Ward, Words
from rules.counters import Charges
from rules.things import Ref

KINDS = ("Fire", "Cold", "Poison")
EFFECTS = ("Poisoned", "Stunned", "Bleeding", "Blessed", "Frightened", "Regenerating")

# Each formula, and what it comes to at a level and after so much has been dealt.
AMOUNTS = {
    "3": lambda level, dealt: icepool.Die([3]),
    "2 * level": lambda level, dealt: icepool.Die([2 * level]),
    "1d6 + level": lambda level, dealt: d(6) + level,
    "2d4": lambda level, dealt: 2 @ d(4),
    "1d8 - 3": lambda level, dealt: d(8) - 3,
    "3d4kh2": lambda level, dealt: d(4).highest(3, 2),
    "level d4 / 2": lambda level, dealt: (level @ d(4)) // 2,
    "1d4!": lambda level, dealt: d(4).explode(depth=24),
    "max(1d6, 1d4 + 1)": lambda level, dealt: icepool.highest(d(6), d(4) + 1),
    "dealt / 2": lambda level, dealt: icepool.Die([dealt // 2]),
    "dealt - 1d4": lambda level, dealt: dealt - d(4),
}


class Invented(NamedTuple):
    fields: dict[str, Any]  # For any game's ability.
    typed: list[str]  # The formula of each result, or "".


def invent(rng, rolls=("attack", "save", "none")):
    roll, results, typed = rng.choice(rolls), [], []
    for _ in range(rng.randint(1, 5)):
        has_hurt = any(isinstance(each, Damage) and each.to == "target" for each in results)
        text = rng.choice([each for each in AMOUNTS if has_hurt or "dealt" not in each])
        usual = "failure" if roll == "save" else "success"
        when = rng.choice([usual, usual, "success", "failure", "always", *["through"] * has_hurt])
        how = {"when": when, "to": rng.choice(["target"] * 3 + ["user"])}
        results.append(_result(rng, formulas.read(text, {}), how))
        typed.append(text if results[-1].formula is not None else "")
    fields = {"roll": roll, "results": tuple(results), "targets": Targets(number=rng.randint(1, 3))}
    if rng.random() < 0.3:
        fields["counter"] = Charges(value=9, most=9, refills="fight")
    if rng.random() < 0.2:
        fields["cost"] = Cost(counter=Ref(name="Luck"), points=0)
    return Invented(fields, typed)


def _result(rng, amount, how):
    effect, kind = Ref(name=rng.choice(EFFECTS)), rng.choice([None, *KINDS])
    damage = Damage(
        amount=amount,
        kind=kind and Ref(name=kind),
        armoured=rng.random() < 0.5,
        half=rng.random() < 0.3,
        **how,
    )
    others = [
        Healing(amount=amount, **how),
        Ward(amount=amount, **how),
        Inflict(effect=effect, amount=rng.choice([None, amount]), **how),
        Cure(effects=(effect,), **how),
        Count(counter=Ref(name="Luck"), amount=amount, lowers=rng.random() < 0.7, **how),
        Words(text="It hums.", **how),
    ]
    return damage if rng.random() < 0.5 else rng.choice(others)


def traits(rng):
    """Kinds of damage by response, which may overlap."""
    return {how: rng.sample(KINDS, rng.randint(0, 2)) for how in ("resists", "weak_to")} | {
        "immune_to": rng.sample(KINDS, rng.randint(0, 1))
    }
