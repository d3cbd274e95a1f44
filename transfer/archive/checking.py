"""What must hold of imported data beyond its types. Each check raises `BadData` with a reason.

The `smoke_test` functions then run what the pages will run. An error there is a bug of ours.
"""

from collections.abc import Iterable, Sequence
from datetime import date
from functools import cache
from typing import Any
from zoneinfo import available_timezones

from campaigns.game import GAMES, Game
from campaigns.log.changes import Change
from campaigns.membership import MAX_MEMBERS
from campaigns.models import Audience, Campaign, Entry
from campaigns.viewer import Viewer
from characters.models import Character, Item
from characters.models.character import MAX_CHARACTERS
from journal import counters
from journal.models import Reminder, SharedCounter, WrittenRules
from nights.models import Night
from play import calls
from play.combat.lineup import Lineup
from play.combat.plans import MAX_UNFINISHED
from play.counters import challenges
from play.live.panels import panels_for
from play.models import Call, Challenge, Encounter, Store
from play.table import TableState
from rules.outcome import EVERY_OBJECTION, Outcome
from rules.report import Report
from rules.shops import Shop
from rules.turns import MAX_COMBATANTS, Fight
from transfer.archive.tables import LARGEST_NUMBER, YEARS, Row
from transfer.shared.faults import BadData, Damaged
from transfer.shared.records import MODEST, SLACK, smoke_test_sheet, within_reason

DEEPEST = 20
UNDOABLE = {
    m._meta.label_lower: m.undoable_fields
    for m in (
        Campaign,
        Item,
        Character,
        Encounter,
        Call,
        Challenge,
        Store,
        Night,
        Reminder,
        SharedCounter,
        WrittenRules,
    )
}


_zones = cache(available_timezones)


def check_goods(game: Game[Any, Any], status: str, goods: Any) -> None:
    within_reason(goods)
    is_shop = status in (Store.Status.OPEN, Store.Status.CLOSED)
    if not game.system.trade or is_shop != isinstance(goods, Shop):
        raise BadData("its goods do not fit its status")


def check_report(report: Report) -> None:
    for roll in report.rolls:
        if not 0 <= (roll.chance or 0) <= 1:
            raise BadData(f"a roll has a chance of {roll.chance}")
        for die in roll.dice:
            if not (die.faces and 1 <= min(die.faces) <= max(die.faces) <= die.sides <= MODEST):
                raise BadData(f"a d{die.sides} shows {list(die.faces)}")
    if any(abs(award.amount) > LARGEST_NUMBER for award in report.awards + report.held):
        raise BadData("an award of XP is too large")


def check_dates(dates: Iterable[date | None]) -> None:
    if any(each and each.year not in YEARS for each in dates):
        raise BadData("a date is out of range")


def check_changes(changes: list[Change]) -> None:
    for change in changes:
        if not (change.path and change.path[0] in UNDOABLE.get(change.model, ())):
            raise BadData("a change is to something that the log does not track")
        # The code that reads changes is recursive, and may run deep inside a template.
        if _is_deeper(change.before, DEEPEST) or _is_deeper(change.after, DEEPEST):
            raise BadData("a change is nested too deeply")


def _is_deeper(value: Any, levels: int) -> bool:
    if not (value and isinstance(value, (dict, list))):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return levels == 1 or any(_is_deeper(each, levels - 1) for each in inner)


def check_night(row: Row, entries: int) -> None:
    first, last = row["first_entry"], row["last_entry"]
    times = [bool(row["began"]), bool(row["ended"])]
    if times != [bool(first), bool(last)] or times == [False, True]:
        raise BadData("the night's times do not match its entries")
    if not (first or 0) <= (last or first or 0) <= entries:
        raise BadData("the night's entries are not in the file")
    if row["began"] and row["number"] is None:
        raise BadData("a night that has begun has no number")
    if row["zone"] not in _zones():
        raise BadData(f"there is no time zone called “{row['zone']}”")
    if row["minutes"] > 24 * 60 or row["slot"] > 10_000:
        raise BadData("the night is too long, or too far into its series")


def check_fight(fight: Fight, characters: dict[str, int]) -> None:
    within_reason(fight)
    if sorted(fight.order) != sorted(fight.combatants) or len(fight.order) > SLACK * MAX_COMBATANTS:
        raise BadData("the turn order does not match the combatants")
    targets = (key for combatant in fight.combatants.values() for key in combatant.targets)
    if not all(key in characters for key in (*fight.order, *targets)):
        raise BadData("a combatant is not among the characters")


def smoke_test_campaign(viewer: Viewer, holding: Sequence[int]) -> None:
    """`holding` has the numbers of the entries that hold back XP until they are revealed."""
    campaign = viewer.campaign
    _insist_few(campaign)
    table = TableState(campaign)
    if [each.key for each in table.encounters if each.is_running] != campaign.fight.split():
        raise Damaged("the fight that is on is not the one that is running")
    fighting = {key for encounter in table.encounters for key in encounter.fight.order}
    for character in campaign.characters.existing().iterator():
        # Rendering every creature from years of finished fights would take minutes.
        living = character.kind != Character.Kind.CREATURE or character.key in fighting
        smoke_test_sheet(viewer, character, draw=living)
    for encounter in table.encounters:
        _smoke_test_fight(encounter)
    for call in table.calls:
        if (called := table.characters.get(call.character.key)) is None:
            raise Damaged("a roll is called for from someone who is not at the table")
        calls.prospect(table, viewer, called, calls.ask_of(call), EVERY_OBJECTION)
    hidden = campaign.entries.exclude(audience=Audience.PUBLIC)
    for entry in hidden.filter(number__in=holding).standing().iterator():
        _smoke_test_reveal(campaign, entry)
    for member in table.members:
        for panel in panels_for(table.viewer(member), table):
            str(panel.html)


def _insist_few(campaign: Campaign) -> None:
    for rows, most in (
        (campaign.members.present(), MAX_MEMBERS),
        (campaign.characters.party_and_companions(), MAX_CHARACTERS),
        (campaign.encounters.unfinished(), MAX_UNFINISHED),
        (campaign.calls.waiting(), calls.MAX_WAITING),
        (campaign.challenges.filter(void=False), challenges.MOST_AT_ONCE),
        (campaign.shared_counters.filter(void=False), counters.MOST),
    ):
        if rows.count() > SLACK * most:
            raise Damaged(f"it has more {rows.model._meta.verbose_name_plural} than a table can")


def _smoke_test_fight(encounter: Encounter) -> None:
    campaign, lineup = encounter.campaign, Lineup.load(encounter)
    for key, combatant in lineup.fight.combatants.items():
        sheet = lineup.characters[key].sheet
        GAMES[campaign.game].declared(campaign.house, sheet, combatant.action)
        campaign.system.initiative(sheet, combatant.action)


def _smoke_test_reveal(campaign: Campaign, entry: Entry) -> None:
    cast = {each.key: each for each in campaign.characters.existing().filter(key__in=entry.cast)}
    for award in entry.report.held:
        if award.character not in cast:
            raise Damaged("a secret roll does not fit the characters who are in it")
        campaign.system.award(Outcome(""), cast[award.character].actor(), award)
