"""Four strangers on a warlord's land: shopping, an ambush, two deeds, and a second fight."""

from typing import NamedTuple

from campaigns.commands import Command
from campaigns.game import SampleFight
from campaigns.models import Audience, Member
from characters.giving import GiveItems
from characters.models import Character
from games.terrisi.combat import PlaceHit, PlaceHitsByDice
from games.terrisi.fate import AwardXP, RecordDeed
from games.terrisi.money import Reward
from games.terrisi.spells import CastSpell
from games.terrisi.wounds import Decide, Rest
from play.trade.shops import CreateShop, OpenOrCloseShop
from rules.fields import key_for
from rules.terrisi import belongings
from rules.terrisi.attributes import ATTRIBUTES, Attributes
from rules.terrisi.checks import Ask
from rules.terrisi.coins import GOLD, Coins
from rules.terrisi.sheet import Identity, Purse, Sheet, Skill
from rules.things import Ref
from samples.stage import AddCharacter, Stage

NAME = "The Warlord's Tithe"
ERRAND = "The bandits who took Dunmarrow's tithe were carrying it there."
TRUTH = "It calls in stolen grain, which a plague caller is spoiling in the cellar."
SHOP = "The herb-wife of Dunmarrow"
ROAD = SampleFight("Ambush at the ford", {"Bandit": 2, "Bandit archer": 1})
CELLAR = SampleFight("In the cellar", {"Skilliak assassin": 2, "Plague caller": 1})
YARD = SampleFight("The tower door", {"Bandit": 2, "Wood wolf": 1}, hidden="Warlord's crossbowman")
FIGHTS = ROAD, YARD, CELLAR
JERKIN = "armour:leather jerkin"


class Hero(NamedTuple):
    name: str
    identity: Identity
    scores: tuple[int, ...]
    skills: dict[str, int]
    learned: tuple[str, ...]  # Weapon skills and spells.
    shopping: tuple[str, ...]


PARTY = [
    Hero("Hrodna", Identity(character_class="dalthwin/warrior", occupation="Tunnel guard"),
         (11, 5, 10, 11, 6, 8, 3, 7),
         {"Mining": 90, "Smithing": 80, "Climbing": 70, "Searching": 60, "Survival": 100},
         ("Axes",), ("weapon:battle axe", "armour:iron helm", JERKIN, "gear:rope")),
    Hero("Aelis", Identity(character_class="elashini/elashini warrior", occupation="Fletcher"),
         (5, 11, 6, 7, 11, 7, 5, 8),
         {"Tracking": 90, "Stealth": 85, "Hunting": 95, "Climbing": 80, "Herb lore": 100},
         ("Bows", "Daggers"), ("weapon:longbow", "weapon:dagger", JERKIN, "gear:arrows")),
    Hero("Corvane", Identity(character_class="dal-thri/mage", guild="The Ninth Lamp",
                             occupation="Scribe"),
         (5, 6, 6, 8, 8, 9, 7, 6),
         {"History": 95, "Reading and writing": 100, "Rune lore": 85, "Persuasion": 80,
          "Searching": 75, "First aid": 65},
         ("Daggers", "Swords", "Crossbows", "Kindle", "Knit flesh", "Thunderbolt"),
         ("weapon:short sword", "armour:leather cap", "gear:lantern")),
    Hero("Skitch", Identity(character_class="skilliak/soldier", occupation="Sapper"),
         (8, 6, 9, 8, 10, 5, 5, 9),
         {"Lockpicking": 85, "Stealth": 95, "Haggling": 90, "Searching": 80, "Swimming": 100},
         ("Swords", "Spears"), ("weapon:longsword", "armour:shield", JERKIN, "gear:lockpicks")),
]  # fmt: skip


def play(stage: Stage) -> None:
    market = stage.send(stage.rm, CreateShop("Dunmarrow market", 0, ["weapon", "armour", "gear"]))
    for player, hero in zip(stage.players, PARTY, strict=True):
        _create(stage, player, hero)
        for ware in hero.shopping:
            stage.buy(player, market.value.key, ware)
    stage.send(stage.rm, OpenOrCloseShop(market.value.key, "closed"))
    warrior, archer, mage, soldier = stage.players
    stage.say(stage.rm, "The tithe cart left Dunmarrow full and reached the keep empty.")
    stage.call(
        Ask(kind="skill", skill=Ref(name="Searching"), modifier=10), "To find where the grain went"
    )
    stage.send(mage, CastSpell(stage.hero(mage), "kindle", Audience.PUBLIC))
    stage.begin(*ROAD)
    stage.fight(_rule_on_wounds)
    _aftermath(stage, warrior, soldier)
    stage.trade(SHOP, mage, warrior)
    stage.say(stage.rm, "The blade says your name, very quietly.", to=soldier)
    stage.say(archer, "Half the sacks went on to the old tower. Who wants so much grain?")
    stage.prepare(*CELLAR)
    stage.begin(*YARD)
    stage.fight(_rule_on_wounds, steps=3, until=warrior)
    stage.lay("Blessed", warrior)
    stage.lay("Poisoned", archer)


def _create(stage: Stage, player: Member, hero: Hero) -> None:
    things = {key: thing for shelf in stage.shelves.values() for key, thing in shelf.items()}
    sheet = Sheet(
        identity=hero.identity,
        attributes=Attributes(**dict(zip(ATTRIBUTES, hero.scores, strict=True))),
        skills={key_for(name): Skill(name=name, percent=p) for name, p in hero.skills.items()},
        purse=Purse(copper=16 * GOLD),
    )
    for name in hero.learned:
        sheet = belongings.receive(sheet, things[key_for(name)])
    stage.send(player, AddCharacter(hero.name, sheet))


def _aftermath(stage: Stage, warrior: Member, soldier: Member) -> None:
    rm, hero, villain = stage.rm, stage.hero(warrior), stage.hero(soldier)
    stage.send(rm, RecordDeed(hero, "good", 3, "carries the grain back to the village"))
    stage.send(rm, RecordDeed(villain, "evil", 3, "drowns a bandit who had yielded"))
    blade = stage.campaign.items.get(data__key="whispering blade")
    stage.send(rm, GiveItems({blade.key: 1}, [villain]))
    stage.send(rm, Reward(stage.party, Coins(gold=1, silver=15), "the village's thanks"))
    stage.send(rm, AwardXP(stage.party, 50, "the grain is found"))
    stage.spring()
    stage.send(rm, Rest(stage.party, 1))


def _rule_on_wounds(character: Character) -> Command | None:
    key, is_creature = character.key, character.kind == Character.Kind.CREATURE
    if character.sheet.blows:
        # Creatures take every hit in the chest, which keeps the fights short.
        return PlaceHit(key, "chest") if is_creature else PlaceHitsByDice(key)
    if character.sheet.dying:
        return Decide(key, "dead" if is_creature else "spared")
    return None
