"""Characters and scripted referees for the tests of Talislanta's rules."""

from contextlib import contextmanager

from msgspec import structs

from rules import starters
from rules.dice import TypedDice
from rules.fields import key_for
from rules.outcome import EVERY_OBJECTION, Actor, RuleContext
from rules.report import Line
from rules.talislanta import creation
from rules.talislanta.arts import ARTS
from rules.talislanta.house import House
from rules.talislanta.items import Attributes, Hazard, SkillKind
from rules.talislanta.sheet import Experience, HitPoints, Sheet
from rules.turns import Combatant, Fight
from tests.rules.hand import Hand
from tests.rules.things import shelved

STARTER = starters.load("rules.talislanta")


def starting(kind):
    return [item for item in STARTER if isinstance(item, kind)]


SHELVES = shelved(STARTER)
BOOK = {item.name: item for item in STARTER}
SKILLS = {key_for(skill.name): skill for skill in starting(SkillKind)}


def person(name="Ann", *items, hp=20, xp=0, hidden=False, **numbers):
    """Items are named. Keywords in capitals are attributes, and the others skills' levels."""
    sheet = Sheet(
        attributes=Attributes(**{key: n for key, n in numbers.items() if key.isupper()}),
        hit_points=HitPoints(current=hp, full=20),
        experience=Experience(xp=xp),
    )
    for key, level in numbers.items():
        if key.islower():
            sheet = sheet.knowing(SKILLS[key.replace("_", " ")], level)
    for item in items:
        sheet = creation.receive(sheet, BOOK[item])
    return Actor(name.lower(), name, sheet, hidden=hidden)


def changed(actor, **changes):
    return actor.having(structs.replace(actor.sheet, **changes))


@contextmanager
def rolling(*faces, clock=0, overruling=False, **house):
    """A context whose dice show these faces, every one of which must be used."""
    dice = TypedDice(faces)
    yield RuleContext(dice, House(**house), clock, waived=EVERY_OBJECTION if overruling else ())
    dice.check_all_used()


def at(clock=0, *, overruling=False, **house):
    """A context with no dice, for what must not roll."""
    return RuleContext(
        TypedDice(()), House(**house), clock, waived=EVERY_OBJECTION if overruling else ()
    )


def read_by(outcome, *actors):
    parts = outcome.report().as_seen_with([actor.key for actor in actors]).parts
    return [part.text for part in parts if isinstance(part, Line)]


def hp(outcome, actor):
    return outcome.latest(actor).sheet.hit_points.current


def fight_between(party, foes):
    fight = Fight()
    for actor in (*party, *foes):
        side = "party" if actor in party else "foes"
        fight = fight.joined(actor.key, Combatant(side=side, hidden=actor.hidden))
    return fight, {actor.key: actor for actor in (*party, *foes)}


HAND = Hand(ARTS, Hazard)
