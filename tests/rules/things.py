"""Short ways to write references and abilities' results."""

import re
from collections import defaultdict

from rules import formulas
from rules.abilities.results import Cure, Damage, Healing, Inflict
from rules.things import Ref


def refs(*names):
    return tuple(Ref(name=name) for name in names)


def shelved(things):
    """By kind and then by key, as a campaign's catalogue is."""
    shelves = defaultdict(dict)
    for thing in things:
        name = type(thing).__name__.replace("SkillKind", "Skill")
        kind = "effect" if name.endswith("Effect") else re.sub(r"\B([A-Z])", r"-\1", name).lower()
        shelves[kind][thing.key] = thing
    return shelves


def formula(typed, **names):
    """`formula("1d6 + Magic", skills=["Magic"])`."""
    return formulas.read(str(typed), {source: refs(*each) for source, each in names.items()})


def blow(amount, gives="", **how):
    """An attack's results: damage and, if that gets through, the effect with this name."""
    after = [Inflict(when="through", effect=Ref(name=gives))] if gives else []
    return (Damage(amount=formula(amount), **how), *after)


def results(*, damage=0, healing=0, ends=(), gives=""):
    """A spell's or a potion's results, all on success."""
    every = [
        damage and Damage(amount=formula(damage)),
        healing and Healing(amount=formula(healing)),
        ends and Cure(effects=refs(*ends)),
        gives and Inflict(effect=Ref(name=gives)),
    ]
    return tuple(filter(None, every))
