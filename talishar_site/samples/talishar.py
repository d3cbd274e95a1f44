"""A party on the road: one fight behind it, a night's rest, and another fight under way."""

from typing import NamedTuple

from campaigns.models import Member
from characters import catalogue, lifecycle
from characters.talishar.game import receive
from play import calls, clock, combatants, fights, rounds
from play.lineup import Lineup
from rules.clock import HOUR
from rules.fields import key_for
from rules.talishar import creation, rest, tactics, wounds
from rules.talishar.asks import Ask, Task
from rules.talishar.items import ATTRIBUTES
from rules.talishar.sheet import Attribute
from talishar_site.samples.stage import Stage

NAME = "The Salt Road"
LONGEST_FIGHT = 100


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
        _create(stage, player, hero)
    _, mage, scout, _ = stage.players

    stage.say(stage.rm, "The last salt wagon never reached Harrowgate. Its tracks leave the road.")
    stage.say(stage.rm, "Bring back my wagon, and we will forget the debt.", speaker="The factor")
    _call(stage, "Climbing", 2)
    with stage.acting() as (action, table):
        calls.roll_in_secret(action, table, Ask(track="perception"), table.party[:2])
    stage.say(stage.rm, "Paw prints, on top of the wheel ruts. Fresh ones.", to=scout)

    _begin(stage, "Wolves at the ford", {"Wolf": 2})
    _fight(stage, LONGEST_FIGHT)
    with stage.acting() as (action, table):
        fights.end(action, table.fighting())
    with stage.acting() as (action, table):
        party = [character.actor() for character in table.party]
        clock.log_rest(action, rest.rest(action.referee, party), table.party)
    stage.say(mage, "2d6+1 what is left in the wagon")
    with stage.acting() as (action, _):
        clock.pass_time(action, 14 * HOUR)

    _prepare(stage, "The barrow's keeper", {"Ogre": 1, "Goblin": 2})
    stage.say(stage.rm, "Smoke rises from the barrow. Something small and green points at you.")
    _begin(stage, "The goblin camp", {"Goblin": 4}, hidden="Goblin shaman")
    _fight(stage, 4, until=stage.players[0])


def _create(stage: Stage, player: Member, hero: Hero) -> None:
    with stage.acting(player) as (action, _):
        shelves = catalogue.shelves(action.viewer)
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
        draft = lifecycle.begin(action, hero.name, sheet, notes=hero.notes)
        lifecycle.finish(action, draft, sheet)


def _call(stage: Stage, skill: str, task: int) -> None:
    with stage.acting() as (action, table):
        kind = catalogue.shelves(action.viewer)["skill"][key_for(skill)]
        ask = Ask(track=f"skill:{key_for(skill)}", skill=kind, task=Task(task, relative=False))
        asked = calls.call_for(action, ask, table.party)
    for call in asked:
        with stage.acting(call.character.player) as (action, table):
            calls.answer(action, table, action.campaign.calls.get(pk=call.pk))


def _prepare(stage: Stage, name: str, foes: dict[str, int], hidden: str = "") -> str:
    with stage.acting() as (action, _):
        shelves, lineup = catalogue.shelves(action.viewer), fights.prepare(action, name)
        for foe, number in (foes | ({hidden: 1} if hidden else {})).items():
            creature = shelves["creature"][key_for(foe)]
            copies = combatants.spawn(action, lineup, creature, number, shelves)
            combatants.add(action, lineup, copies, hidden=foe == hidden)
    return lineup.encounter.key


def _begin(stage: Stage, name: str, foes: dict[str, int], hidden: str = "") -> None:
    key = _prepare(stage, name, foes, hidden)
    with stage.acting() as (action, _):
        fights.start(action, Lineup.load(action.campaign.encounters.get(key=key)))


def _fight(stage: Stage, steps: int, until: Member | None = None) -> None:
    """Play until one side is down or, after `steps`, until it is that player's turn."""
    for step in range(LONGEST_FIGHT):
        with stage.acting() as (action, table):
            lineup = table.fighting()
            for character in table.party:
                if character.sheet.dying:
                    table.record(action, "death", wounds.spare(character.actor()), character)
            if len({lineup.fight.combatants[key].side for key in lineup.able()}) < 2:
                return
            if (key := lineup.current()) is None:
                rounds.new_round(action, lineup)
                continue
            if (player := lineup.characters[key].player) is None:
                rounds.creatures_act(action, lineup)
                continue
        if step >= steps and player == until:
            return
        with stage.acting(player) as (action, table):
            lineup = table.fighting()
            lineup.fight, blow = tactics.take_turn(
                action.referee, lineup.fight, lineup.actors(), key
            )
            targets = [lineup.characters[each] for each in lineup.fight.combatants[key].targets]
            rounds.act(action, lineup, lineup.characters[key], blow, targets=targets)
