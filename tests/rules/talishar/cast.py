"""Characters, gear and scripted referees for the tests of Talishar's rules."""

from contextlib import contextmanager

from msgspec import structs

from rules import starters
from rules.abilities.results import Ward
from rules.dice import Dice, TypedDice
from rules.fields import key_for
from rules.outcome import EVERY_OBJECTION, Actor, RuleContext
from rules.report import Line
from rules.talishar import creation
from rules.talishar.arts import ARTS
from rules.talishar.house import House
from rules.talishar.items import Armour, Hazard, Power, SkillKind, Weapon
from rules.talishar.sheet import Attribute, Sheet, learned
from rules.things import Ref
from rules.turns import Combatant, Fight
from tests.rules.hand import Hand
from tests.rules.things import blow, shelved

STARTER = starters.load("rules.talishar")
CATALOGUE = {key_for(item.name): item for item in STARTER}
SHELVES = shelved(STARTER)
SKILLS = {key: item for key, item in CATALOGUE.items() if isinstance(item, SkillKind)}

SWORD = Weapon(name="Sword", skill=Ref(name="Swords"), level=5, results=blow(5))
LEATHER = Armour(name="Leather", level=5, protection=2)
BOLT = Power(name="Bolt", attack_type="magical", results=blow(3), base_level=2, growth=99)
SPIKE = structs.replace(
    BOLT,
    key="spike",
    name="Spike",
    school="psionic",
    attack_type="psionic",
    results=blow(3, where="mental"),
)
SHIELD = Power(name="Shield", roll="casting", results=(Ward(amount=3),), base_level=2, growth=99)
LIGHT = Power(name="Light", roll="casting", base_level=2, growth=99)


def person(name="Ann", *items, physical=10, mental=10, perception=10, kind="player", **skills):
    """An attribute is a level or (current, full). Other keywords are skills and their levels."""

    def attribute(level):
        current, full = level if isinstance(level, tuple) else (level, level)
        return Attribute(current=current, full=full)

    keys = {skill.replace("_", " "): level for skill, level in skills.items()}
    sheet = Sheet(
        attributes={
            "physical": attribute(physical),
            "mental": attribute(mental),
            "perception": attribute(perception),
        },
        skills={key: learned(SKILLS[key], level) for key, level in keys.items()},
    )
    for item in items:
        sheet = creation.receive(sheet, item)
    return Actor(name.lower(), name, sheet, kind)


def changed(actor, **changes):
    return actor.having(structs.replace(actor.sheet, **changes))


def creature(name, key=None):
    return Actor(key or name, name, creation.spawn(CATALOGUE[key_for(name)], SHELVES), "creature")


@contextmanager
def rolling(*faces, clock=0, overruling=False, **house):
    """A context whose dice show these faces, every one of which must be used."""
    dice = TypedDice(faces)
    yield RuleContext(dice, House(**house), clock, waived=EVERY_OBJECTION if overruling else ())
    dice.check_all_used()


def seeded(seed=0, *, clock=0, overruling=False, **house):
    return RuleContext(
        Dice(seed), House(**house), clock, waived=EVERY_OBJECTION if overruling else ()
    )


def lines(outcome):
    return [part.text for part in outcome.parts if isinstance(part, Line)]


def xp(outcome):
    return [(award.character, award.track, award.amount) for award in outcome.awards]


def level(outcome, actor, attribute="physical"):
    return outcome.latest(actor).sheet.attributes[attribute].current


def fight_between(party, foes):
    fight = Fight()
    for side, actors in (("party", party), ("foes", foes)):
        for actor in actors:
            fight = fight.joined(actor.key, Combatant(side=side, hidden=actor.hidden))
    return fight, {actor.key: actor for actor in (*party, *foes)}


def equipped(actor, kit):
    return actor.having(creation.receive_kit(actor.sheet, CATALOGUE[kit], CATALOGUE))


def new_party():
    """Middling rolls, with three or four free levels each and a starting kit."""
    return [
        equipped(person("Fighter", physical=14, mental=8, swords=3, defense=3), "sword kit"),
        equipped(person("Axeman", physical=12, mental=9, axes=2, defense=3), "axe kit"),
        equipped(person("Scout", physical=10, daggers=1, bows=3, defense=2), "archer's kit"),
        equipped(person("Mage", physical=8, mental=14, spears=1, defense=1, magic=3), "mage's kit"),
    ]


def goblin_band():
    return [*(creature("Goblin", f"goblin {n}") for n in range(6)), creature("Goblin shaman")]


HAND = Hand(ARTS, Hazard)
