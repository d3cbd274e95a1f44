"""Four strangers on a warlord's land: shopping, an ambush, two deeds, and a second fight."""

from typing import NamedTuple

from campaigns.models import Member
from campaigns.writing import Action
from characters.giving import GiveItems
from characters.models import Character
from games.terrisi import actions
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
         ("Axes",), ("Battle axe", "Iron helm", "Leather jerkin", "Rope")),
    Hero("Aelis", Identity(character_class="elashini/elashini warrior", occupation="Fletcher"),
         (5, 11, 6, 7, 11, 7, 5, 8),
         {"Tracking": 90, "Stealth": 85, "Hunting": 95, "Climbing": 80, "Herb lore": 100},
         ("Bows", "Daggers"), ("Longbow", "Dagger", "Leather jerkin", "Arrows")),
    Hero("Corvane", Identity(character_class="dal-thri/mage", guild="The Ninth Lamp",
                             occupation="Scribe"),
         (5, 6, 6, 8, 8, 9, 7, 6),
         {"History": 95, "Reading and writing": 100, "Rune lore": 85, "Persuasion": 80,
          "Searching": 75, "First aid": 65},
         ("Daggers", "Swords", "Crossbows", "Kindle", "Knit flesh", "Thunderbolt"),
         ("Short sword", "Leather cap", "Lantern")),
    Hero("Skitch", Identity(character_class="skilliak/soldier", occupation="Sapper"),
         (8, 6, 9, 8, 10, 5, 5, 9),
         {"Lockpicking": 85, "Stealth": 95, "Haggling": 90, "Searching": 80, "Swimming": 100},
         ("Swords", "Spears"), ("Longsword", "Shield", "Leather jerkin", "Lockpicks")),
]  # fmt: skip


def play(stage: Stage) -> None:
    for player, hero in zip(stage.players, PARTY, strict=True):
        _create(stage, player, hero)
    warrior, archer, mage, soldier = stage.players
    stage.say(stage.rm, "The tithe cart left Dunmarrow full and reached the keep empty.")
    stage.call(
        Ask(kind="skill", skill=Ref(name="Searching"), modifier=10), "To find where the grain went"
    )
    with stage.playing(mage) as (action, _, own):
        actions.cast(action, own, "kindle")
    stage.begin("Ambush at the ford", {"Bandit": 2, "Bandit archer": 1})
    stage.fight(_rule_on_wounds)
    _aftermath(stage, warrior, soldier)
    stage.trade("The herb-wife of Dunmarrow", mage, warrior)
    stage.say(stage.rm, "The blade says your name, very quietly.", to=soldier)
    stage.say(archer, "Half the sacks went on to the old tower. Who wants so much grain?")
    stage.prepare("In the cellar", {"Skilliak assassin": 2, "Plague caller": 1})
    stage.begin("The tower door", {"Bandit": 2, "Wood wolf": 1}, hidden="Warlord's crossbowman")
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
    with stage.playing(player) as (action, _, own):
        for name in hero.shopping:
            actions.buy(action, own, things[key_for(name)])


def _aftermath(stage: Stage, warrior: Member, soldier: Member) -> None:
    with stage.acting() as (action, table):
        [hero], [villain] = ([c for c in table.party if c.player == m] for m in (warrior, soldier))
        actions.deed(action, hero, "good", 3, "carries the grain back to the village")
        actions.deed(action, villain, "evil", 3, "drowns a bandit who had yielded")
    blade = stage.campaign.items.get(data__key="whispering blade")
    stage.send(stage.rm, GiveItems({blade.key: 1}, [stage.hero(soldier)]))
    with stage.acting() as (action, table):
        actions.reward(action, table.party, Coins(gold=1, silver=15), "the village's thanks")
    with stage.acting() as (action, table):
        actions.award_xp(action, table.party, 50, "the grain is found")
    with stage.acting() as (action, table):
        actions.rest(action, table.party, 1)


def _rule_on_wounds(action: Action, character: Character) -> None:
    # Creatures take every hit in the chest, which keeps the fights short.
    while character.kind == Character.Kind.CREATURE and character.sheet.blows:
        actions.place_hit(action, character, "chest")
    if character.sheet.blows:
        actions.place_hits_by_dice(action, character)
    if character.sheet.dying:
        spared = character.kind == Character.Kind.PLAYER
        (actions.spare if spared else actions.confirm_death)(action, character)
