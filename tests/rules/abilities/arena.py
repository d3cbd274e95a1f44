"""The three games' rules behind one face, for what holds in all of them."""

from collections import defaultdict
from dataclasses import dataclass
from importlib import import_module
from itertools import chain, repeat

import pytest
from msgspec import structs

from rules import starters
from rules.counters import Counter
from rules.dice import Dice
from rules.effects import Effect, lay
from rules.outcome import Actor, Outcome, RuleContext
from rules.report import Line
from rules.resistances import Resistances
from rules.sheets import Nature
from rules.turns import Combatant, Fight
from tests.rules.things import refs

GAMES = ("talishar", "talislanta", "terrisi")
every_game = pytest.mark.parametrize("arena", GAMES, indirect=True)

# The house rules under which no blow waits for the RM.
AT_ONCE = {"talishar": {}, "talislanta": {"damage": "at once"}, "terrisi": {"wounding": "dice"}}
STURDY = {
    "talishar": {"physical": 10, "mental": 10, "melee": 3, "defense": 2},
    "talislanta": {"hit_points": 20, "attack": 2, "defence": 2},
    "terrisi": {"toughness": 12, "strength": 7},
}
ARMOUR = {"talishar": "protection", "talislanta": "protection", "terrisi": "armour"}


class Faces(Dice):
    """These faces, and then the last for ever. A face too high for its die is its highest."""

    def __init__(self, *faces):
        self.faces = chain(faces, repeat(faces[-1]))

    def roll(self, sides):
        return min(sides, next(self.faces))


@dataclass
class Arena:
    game: str

    def __post_init__(self):
        self.items = import_module(f"rules.{self.game}.items")
        self.rulings = import_module(f"rules.{self.game}.rulings")
        self.tactics = import_module(f"rules.{self.game}.tactics").TACTICS
        self.system, self.arts = self.tactics.system, self.tactics.arts
        self.starter = starters.load(f"rules.{self.game}")
        self.book = {thing.key: thing for thing in self.starter}
        self.effects = {t.key: t for t in self.starter if isinstance(t, Effect)}
        self.counters = {t.key: t for t in self.starter if type(t) is Counter}
        self.house = self.system.house_rules(**AT_ONCE[self.game])

    def context(self, dice, own=None, **house):
        return RuleContext(
            dice,
            structs.replace(self.house, **house),
            typed_dice=own,
            effects=self.effects,
            counters=self.counters,
        )

    def spawn(self, creature, name="", kind="creature"):
        making = "belongings" if self.game == "terrisi" else "creation"
        shelves = defaultdict(lambda: self.book, effect=self.effects)
        sheet = import_module(f"rules.{self.game}.{making}").spawn(creature, shelves)
        return Actor((name or creature.name).lower(), name or creature.name, sheet, kind)

    def fighter(self, name, *abilities, armour=0, kind="player", **fields):
        """`resists`, `weak_to` and `immune_to` are names."""
        kinds = {n: refs(*fields.pop(n)) for n in Resistances.__struct_fields__ if n in fields}
        numbers = STURDY[self.game] | {ARMOUR[self.game]: armour} | fields
        creature = self.items.Creature(
            name=name, abilities=abilities, resistances=Resistances(**kinds), **numbers
        )
        return self.spawn(creature, kind=kind)

    def ability(self, name="It", **fields):
        return self.items.Ability(name=name, **fields)

    def use(self, context, user, targets, action="ability:it"):
        return self.tactics.act(context, user, action, targets)

    def health(self, actor, outcome=None):
        """Physical, hit points, or wounds in the chest."""
        sheet = (outcome.latest(actor) if outcome else actor).sheet
        return self.system.vitals(sheet)[self.game == "terrisi"].current

    def lost(self, actor, outcome):
        return self.health(actor) - self.health(actor, outcome)


def changed(actor, **fields):
    return actor.having(structs.replace(actor.sheet, **fields))


def bearing(actor, effect):
    outcome = Outcome("")
    lay(outcome, actor, effect, 0)
    return outcome.latest(actor)


def natured(actor, **kinds):
    resistances = Resistances(**{how: refs(*names) for how, names in kinds.items()})
    return changed(actor, nature=Nature(resistances=resistances))


def read_by(outcome, *actors):
    parts = outcome.report().as_seen_with([actor.key for actor in actors]).parts
    return [part.text for part in parts if isinstance(part, Line)]


def fight_between(party, foes):
    fight = Fight(round=1)
    for side, actors in (("foes", foes), ("party", party)):
        for actor in actors:
            fight = fight.joined(actor.key, Combatant(side=side))
    return fight, {actor.key: actor for actor in (*party, *foes)}
