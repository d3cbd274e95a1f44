"""Characters and scripted referees for the tests of Terrisi's rules."""

from contextlib import contextmanager

from msgspec import structs

from rules import starters
from rules.dice import TypedDice
from rules.fields import key_for
from rules.outcome import EVERY_OBJECTION, Actor, RuleContext
from rules.report import Line
from rules.terrisi.arts import ARTS
from rules.terrisi.attributes import Attributes
from rules.terrisi.belongings import receive
from rules.terrisi.house import House
from rules.terrisi.items import Hazard, Spell
from rules.terrisi.sheet import Fate, Identity, Purse, Sheet
from tests.rules.hand import Hand
from tests.rules.things import shelved

STARTER = starters.load("rules.terrisi")


def starting(kind):
    return [item for item in STARTER if isinstance(item, kind)]


SHELVES = shelved(STARTER)
BOOK = {item.name: item for item in STARTER}
SPELLS = {key_for(spell.name): spell for spell in starting(Spell)}
KNIGHT, MAGE = "dal-thri/knight", "elashini/elashini mage"


def person(name="Ann", *items, calling=KNIGHT, fate=50, evil=False, copper=0, **scores):
    """Items are named, and any attribute that is not given is 7."""
    sheet = Sheet(
        identity=Identity(character_class=calling),
        attributes=Attributes(**scores),
        fate=Fate(points=fate, evil=evil),
        purse=Purse(copper=copper),
    )
    for item in items:
        sheet = receive(sheet, BOOK[item])
    return Actor(name.lower(), name, sheet)


def hidden(actor):
    return structs.replace(actor, hidden=True)


def wounded(actor, **left):
    for location, wounds in left.items():
        actor = actor.having(actor.sheet.with_wounds_left(location, wounds))
    return actor


def after(outcome):
    """The one character that it changed."""
    [actor] = outcome.actors.values()
    return actor


def percentile(total):
    """The two faces that read as this. A d10's 0 is its tenth face."""
    return [int(digit) or 10 for digit in f"{total % 100:02}"]


def at(*faces, clock=0, overruling=False, **house):
    return RuleContext(
        TypedDice(faces), House(**house), clock, waived=EVERY_OBJECTION if overruling else ()
    )


@contextmanager
def rolling(*faces, **circumstances):
    """A context whose dice show these faces, every one of which must be used."""
    context = at(*faces, **circumstances)
    yield context
    context.dice.check_all_used()


def read_by(outcome, *actors):
    seen = outcome.report().as_seen_with({actor.key for actor in actors})
    return [part.text for part in seen.parts if isinstance(part, Line)]


HAND = Hand(ARTS, Hazard)
