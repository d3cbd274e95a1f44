"""Logging an outcome with all that falls due because it moved the clock or the turn.

It goes into the same entry, so that one undo takes all of it back.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import Q

from campaigns.log.events import EntryKind, Event
from campaigns.models import Audience, Entry
from campaigns.writing import NOTED, Action
from characters import outcomes
from characters.models import Character
from characters.signals import time_passed
from play.combat.lineup import Lineup
from play.models import Encounter
from rules import ticking
from rules.outcome import Outcome
from rules.report import RM


def record(
    action: Action,
    lineup: Lineup | None,
    kind: EntryKind,
    outcome: Outcome[Any],
    cast: Iterable[Character],
    event: Event = NOTED,
    **log: Any,
) -> Entry:
    """`lineup` is the fight whose turn it may have moved."""
    cast = list(cast)
    rows = (lineup.characters if lineup else {}) | {each.key: each for each in cast}
    if outcome.seconds:
        _pass_time(action, outcome, rows)
    ticks = turn_moves(action, lineup, outcome) if lineup else Outcome("")
    # What the whole table must hear of cannot go into an entry that is kept from it.
    apart = ticks.actors or ticks.parts
    if log.get("audience", Audience.PUBLIC) == Audience.PUBLIC or not apart:
        outcome.absorb(ticks)
        return outcomes.record(action, kind, outcome, cast, event, others=rows, **log)
    entry = outcomes.record(action, kind, outcome, cast, event, others=rows, **log)
    action.follow(entry)
    ticks.title = "The turn passes"
    told = any(part.seen_by != RM for part in ticks.parts)
    audience = Audience.PUBLIC if told else Audience.SECRET
    outcomes.record(action, EntryKind.TURN, ticks, [], others=rows, audience=audience)
    return entry


def turn_moves(action: Action, lineup: Lineup, outcome: Outcome[Any]) -> Outcome[Any]:
    """What ticks and ends, given the sheets as `outcome` leaves them."""
    if not lineup.encounter.is_running:
        return Outcome("")
    actors = {
        key: actor.having(outcome.latest(actor).sheet) for key, actor in lineup.actors().items()
    }
    fight, ticks = ticking.turn_moves(action.system, lineup.fight, actors, lineup.lurking())
    if fight != lineup.fight:
        lineup.fight = fight
        action.change(lineup.encounter)
    return ticks


def _pass_time(action: Action, outcome: Outcome[Any], rows: dict[str, Character]) -> None:
    """For everyone in play, and for the creatures of any fight that is not over."""
    campaign, context = action.campaign, action.context
    begun = campaign.encounters.unfinished().exclude(status=Encounter.Status.PREPARED)
    orders = {encounter.key: encounter.fight.order for encounter in begun}
    in_play = ~Q(kind=Character.Kind.CREATURE) & Q(status=Character.Status.ACTIVE)
    waiting = Q(key__in=[key for order in orders.values() for key in order])
    others = campaign.characters.existing().filter(in_play | waiting).exclude(key__in=list(rows))
    rows |= {other.key: other for other in others}
    for character in rows.values():
        action.read(character, "dates")
    actors = [outcome.latest(character.actor()) for character in rows.values()]
    # A round's own seconds end nothing that is waiting to count rounds.
    a_round = outcome.seconds <= action.system.round_seconds
    counting = list(rows) if a_round else orders.get(campaign.fight, ())
    for players in (True, False):
        group = [actor for actor in actors if (actor.kind == "player") == players]
        step = ticking.pass_time(action.system, context, group, outcome.seconds, counting)
        outcome.absorb(step if players else step.for_rm_alone())
    campaign.clock = context.clock = context.clock + outcome.seconds
    action.change(campaign)
    time_passed.send(Action, action=action, outcome=outcome)
