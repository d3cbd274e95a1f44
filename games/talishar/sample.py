"""A party on the road: one fight behind it, a night's rest, and another fight under way."""

from typing import NamedTuple

from campaigns.game import SampleFight
from campaigns.log.changes import as_json
from campaigns.models import Member
from characters.models import Character
from games.talishar.catalogue import receive
from games.talishar.wounds import DecideFate, Rest
from play import calls, clock
from play.trade.stash import HandOutCoins
from rules.clock import HOUR
from rules.fields import key_for
from rules.talishar import creation
from rules.talishar.asks import Ask, Task
from rules.talishar.items import ATTRIBUTES
from rules.talishar.sheet import Attribute
from samples.stage import AddCharacter, Stage

NAME = "The Salt Road"
ERRAND = "The salt factor wants his last wagon back, and its tracks lead there."
TRUTH = "Goblins lure wagons off the road with it, and feed the salt to the ogre below."
SHOP = "The tinker's cart"
ROAD = SampleFight("Wolves at the ford", {"Wolf": 2})
CELLAR = SampleFight("The thing in the cellar", {"Ogre": 1, "Goblin": 2})
YARD = SampleFight("Goblins in the yard", {"Goblin": 4}, hidden="Goblin shaman")
FIGHTS = ROAD, YARD, CELLAR


class Hero(NamedTuple):
    name: str
    race: str
    attributes: tuple[int, int, int]
    skills: dict[str, int]
    kit: str
    notes: str


PARTY = [
    Hero("Brannoch", "Dwarf", (16, 9, 10), {"Swords": 4, "Defense": 3, "Climbing": 1}, "Sword kit",
         "Owes the salt factor at Harrowgate 40 coins."),
    Hero("Ilvane", "Elf", (11, 15, 12), {"Magic": 4, "Defense": 1, "Spears": 1}, "Mage's kit",
         "Looking for whoever sold her master's books."),
    Hero("Tamsin", "Halfling", (13, 10, 16), {"Bows": 3, "Defense": 2, "Climbing": 3},
         "Archer's kit", "Knows the road as far as the ford."),
    Hero("Oro", "Human", (12, 14, 11), {"Psionic": 3, "Defense": 2, "Daggers": 1}, "Psion's kit",
         "Hears the barrows humming at night."),
]  # fmt: skip


def play(stage: Stage) -> None:
    for player, hero in zip(stage.players, PARTY, strict=True):
        create_hero(stage, player, hero)
    _, mage, scout, _ = stage.players

    stage.say(stage.rm, "The last salt wagon never reached Harrowgate. Its tracks leave the road.")
    stage.say(stage.rm, "Bring back my wagon, and we will forget the debt.", speaker="The factor")
    climbing = stage.shelves["skill"]["climbing"]
    ask = Ask(track="skill:climbing", skill=climbing, task=Task(2, relative=False))
    stage.call(ask, "To follow the ruts down the bank")
    perception = as_json(Ask(track="perception"))
    stage.send(stage.rm, calls.CallForRoll(perception, stage.party[:2], secret=True))
    stage.say(stage.rm, "Paw prints, on top of the wheel ruts. Fresh ones.", to=scout)

    stage.begin(*ROAD)
    stage.fight(_spare)
    stage.spring()
    stage.send(stage.rm, Rest(stage.party))
    stage.say(mage, "2d6+1 what is left in the wagon")
    stage.send(stage.rm, HandOutCoins(stage.party, 50, split=True))
    stage.trade(SHOP, stage.players[0], scout)
    stage.send(stage.rm, clock.MoveClock(14 * HOUR))

    stage.prepare(*CELLAR)
    stage.say(stage.rm, "The wagon stands in the tower's yard. Something small points at you.")
    stage.begin(*YARD)
    stage.fight(_spare, steps=4, until=stage.players[0])
    stage.lay("Blessed", stage.players[0])
    stage.lay("Bleeding", scout)


def create_hero(stage: Stage, player: Member, hero: Hero) -> None:
    shelves = stage.shelves
    levels = {shelves["skill"][key_for(name)]: level for name, level in hero.skills.items()}
    sheet = creation.character(
        {
            name: Attribute(current=level, full=level)
            for name, level in zip(ATTRIBUTES, hero.attributes, strict=True)
        },
        creation.starting_skills([shelves["skill"]["common (spoken)"]], levels),
        shelves["race"][key_for(hero.race)],
    )
    sheet = receive(sheet, shelves["kit"][key_for(hero.kit)], shelves)
    stage.send(player, AddCharacter(hero.name, sheet, hero.notes))


def _spare(character: Character) -> DecideFate | None:
    return DecideFate(character.key, "unconscious") if character.sheet.dying else None
