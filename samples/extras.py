"""What every sample has, whatever its game: a companion, and house rules in words."""

from campaigns.game import CREATURE, GAMES
from characters.edits import WriteNotes
from characters.models import Character
from characters.npcs import MakeNpc
from journal.written_rules import WriteHouseRules
from play.companions import GiveCompanion
from samples.stage import Stage

HOUSE_RULES = """\
- **Say it, then roll.** A roll made before you have said what you are doing does not count.
- **Hirelings** are paid by the day, and take no share of the treasure.
- Whoever misses a night may lend their character to another player."""


def hire(stage: Stage) -> Character:
    """Hired to mind the wagons, so the fight at the tower goes on without him."""
    rm, name = stage.rm, "The drover"
    if ready := GAMES[stage.campaign.game].creation.ready:
        making = MakeNpc(name, "ready", next(iter(ready.names(stage.shelves))))
    else:
        making = MakeNpc(name, "creature", next(iter(stage.shelves[CREATURE])))
    drover: Character = stage.send(rm, making).value
    stage.send(rm, WriteNotes(drover.key, "He is paid to report where the party goes.", ""))
    stage.send(rm, GiveCompanion(stage.players[-1].key, drover.key))
    stage.send(
        stage.players[-1], WriteNotes(drover.key, "Minds the animals. Owed a day's pay.", "")
    )
    return drover


def write_house_rules(stage: Stage) -> str:
    stage.send(stage.rm, WriteHouseRules(HOUSE_RULES, seen=""))
    return HOUSE_RULES
