"""Roll a d6 against a number. A blow lands on 4 or more, and costs 1 Grit."""

from typing import Annotated

from msgspec import Meta, structs

from rules.fields import Record, explained
from rules.outcome import Outcome
from rules.report import Die, Roll
from rules.system import Condition, System, Vital
from rules.things import Thing

Points = Annotated[int, Meta(ge=0, le=20)]


class Grit(Record):
    current: Points = 5
    full: Points = 5


class Gear(Thing, kw_only=True):
    quantity: Annotated[int, Meta(ge=1, le=9999)] = 1


class Creature(Thing, kw_only=True):
    grit: Points = 1


class Sheet(Record):
    grit: Grit = Grit()
    gear: dict[str, Gear] = {}


class House(Record):
    to_hit: Annotated[int, Meta(ge=2, le=6), explained("A blow lands on")] = 4


class Ask(Record):
    target: int = 4

    @property
    def title(self):
        return f"{self.target} or more"


def receive(sheet, gear):
    return structs.replace(sheet, gear={gear.key: gear} | sheet.gear)


def chance(ask):
    return (7 - ask.target) / 6


def check(context, actor, ask):
    face = context.own_dice.roll(6)
    passed = face >= ask.target
    outcome = Outcome(f"{actor.name} tries for {ask.title}")
    outcome.show(actor, Roll("", ask.title, (Die(6, (face,)),), passed=passed, chance=chance(ask)))
    outcome.conclude(*(("Success", "good") if passed else ("Failure", "bad")))
    return outcome


def wound(outcome, actor, points):
    grit = structs.replace(actor.sheet.grit, current=max(0, actor.sheet.grit.current - points))
    outcome.update(actor, structs.replace(actor.sheet, grit=grit))
    outcome.tell(actor, f"{actor.true_name} loses {points} Grit.", "harm")
    return outcome


def attack(context, attacker, target):
    outcome = check(context, attacker, Ask(target=context.house.to_hit))
    outcome.title = f"{attacker.name} attacks {target.name}"
    return wound(outcome, target, 1) if outcome.tone == "good" else outcome


def take_turn(context, fight, actors, key):
    for other in fight.order:
        them = fight.combatants[other]
        if them.side != fight.combatants[key].side and actors[other].sheet.grit.current:
            aimed = fight.changing(key, action="strike", targets=(other,))
            return aimed, attack(context, actors[key], actors[other])
    return fight, Outcome("")


SYSTEM = System(
    slug="tiny",
    name="Tiny",
    blurb="One die and one number.",
    referee="GM",
    sheet=Sheet,
    house_rules=House,
    presets={"Usual": House()},
    condition=lambda sheet: Condition("well") if sheet.grit.current else Condition("down", False),
    vitals=lambda sheet: [Vital("Grit", sheet.grit.current, sheet.grit.full)],
    tracks=lambda sheet: {},
    award=lambda outcome, actor, award: None,
    pass_time=lambda context, actors, seconds: Outcome("", seconds=seconds),
    initiative=lambda sheet, action: sheet.grit.full,
    initiative_die=None,
    initiative_each_round=lambda house: False,
)
