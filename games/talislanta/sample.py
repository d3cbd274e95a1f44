"""A caravan's escort: a lock picked, a toll refused, a skill improved, and hounds at the gate."""

from typing import NamedTuple

from campaigns.game import SampleFight
from campaigns.models import Member
from characters.models import Character
from games.talislanta.checks import SetTerms, StateIntent
from games.talislanta.choices import ChosenTerms
from games.talislanta.experience import AwardXP, ImproveSkill, LearnSkill
from games.talislanta.wounds import Decide, Rest
from play import calls, clock, rulings
from play.trade.stash import HandOutCoins
from rules.clock import DAY
from rules.fields import key_for
from rules.talislanta import creation
from rules.talislanta.asks import ask_for
from rules.talislanta.items import Attributes
from samples.stage import AddCharacter, Stage

NAME = "The Glass Caravan"
ERRAND = "A crate was stolen from the glass caravan, and the thieves went that way."
TRUTH = "An adept needs the crate's lenses, to wake the giant in the kiln below."
SHOP = "The ninth wagon"
ROAD = SampleFight("The toll house", {"Toll robber": 3})
CELLAR = SampleFight("What the crate was for", {"Kiln giant": 1, "Cinder adept": 1})
YARD = SampleFight("Hounds at the gate", {"Glass hound": 3}, hidden="Cinder adept")
FIGHTS = ROAD, YARD, CELLAR


class Hero(NamedTuple):
    name: str
    race: str
    path: str
    attributes: Attributes
    hit_points: int
    skills: dict[str, int]
    notes: str


PARTY = [
    Hero("Dravo", "Quayfolk", "Caravan guard", Attributes(STR=3, CON=2, INT=-1, CR=4), 26,
         {"Long blades": 4, "Shield": 3, "Brawling": 2, "Riding": 2},
         "Has never lost a wagon, and says so often."),
    Hero("Keshet", "Cragwing", "Roof runner", Attributes(STR=-1, DEX=3, SPD=2, PER=1, CR=2), 18,
         {"Locks": 4, "Stealth": 3, "Small blades": 3, "Evasion": 3, "Gliding": 2},
         "Signed on under a borrowed name."),
    Hero("Ombrel", "Underkin", "Lamp scholar", Attributes(INT=3, WIL=2, CHA=-1, MR=3), 16,
         {"Emberwork": 4, "Warding": 2, "Arcane lore": 3, "Old script": 2},
         "Wants to know what the sealed crate is for."),
    Hero("Sull", "Reedwalker", "Border scout", Attributes(DEX=1, CON=1, PER=3, CR=2), 21,
         {"Bows": 4, "Tracking": 4, "Stealth": 2, "Foraging": 2},
         "Smells rain, and is usually right."),
]  # fmt: skip


def play(stage: Stage) -> None:
    for player, hero in zip(stage.players, PARTY, strict=True):
        _create(stage, player, hero)
    guard, thief, scholar, scout = stage.players
    skills = stage.shelves["skill"]
    stage.say(stage.rm, "Nine wagons of window glass, and a chain across the only road.")
    stage.call(
        ask_for(skills["tracking"], difficulty=2, substitution=2), "To read the mud at the gate"
    )
    stage.say(stage.rm, "Three sets of boots went into the toll house. None came out.", to=scout)
    _pick_the_lock(stage, thief)
    stage.begin(*ROAD)
    stage.fight(_accept_damage)
    stage.send(stage.rm, AwardXP(stage.party, 14, "The road is open again"))
    stage.send(stage.rm, HandOutCoins(stage.party, 90, split=True))
    stage.trade(SHOP, guard, thief)
    stage.spring()
    stage.send(stage.rm, Rest(stage.party, 6))
    stage.send(guard, ImproveSkill(stage.hero(guard), "long blades"))
    stage.send(scout, LearnSkill(stage.hero(scout), "beast handling"))
    stage.send(stage.rm, clock.MoveClock(3 * DAY))
    stage.prepare(*CELLAR)
    stage.say(stage.rm, "One crate is missing. The drag marks end in the old tower's yard.")
    stage.say(scholar, "Does anyone else hear chiming?")
    stage.begin(*YARD)
    stage.fight(_accept_damage, steps=3, until=guard)
    stage.lay("Warded", guard)
    stage.lay("Bleeding", scout)


def _create(stage: Stage, player: Member, hero: Hero) -> None:
    shelves = stage.shelves
    sheet = creation.character(
        attributes=hero.attributes,
        hit_points=hero.hit_points,
        race=shelves["race"][key_for(hero.race)],
        paths=[shelves["path"][key_for(hero.path)]],
        levels={shelves["skill"][key_for(name)]: level for name, level in hero.skills.items()},
        skills=shelves["skill"],
        equipment={**shelves["gear"], **shelves["armour"], **shelves["weapon"]},
    )
    for spell in shelves["spell"].values():
        if spell.skill.key in sheet.skills:
            sheet = creation.receive(sheet, spell)
    stage.send(player, AddCharacter(hero.name, sheet, hero.notes))


def _pick_the_lock(stage: Stage, thief: Member) -> None:
    """The whole exchange: intent, difficulty, roll, and what happened."""
    intent = StateIntent(stage.hero(thief), "skill:locks", "Slip the padlock off the chain")
    key = stage.send(thief, intent).value.key
    stage.send(stage.rm, SetTerms(key, ChosenTerms(difficulty=4)))
    [roll] = stage.send(thief, calls.AnswerCall(key)).entries
    words = "The chain is tied to a bell. The toll house door opens."
    stage.send(stage.rm, rulings.MakeRuling(roll.key, words))


def _accept_damage(character: Character) -> Decide | None:
    return Decide(character.key, "accept") if character.sheet.suggested_damage else None
